import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;

/** Every rank says hello, and rank 0 adds their numbers up: {@code bin/weft run -np 4 examples/Hello.java}. */
public class Hello {
    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            System.out.println("Hello from rank " + world.rank() + " of " + world.size());
            int sum = world.allReduce(world.rank(), Op.SUM);
            if (world.rank() == 0) {
                System.out.println("The ranks add up to " + sum);
            }
        }
    }
}
