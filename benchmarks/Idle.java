import io.weft.mpi.Mpi;

/** A job that only starts, passes a barrier, and ends. */
final class Idle {
    private Idle() {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            mpi.world().barrier();
        }
    }
}
