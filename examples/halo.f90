! Each rank sends the last row of its grid to the next rank of a ring. A row is an array section with gaps.
!   bin/mpifort examples/halo.f90 -o halo && bin/mpirun -np 4 ./halo
program halo
  use mpi_f08
  implicit none
  integer, parameter :: n = 4
  integer, asynchronous :: grid(0:n, n)
  type(MPI_Request) :: requests(2)
  integer :: rank, ranks, total

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  grid = rank + 1

  call MPI_Irecv(grid(0, :), n, MPI_INTEGER, modulo(rank - 1, ranks), 0, MPI_COMM_WORLD, requests(1))
  call MPI_Isend(grid(n, :), n, MPI_INTEGER, modulo(rank + 1, ranks), 0, MPI_COMM_WORLD, requests(2))
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)

  call MPI_Reduce(sum(grid(0, :)), total, 1, MPI_INTEGER, MPI_SUM, 0, MPI_COMM_WORLD)
  if (rank == 0) print '(a, i0)', 'the halo rows add up to ', total
  call MPI_Finalize()
end program
