! What a program does through the module mpi, on two ranks. With an argument it is a spawned child.
module callbacks
  use mpi
  implicit none
  integer :: handled = 0, handled_comm = 0, deleted = 0
contains
  subroutine concatenate(left, right, count, type)
    integer :: count, type, left(count), right(count)
    call check(type == MPI_INTEGER, 'type of an operation')
    right = 10 * left + right
  end subroutine

  subroutine handle(comm, code)
    integer :: comm, code
    handled_comm = comm
    handled = code
  end subroutine

  subroutine delete(comm, key, value, extra_state, ierror)
    integer :: comm, key, ierror
    integer(MPI_ADDRESS_KIND) :: value, extra_state
    if (extra_state == 9 .and. value == 2_8**40) deleted = deleted + 1
    ierror = MPI_SUCCESS
  end subroutine
end module

program classic
  use callbacks
  implicit none
  integer, external :: barriers
  integer :: rank, peer, ierror

  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  peer = 1 - rank
  if (command_argument_count() > 0) then
    call report_arguments()
  else
    call legacy(rank)
    call strings()
    call indices()
    call absolute_addresses()
    call topologies()
    call operations_and_errors()
    call attributes()
    call spawn()
    call MPI_Barrier(MPI_COMM_WORLD, ierror)
    call PMPI_Barrier(MPI_COMM_WORLD, ierror)
    call check(barriers() == 1, 'profiling in C')
    if (rank == 0) print '(a)', 'passed'
  end if
  call MPI_Finalize(ierror)

