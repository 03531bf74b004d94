package mpjdev.natmpjdev;

/** Has no members. An editor may import it in place of {@code mpi.Intracomm}, and such a program still compiles. */
public final class Intracomm {
    private Intracomm() {}
}
