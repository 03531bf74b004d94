import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.Op;
import io.weft.mpi.Blocks;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** The measurements through {@code io.weft.mpi}. */
final class NativeApi extends Measurements {
    private final Communicator world;
    private final List<Buf> kinds = List.of(
            Buf.of(new int[3]),
            Buf.of(new byte[40]),
            Buf.of(new long[1]),
            Buf.of(new double[16]).as(Datatype.DOUBLE.vector(4, 1, 4), 1),
            Buf.of(ByteBuffer.allocateDirect(64).order(ByteOrder.nativeOrder()).asFloatBuffer()));
    private Buf data = Buf.EMPTY;
    private Buf buffer = Buf.EMPTY;
    private Window window;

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
    void aim(boolean column) {
        Datatype type = Datatype.DOUBLE.vector(count / WIDTH, 1, WIDTH);
        data = column ? Buf.of(input).as(type, 1) : Buf.of(input);
        buffer = column ? Buf.of(output).as(type, 1) : Buf.of(output);
    }

    @Override
    void vary() {
        for (Buf kind : kinds) {
            world.send(kind, rank ^ 1, 0);
            world.receive(kind, rank ^ 1, 0);
            world.allReduce(kind, Op.MAX);
        }
    }

    @Override
    void send(int tag) {
        world.send(data, 1 - rank, tag);
    }

    @Override
    void receive(int tag) {
        world.receive(buffer, 1 - rank, tag);
    }

    @Override
    void stream(int rounds) {
        Request[] requests = new Request[WINDOW];
        for (int i = 0; i < rounds; i++) {
            for (int j = 0; j < WINDOW; j++) {
                requests[j] = rank == 0 ? world.sendAsync(data, 1, 0) : world.receiveAsync(buffer, 0, 0);
            }
            Request.awaitAll(requests);
            if (rank == 0) {
                receive(1);
            } else {
                send(1);
            }
        }
    }

    @Override
    void allReduce(int rounds) {
        for (int i = 0; i < rounds; i++) {
            world.allReduce(data, buffer, Op.SUM);
        }
    }

    @Override
    void broadcast(int rounds) {
        for (int i = 0; i < rounds; i++) {
            world.broadcast(i % size == rank ? data : buffer, i % size);
        }
    }

    @Override
    void reduce(int rounds) {
        for (int i = 0; i < rounds; i++) {
            world.reduce(data, buffer, Op.SUM, i % size);
        }
    }

    @Override
    void allGather(int rounds) {
        Buf block = data.slice(0, count);
        for (int i = 0; i < rounds; i++) {
            world.allGather(block, buffer);
        }
    }

    @Override
    void allToAll(int rounds) {
        for (int i = 0; i < rounds; i++) {
            world.allToAll(data, buffer);
        }
    }

    @Override
    void barrier(int rounds) {
        for (int i = 0; i < rounds; i++) {
            world.barrier();
        }
    }

    @Override
    AutoCloseable openWindow() {
        window = Window.allocate(world, Double.BYTES, Double.BYTES);
        window.lockAll();
        return () -> {
            window.unlockAll();
            window.close();
        };
    }

    @Override
    void put(int rounds) {
        for (int i = 0; i < rounds && rank == 0; i++) {
            window.put(data, Target.at(1, 0));
            window.flush(1);
        }
    }

    @Override
    void get(int rounds) {
        for (int i = 0; i < rounds && rank == 0; i++) {
            window.get(buffer, Target.at(1, 0));
            window.flush(1);
        }
    }

    @Override
    void fetchAndAdd(int rounds) {
        for (int i = 0; i < rounds && rank == 0; i++) {
            window.getAndAccumulate(data, buffer, Target.at(1, 0), Op.SUM);
            window.flush(1);
        }
    }

    @Override
    void swapRows(double[] own, double[] halo) {
        world.sendReceive(Buf.of(own), 1 - rank, 0, Buf.of(halo), 1 - rank, 0);
    }

    @Override
    void gatherSamples(int[] own, int[] all) {
        world.allGather(Buf.of(own), Buf.of(all));
    }

    @Override
    void swapCounts(int[] sent, int[] received) {
        world.allToAll(Buf.of(sent), Buf.of(received));
    }

    @Override
    void swapKeys(int[] own, int[] sent, int[] others, int[] received) {
        world.allToAll(Buf.of(own), Blocks.of(sent[0], sent[1]), Buf.of(others), Blocks.of(received[0], received[1]));
    }

    @Override
    double largest(double value) {
        return world.allReduce(value, Op.MAX);
    }
}