contains
  subroutine strings()
    character(len=MPI_MAX_OBJECT_NAME) :: name
    character(len=6) :: value(2)
    integer :: info, length
    logical :: flag
    name = repeat('x', len(name))
    call MPI_Comm_set_name(MPI_COMM_SELF, ' two words  ', ierror)
    call MPI_Comm_get_name(MPI_COMM_SELF, name, length, ierror)
    call check(name == ' two words' .and. length == 10, 'name')

    call MPI_Info_create(info, ierror)
    call MPI_Info_set(info, ' key ', '  12345678 ', ierror)
    value = 'before'
    length = 6
    call MPI_Info_get_string(info, 'none', length, value(1), flag, ierror)
    call check(.not. flag .and. length == 6 .and. value(1) == 'before', 'missing key')
    length = 0
    call MPI_Info_get_string(info, 'key', length, value(1), flag, ierror)
    call check(flag .and. length == 8 .and. value(1) == 'before', 'length of a value')
    length = 4
    call MPI_Info_get_string(info, 'key', length, value(1), flag, ierror)
    call check(value(1) == '1234', 'part of a value')
    call MPI_Info_get(info, 'key', 100, value(1), flag, ierror)
    call check(value(1) == '123456' .and. value(2) == 'before', 'short variable')
    call MPI_Info_free(info, ierror)
  end subroutine

  subroutine indices()
    integer :: requests(40), statuses(MPI_STATUS_SIZE, 40), found(40), index, count
    integer, asynchronous :: value
    requests = MPI_REQUEST_NULL
    call MPI_Waitany(40, requests, index, MPI_STATUS_IGNORE, ierror)
    call check(index == MPI_UNDEFINED, 'no index')
    call MPI_Irecv(value, 1, MPI_INTEGER, peer, 1, MPI_COMM_WORLD, requests(40), ierror)
    call MPI_Send(rank, 1, MPI_INTEGER, peer, 1, MPI_COMM_WORLD, ierror)
    call MPI_Waitany(40, requests, index, MPI_STATUS_IGNORE, ierror)
    call check(index == 40 .and. value == peer .and. requests(40) == MPI_REQUEST_NULL, 'index')
    call MPI_Irecv(value, 1, MPI_INTEGER, peer, 2, MPI_COMM_WORLD, requests(3), ierror)
    call MPI_Send(rank, 1, MPI_INTEGER, peer, 2, MPI_COMM_WORLD, ierror)
    call MPI_Waitsome(40, requests, count, found, statuses, ierror)
    call check(count == 1 .and. found(1) == 3 .and. statuses(MPI_TAG, 1) == 2, 'indices')
    call MPI_Ibarrier(MPI_COMM_WORLD, requests(1), ierror)
    call MPI_Waitall(40, requests, MPI_STATUSES_IGNORE, ierror)
    call check(MPI_STATUS_IGNORE(MPI_TAG) == 0 .and. MPI_STATUSES_IGNORE(MPI_TAG, 1) == 0, 'ignored statuses')
  end subroutine

  subroutine absolute_addresses()
    integer(MPI_ADDRESS_KIND) :: places(2)
    integer :: number, type, types(2), integers(3)
    real(8) :: weight
    number = 5 * rank
    weight = 0.25d0 * rank
    call MPI_Get_address(number, places(1), ierror)
    call MPI_Get_address(weight, places(2), ierror)
    call MPI_Type_create_struct(2, [1, 1], places, [MPI_INTEGER, MPI_REAL8], type, ierror)
    call MPI_Type_commit(type, ierror)
    call MPI_Bcast(MPI_BOTTOM, 1, type, 1, MPI_COMM_WORLD, ierror)
    call check(number == 5 .and. weight == 0.25d0, 'bottom')
    call MPI_Type_get_contents(type, 3, 2, 2, integers, places, types, ierror)
    call check(all(types == [MPI_INTEGER, MPI_REAL8]), 'contents')
    call MPI_Type_free(type, ierror)
  end subroutine

  subroutine topologies()
    integer :: comm, dims(2), coords(2), in, out, got(2)
    logical :: periods(2), weighted
    call MPI_Cart_create(MPI_COMM_WORLD, 2, [2, 1], [.false., .true.], .false., comm, ierror)
    call MPI_Cart_get(comm, 2, dims, periods, coords, ierror)
    call check(all(periods .eqv. [.false., .true.]), 'periods')
    call MPI_Comm_free(comm, ierror)
    call MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, [peer], MPI_UNWEIGHTED, 1, [peer], MPI_UNWEIGHTED, &
      MPI_INFO_NULL, .false., comm, ierror)
    call MPI_Dist_graph_neighbors_count(comm, in, out, weighted, ierror)
    call check(.not. weighted, 'unweighted')
    got = -1
    call MPI_Neighbor_alltoallw(rank, [1], [0_8], [MPI_INTEGER], got, [1], [4_8], [MPI_INTEGER], comm, ierror)
    call check(all(got == [-1, peer]), 'types of neighbors')
    call MPI_Comm_free(comm, ierror)
  end subroutine

  subroutine operations_and_errors()
    integer :: op, digits(2), handler, comm
    call MPI_Op_create(concatenate, .false., op, ierror)
    call MPI_Allreduce([1, 3] + rank, digits, 2, MPI_INTEGER, op, MPI_COMM_WORLD, ierror)
    call check(all(digits == [12, 34]), 'operation')
    call MPI_Op_free(op, ierror)
    call MPI_Comm_dup(MPI_COMM_SELF, comm, ierror)
    call MPI_Comm_create_errhandler(handle, handler, ierror)
    call MPI_Comm_set_errhandler(comm, handler, ierror)
    call MPI_Send(rank, 1, MPI_INTEGER, 5, 0, comm, ierror)
    call check(ierror == MPI_ERR_RANK .and. handled == MPI_ERR_RANK .and. handled_comm == comm, 'error handler')
    call MPI_Comm_free(comm, ierror)
  end subroutine

  subroutine attributes()
    integer(MPI_ADDRESS_KIND), external :: swap_attribute
    integer(MPI_ADDRESS_KIND) :: value
    integer :: key, comm
    logical :: flag
    call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, delete, key, 9_8, ierror)
    call MPI_Comm_set_attr(MPI_COMM_SELF, key, 2_8**40, ierror)
    call MPI_Comm_dup(MPI_COMM_SELF, comm, ierror)
    call MPI_Comm_delete_attr(MPI_COMM_SELF, key, ierror)
    call check(swap_attribute(comm, key) == 2_8**40, 'attribute in C')
    call MPI_Comm_get_attr(comm, key, value, flag, ierror)
    call check(flag .and. value == 77 .and. deleted == 2, 'attribute from C')
    call MPI_Comm_free(comm, ierror)
  end subroutine

  subroutine spawn()
    character(len=4096) :: commands(2)
    character(len=8) :: arguments(2, 3), reports(2)
    integer :: children
    call get_command_argument(0, commands(1))
    commands(2) = commands(1)
    ! Only the root's arguments count, so those of the other rank have no end.
    arguments = 'unread'
    if (rank == 0) arguments = reshape([character(len=8) :: ' a', 'c', 'b', '', '', ''], [2, 3])
    call MPI_Comm_spawn_multiple(2, commands, arguments, [1, 1], [MPI_INFO_NULL, MPI_INFO_NULL], 0, MPI_COMM_WORLD, &
      children, MPI_ERRCODES_IGNORE, ierror)
    call MPI_Allgather(rank, 0, MPI_CHARACTER, reports, 8, MPI_CHARACTER, children, ierror)
    call check(reports(1) == 'a,b' .and. reports(2) == 'c,', 'arguments of children')
    call MPI_Comm_disconnect(children, ierror)
  end subroutine

  subroutine report_arguments()
    character(len=8) :: first, second
    integer :: parent
    call get_command_argument(1, first)
    call get_command_argument(2, second)
    first = trim(first) // ',' // second
    call MPI_Comm_get_parent(parent, ierror)
    call MPI_Allgather(first, 8, MPI_CHARACTER, second, 0, MPI_CHARACTER, parent, ierror)
    call MPI_Comm_disconnect(parent, ierror)
  end subroutine
end program
