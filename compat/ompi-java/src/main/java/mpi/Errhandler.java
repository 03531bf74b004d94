package mpi;

/** What a communicator does about an error: one of the {@code ERRORS_} constants of {@link MPI}. */
public final class Errhandler {
    /** What a communicator or a window starts with. An error is thrown, which ends the job unless the program catches it. */
    static final Errhandler INITIAL = new Errhandler(false);

    final boolean endsJob;

    Errhandler(boolean endsJob) {
        this.endsJob = endsJob;
    }
}
