! Ends the job with the name of a check that fails.
subroutine check(holds, what)
  implicit none
  logical, intent(in) :: holds
  character(len=*), intent(in) :: what
  if (.not. holds) then
    print '(2a)', 'failed: ', what
    error stop 3
  end if
end subroutine
