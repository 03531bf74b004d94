! Writes to standard output and to a file, and ends as its argument says.
program ending
  use mpi_f08
  implicit none
  character(len=16) :: how
  integer, pointer, volatile :: nowhere => null()
  real, volatile :: zero = 0
  integer :: log, total

  call get_command_argument(1, how)
  call MPI_Init()
  call MPI_Allreduce(1, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  open(newunit=log, file=trim(how) // '.log')
  write(log, '(a)') 'logged'
  print '(a)', 'printed'
  select case (how)
  case ('crash')
    nowhere = 1
  case ('divide')
    zero = 1 / zero
  case ('abort')
    call MPI_Abort(MPI_COMM_WORLD, 7)
  case ('error')
    call MPI_Send(total, 1, MPI_INTEGER, 99, 0, MPI_COMM_WORLD)
  case ('printing')
    print *, aborted()
  end select
  call MPI_Finalize()
  stop

contains
  integer function aborted()
    call MPI_Abort(MPI_COMM_WORLD, 8)
    aborted = 0
  end function
end program
