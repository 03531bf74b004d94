import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;

/** The measurements through {@code io.weft.mpi}, on heap arrays. */
final class NativeApi extends Measurements {
    private final Communicator world;

    private NativeApi(Communicator world) {
        super(world.rank(), world.size());
        this.world = world;
    }

    public static void main(String[] args) throws Exception {
        try (Mpi mpi = Mpi.init()) {
            new NativeApi(mpi.world()).measureAll(args);
        }
    }

    @Override
    void pingPong(int rounds) {
        for (int i = 0; i < rounds; i++) {
            if (rank == 0) {
                world.send(input, 1, 0);
                world.receive(output, 1, 0);
            } else {
                world.receive(output, 0, 0);
                world.send(input, 0, 0);
            }
        }
    }

    @Override
    void columnPingPong(int rounds) {
        Datatype column = Datatype.DOUBLE.vector(input.length / WIDTH, 1, WIDTH);
        Buf data = Buf.of(input).as(column, 1);
        Buf buffer = Buf.of(output).as(column, 1);
        for (int i = 0; i < rounds; i++) {
            if (rank == 0) {
                world.send(data, 1, 0);
                world.receive(buffer, 1, 0);
            } else {
                world.receive(buffer, 0, 0);
                world.send(data, 0, 0);
            }
        }
    }

    @Override
    void stream(int rounds) {
        Request[] requests = new Request[WINDOW];
        for (int i = 0; i < rounds; i++) {
            for (int j = 0; j < WINDOW; j++) {
                requests[j] = rank == 0 ? world.sendAsync(input, 1, 0) : world.receiveAsync(output, 0, 0);
            }
            Request.awaitAll(requests);
            if (rank == 0) {
                world.receive(output, 1, 1);
            } else {
                world.send(input, 0, 1);
            }
        }
    }

    @Override
    void allReduce(int rounds) {
        for (int i = 0; i < rounds; i++) {
            world.allReduce(Buf.of(input), Buf.of(output), Op.SUM);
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
}
