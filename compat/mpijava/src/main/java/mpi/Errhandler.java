package mpi;

/** What an error does: one of the {@code ERRORS_} constants of {@link MPI}. */
public final class Errhandler {
    Errhandler() {}
}
