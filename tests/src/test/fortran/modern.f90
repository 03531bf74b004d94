! What a program does through mpi_f08, on two ranks.
module callbacks
  use, intrinsic :: iso_c_binding
  use mpi_f08
  implicit none
  integer :: sends = 0
contains
  subroutine multiply(left, right, count, type)
    type(c_ptr), value :: left, right
    integer(MPI_COUNT_KIND) :: count
    type(MPI_Datatype) :: type
    integer, pointer :: factors(:), products(:)
    call check(type == MPI_INTEGER, 'type of an operation')
    call c_f_pointer(left, factors, [count])
    call c_f_pointer(right, products, [count])
    products = factors * products
  end subroutine

  subroutine query(extra_state, status, ierror)
    integer(MPI_ADDRESS_KIND) :: extra_state
    type(MPI_Status) :: status
    integer :: ierror
    status%MPI_TAG = int(extra_state)
    call MPI_Status_set_cancelled(status, .true., ierror)
  end subroutine

  subroutine release(extra_state, ierror)
    integer(MPI_ADDRESS_KIND) :: extra_state
    integer :: ierror
    extra_state = 0
    ierror = MPI_SUCCESS
  end subroutine

  subroutine cancel(extra_state, complete, ierror)
    integer(MPI_ADDRESS_KIND) :: extra_state
    logical :: complete
    integer :: ierror
    if (.not. complete) extra_state = extra_state + 1
    ierror = MPI_SUCCESS
  end subroutine
! A file of this representation holds each integer plus the extra state.
  subroutine add_offset(memory, type, count, file, position, extra_state, ierror)
    type(c_ptr), value :: memory, file
    type(MPI_Datatype) :: type
    integer :: count, ierror
    integer(MPI_OFFSET_KIND) :: position
    integer(MPI_ADDRESS_KIND) :: extra_state
    integer, pointer :: given(:), stored(:)
    call check(type == MPI_INTEGER, 'type of a conversion')
    call c_f_pointer(memory, given, [position + count])
    call c_f_pointer(file, stored, [count])
    stored = given(position + 1:) + int(extra_state)
    ierror = MPI_SUCCESS
  end subroutine

  subroutine extent_in_file(type, extent, extra_state, ierror)
    type(MPI_Datatype) :: type
    integer(MPI_ADDRESS_KIND) :: extent, extra_state
    integer :: ierror
    extent = 4
    ierror = MPI_SUCCESS
  end subroutine
end module

! A profiling library in Fortran.
subroutine MPI_Send_f08ts(buf, count, datatype, dest, tag, comm, ierror)
  use callbacks, only: sends, MPI_Comm, MPI_Datatype, PMPI_Send
  implicit none
  type(*), dimension(..), intent(in) :: buf
  integer, intent(in) :: count, dest, tag
  type(MPI_Datatype), intent(in) :: datatype
  type(MPI_Comm), intent(in) :: comm
  integer, optional, intent(out) :: ierror
  sends = sends + 1
  call PMPI_Send(buf, count, datatype, dest, tag, comm, ierror)
end subroutine

program modern
  use callbacks
  implicit none
  type :: particle
    real(8) :: mass
    integer :: id
  end type
  type(MPI_Comm), parameter :: world = MPI_COMM_WORLD
  integer :: rank, peer, i

  call MPI_Init()
  call MPI_Comm_rank(world, rank)
  peer = 1 - rank
  call check(MPI_SUBARRAYS_SUPPORTED .and. MPI_ASYNC_PROTECTS_NONBLOCKING, 'constants')
  call handles_and_sizes()
  call large_counts()
  call generalized_request()
  call memory()
  call blocking_sections()
  call pending_sections()
  call collective_sections()
  call persistent_sections()
  call partitioned_sections()
  call freed_sends()
  call one_sided_sections()
  call file_sections()
  call refused_sections()
  call check(sends > 0, 'profiling in Fortran')
  if (rank == 0) print '(a)', 'passed'
  call MPI_Finalize()

