package mpi;

/** What a communicator does about an error: one of the {@code ERRORS_} constants of {@link MPI}. */
public final class Errhandler {
    final boolean endsJob;

    Errhandler(boolean endsJob) {
        this.endsJob = endsJob;
    }
}
