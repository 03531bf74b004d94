import io.weft.shmem.Shmem;

/** The smallest OpenSHMEM program: {@code bin/oshrun -n 2 examples/ShmemHello.java}. */
public class ShmemHello {
    public static void main(String[] args) {
        try (Shmem shmem = Shmem.init()) {
            System.out.println("PE " + shmem.pe() + " of " + shmem.size());
            shmem.allocateBytes(64).close();
        }
    }
}
