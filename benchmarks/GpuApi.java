import io.weft.memory.Buf;
import io.weft.memory.Cuda;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Packing;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Times device memory on two ranks of one GPU. gpu.c is the same in C. */
final class GpuApi extends Timing {
    private final Communicator world;
    private final Cuda cuda;

    private GpuApi(Communicator world, Cuda cuda) {
        super(world.rank(), world.size());
        this.world = world;
        this.cuda = cuda;
    }

    public static void main(String[] arguments) throws Exception {
        try (Cuda cuda = Cuda.open();
                Mpi mpi = Mpi.init()) {
            new GpuApi(mpi.world(), cuda).measureAll(arguments);
        }
    }

    @Override
    void barrier(int rounds) {
        for (int i = 0; i < rounds; i++) {
            world.barrier();
        }
    }

    @Override
    double largest(double value) {
        return world.allReduce(value, Op.MAX);
    }

    @Override
    void measure(String name, String kind, int bytes) throws Exception {
        double[] values = new double[bytes / Double.BYTES];
        Arrays.setAll(values, i -> i + rank);
        Buf data = Buf.of(cuda.allocate(0, bytes)).as(ElementType.DOUBLE);
        Buf result = Buf.of(cuda.allocate(0, bytes)).as(ElementType.DOUBLE);
        Packing.pack(Buf.of(values), data);
        boolean bouncing = kind.equals("pingpong");
        report(
                name,
                bouncing ? rounds -> pingPong(data, result, rounds) : rounds -> allReduce(data, result, rounds),
                bouncing ? 2 : 1);
        Packing.pack(result, Buf.of(values));
        require(
                IntStream.range(0, values.length).allMatch(i -> values[i] == (bouncing ? i + 1 - rank : 2.0 * i + 1)),
                name);
    }

    private void pingPong(Buf data, Buf result, int rounds) {
        for (int turn = 0; turn < 2 * rounds; turn++) {
            if (turn % 2 == rank) {
                world.send(data, 1 - rank, 0);
            } else {
                world.receive(result, 1 - rank, 0);
            }
        }
    }

    private void allReduce(Buf data, Buf result, int rounds) {
        for (int i = 0; i < rounds; i++) {
            world.allReduce(data, result, Op.SUM);
        }
    }
}