contains
  subroutine handles_and_sizes()
    type(MPI_Comm) :: copy
    type(MPI_Request) :: request
    complex(8) :: cube(2, 2, 2)
    integer :: size, flags
    call MPI_Comm_idup(comm=world, newcomm=copy, request=request)
    call MPI_Wait(request, MPI_STATUS_IGNORE)
    call check(copy /= world .and. all([request] == MPI_REQUEST_NULL), 'comparisons')
    flags = 6 - 3 * rank
    call MPIX_Comm_agree(copy, flags)
    call check(flags == 2, 'agreement')
    call MPI_Comm_free(copy)
    call check(copy == MPI_COMM_NULL, 'freed communicator')
    call MPI_Sizeof(cube, size)
    call check(size == 16, 'size of an element')
  end subroutine

  subroutine large_counts()
    type(MPI_Datatype) :: type
    type(MPI_Op) :: op
    integer(MPI_COUNT_KIND) :: size
    integer :: values(3)
    call MPI_Type_contiguous(2_MPI_COUNT_KIND**33, MPI_INTEGER, type)
    call MPI_Type_size(type, size)
    call check(size == 2_8**35, 'large size')
    call MPI_Type_free(type)
    call MPI_Op_create_c(multiply, .true., op)
    values = [2, 0, 4] + rank
    call MPI_Allreduce(MPI_IN_PLACE, values(::2), 2_MPI_COUNT_KIND, MPI_INTEGER, op, world)
    call check(all(values == [6, rank, 20]), 'operation with a large count')
    call MPI_Op_free(op)
  end subroutine

  subroutine generalized_request()
    type(MPI_Request) :: request
    type(MPI_Status) :: status
    integer(MPI_ADDRESS_KIND), volatile :: state
    logical :: cancelled
    state = 7
    call MPI_Grequest_start(query, release, cancel, state, request)
    call MPI_Cancel(request)
    call MPI_Grequest_complete(request)
    call MPI_Wait(request, status)
    call MPI_Test_cancelled(status, cancelled)
    call check(cancelled .and. status%MPI_TAG == 8 .and. state == 0, 'generalized request')
  end subroutine

  subroutine memory()
    type(c_ptr) :: base, detached
    character, pointer :: bytes(:)
    integer :: size
    call MPI_Alloc_mem(1000_8, MPI_INFO_NULL, base)
    call c_f_pointer(base, bytes, [1000])
    call MPI_Buffer_attach(bytes, 1000)
    call MPI_Buffer_detach(detached, size)
    call check(c_associated(detached, base) .and. size == 1000, 'detached buffer')
    call MPI_Free_mem(bytes)
  end subroutine

  subroutine blocking_sections()
    integer :: cube(4, 3, 2), theirs(4, 3, 2), flat(8), position
    character(len=3) :: words(3)
    character :: packed(6)
    integer(MPI_ADDRESS_KIND) :: place
    cube = reshape([(100 * rank + i, i = 1, 24)], shape(cube))
    theirs = cube + 100 * (peer - rank)
    call MPI_Sendrecv(cube(4:1:-2, ::2, :), 8, MPI_INTEGER, peer, 0, flat, 8, MPI_INTEGER, peer, 0, world, MPI_STATUS_IGNORE)
    call check(all(flat == pack(theirs(4:1:-2, ::2, :), .true.)), 'section of three dimensions')
    position = 0
    call MPI_Unpack(flat, 32, position, cube(:, 2, :), 8, MPI_INTEGER, world)
    call check(all(pack(cube(:, 2, :), .true.) == flat) .and. cube(1, 3, 1) == 100 * rank + 9, 'columns')
    words = ['one', 'two', 'six']
    place = 0
    call MPI_Pack_external('external32', words(::2), 6, MPI_CHARACTER, packed, 6_8, place)
    call check(all(packed == ['o', 'n', 'e', 's', 'i', 'x']), 'section of strings')
  end subroutine

  subroutine pending_sections()
    integer, parameter :: n = 100000
    type(particle), allocatable, asynchronous :: mine(:), theirs(:)
    integer, asynchronous :: row(12)
    type(MPI_Request) :: requests(2)
    type(MPI_Status) :: status
    type(MPI_Datatype) :: alternate
    logical :: done
    integer :: count
    mine = [(particle(0.5d0, i + rank), i = 1, n)]
    theirs = [(particle(2d0, 0), i = 1, n)]
    call MPI_Irecv(theirs(:)%id, n, MPI_INTEGER, peer, 0, world, requests(1))
    call MPI_Isend(mine(:)%id, n, MPI_INTEGER, peer, 0, world, requests(2))
    call MPI_Waitall(count=2, array_of_requests=requests, array_of_statuses=MPI_STATUSES_IGNORE)
    call check(all(theirs%id == mine%id + peer - rank) .and. all(theirs%mass == 2), 'components')

    call MPI_Type_vector(2, 1, 2, MPI_INTEGER, alternate)
    call MPI_Type_commit(alternate)
    row = 0
    call MPI_Irecv(row(::3), 1, alternate, peer, 1, world, requests(1))
    row(4) = -4
    row(10) = -10
    call MPI_Send([5, 6], 2, MPI_INTEGER, peer, 1, world)
    done = .false.
    do while (.not. done)
      call MPI_Request_get_status(requests(1), done, status)
    end do
    call check(all(row(::3) == [5, -4, 6, -10]), 'elements that the datatype leaves out')
    row(1) = 9
    call MPI_Wait(requests(1), status)
    call MPI_Get_count(status, alternate, count)
    call check(count == 1 .and. row(1) == 9 .and. requests(1) == MPI_REQUEST_NULL, 'second completion')
    call MPI_Type_free(alternate)
  end subroutine

  subroutine collective_sections()
    integer, asynchronous :: grid(3, 4)
    type(MPI_Request) :: requests(2)
    grid = 0
    grid(1, :) = [1, 2, 3, 4] * (rank + 1)
    call MPI_Iallreduce(grid(1, :), grid(2, :), 4, MPI_INTEGER, MPI_SUM, world, requests(1))
    call MPI_Iallgather(grid(1, :2), 2, MPI_INTEGER, grid(3, :), 2, MPI_INTEGER, world, requests(2))
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
    call check(all(grid(2, :) == [3, 6, 9, 12]) .and. all(grid(3, :) == [1, 2, 2, 4]), 'collectives')
  end subroutine

  subroutine persistent_sections()
    integer, asynchronous :: grid(3, 2)
    type(MPI_Request) :: requests(3)
    integer :: round
    grid = 0
    call MPI_Send_init(grid(1, :), 2, MPI_INTEGER, peer, 0, world, requests(1))
    call MPI_Recv_init(grid(2, :), 2, MPI_INTEGER, peer, 0, world, requests(2))
    call MPI_Alltoallw_init(grid(1, :), [1, 1], [0, 4], [MPI_INTEGER, MPI_INTEGER], grid(3, :), [1, 1], [0, 4], &
      [MPI_INTEGER, MPI_INTEGER], world, MPI_INFO_NULL, requests(3))
    do round = 1, 3
      ! The last round receives what the one before did, into elements that the program has changed since.
      grid = -1
      grid(1, :) = [10, 20] * min(round, 2) + rank
      call MPI_Startall(3, requests)
      call MPI_Waitall(3, requests, MPI_STATUSES_IGNORE)
      call check(all(grid(2, :) == [10, 20] * min(round, 2) + peer), 'persistent receive')
      call check(all(grid(3, :) == 10 * (rank + 1) * min(round, 2) + [0, 1]), 'persistent collective')
    end do
    do round = 1, 3
      call MPI_Request_free(requests(round))
    end do
    call check(all(requests == MPI_REQUEST_NULL), 'freed requests')
  end subroutine

  subroutine partitioned_sections()
    integer, asynchronous :: row(4)
    type(MPI_Request) :: request
    logical :: arrived
    row = 0
    if (rank == 0) then
      call MPI_Psend_init(row(::2), 2, 1_MPI_COUNT_KIND, MPI_INTEGER, 1, 0, world, MPI_INFO_NULL, request)
      call MPI_Start(request)
      row(1) = 11
      call MPI_Pready(0, request)
      row(3) = 33
      call MPI_Pready(1, request)
    else
      call MPI_Precv_init(row(::2), 2, 1_MPI_COUNT_KIND, MPI_INTEGER, 0, 0, world, MPI_INFO_NULL, request)
      call MPI_Start(request)
      arrived = .false.
      do while (.not. arrived)
        call MPI_Parrived(request, 0, arrived)
      end do
      call check(row(1) == 11, 'first partition')
    end if
    call MPI_Wait(request, MPI_STATUS_IGNORE)
    call check(all(row == [11, 0, 33, 0]), 'partitions')
    call MPI_Request_free(request)
  end subroutine

  subroutine freed_sends()
    integer, asynchronous :: rows(4, 2)
    integer :: got(2)
    type(MPI_Request) :: request
    rows = reshape([(i, i = 1, 8)], [4, 2])
    do i = 1, 4
      call MPI_Issend(rows(i, :), 2, MPI_INTEGER, peer, i, world, request)
      call MPI_Request_free(request)
      call check(request == MPI_REQUEST_NULL, 'freed send')
      if (mod(i, 2) == 0) then
        call MPI_Barrier(world)
        call MPI_Recv(got, 2, MPI_INTEGER, peer, i - 1, world, MPI_STATUS_IGNORE)
        call check(all(got == rows(i - 1, :)), 'first freed send')
        call MPI_Recv(got, 2, MPI_INTEGER, peer, i, world, MPI_STATUS_IGNORE)
        call check(all(got == rows(i, :)), 'second freed send')
        call MPI_Barrier(world)
      end if
    end do
  end subroutine

  subroutine one_sided_sections()
    integer, asynchronous :: exposed(3), local(6)
    integer(MPI_ADDRESS_KIND) :: size
    type(MPI_Win) :: win
    logical :: flag
    exposed = 0
    local = [1, 0, 2, 0, 3, 0] + 10 * rank
    call MPI_Win_create(exposed, 12_8, 4, MPI_INFO_NULL, world, win)
    call MPI_Win_get_attr(win, MPI_WIN_SIZE, size, flag)
    call check(size == 12, 'size of a window')
    call MPI_Win_fence(assert=0, win=win)
    call MPI_Put(local(::2), 3, MPI_INTEGER, peer, 0_8, 3, MPI_INTEGER, win)
    call MPI_Put(local(::2), 3, MPI_INTEGER, MPI_PROC_NULL, 0_8, 3, MPI_INTEGER, win)
    call MPI_Win_fence(0, win)
    call MPI_Get(local(2::2), 3, MPI_INTEGER, peer, 0_8, 3, MPI_INTEGER, win)
    call MPI_Win_fence(0, win)
    call check(all(exposed == [1, 2, 3] + 10 * peer) .and. all(local(2::2) == local(::2)), 'put and get')
    call MPI_Win_free(win)
  end subroutine

  subroutine file_sections()
    integer, asynchronous :: row(6)
    type(MPI_File) :: file
    row = [1, 0, 2, 0, 3, 0] * (rank + 1)
    call MPI_File_open(world, 'sections.dat ', MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, file)
    call MPI_File_write_at_all_begin(file, 12_8 * rank, row(::2), 3, MPI_INTEGER)
    call MPI_File_write_at_all_end(file, row(::2), MPI_STATUS_IGNORE)
    call MPI_File_sync(file)
    call MPI_Barrier(world)
    call MPI_File_read_at_all_begin(file, 12_8 * peer, row(2::2), 3, MPI_INTEGER)
    call MPI_File_read_at_all_end(file, row(2::2), MPI_STATUS_IGNORE)
    call check(all(row(2::2) == [1, 2, 3] * (peer + 1)), 'split collectives')
    call MPI_Register_datarep('offset', MPI_CONVERSION_FN_NULL, add_offset, extent_in_file, 100_8)
    call MPI_File_set_view(file, 24_8 + 8 * rank, MPI_INTEGER, MPI_INTEGER, 'offset', MPI_INFO_NULL)
    call MPI_File_write_at(file, 0_8, [4, 5], 2, MPI_INTEGER, MPI_STATUS_IGNORE)
    call MPI_File_read_at(file, 0_8, row, 2, MPI_INTEGER, MPI_STATUS_IGNORE)
    call check(all(row(:2) == [104, 105]), 'data representation')
    call MPI_File_close(file)
  end subroutine

  subroutine refused_sections()
    integer, external :: wait_in_c
    integer, asynchronous :: row(6)
    type(MPI_Request) :: request
    type(MPI_Win) :: win
    integer :: ierror
    call MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN)
    call MPI_Recv(row(::2), 4, MPI_INTEGER, peer, 0, world, MPI_STATUS_IGNORE, ierror)
    call check(ierror == MPI_ERR_BUFFER, 'count beyond a section')
    call MPI_Win_create(row(::2), 12_8, 4, MPI_INFO_NULL, world, win, ierror)
    call check(ierror == MPI_ERR_BUFFER, 'window with gaps')
    call MPI_Irecv(row(::2), 3, MPI_INTEGER, rank, 0, world, request)
    call MPI_Request_free(request, ierror)
    call check(ierror == MPI_ERR_REQUEST, 'freed receive')
    call check(wait_in_c(request%MPI_VAL) == MPI_ERR_REQUEST, 'completion in C')
    call MPI_Send([7, 8, 9], 3, MPI_INTEGER, rank, 0, world)
    call MPI_Wait(request, MPI_STATUS_IGNORE)
    call check(all(row(::2) == [7, 8, 9]), 'receive after refusals')
  end subroutine
end program
