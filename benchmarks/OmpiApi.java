import java.nio.DoubleBuffer;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;

/** The measurements through the package {@code mpi}. */
final class OmpiApi extends Measurements {
    private final Intracomm world = MPI.COMM_WORLD;
    private final Object[] kinds = {new int[3], new byte[40], new long[1], new double[16], MPI.newFloatBuffer(16)};
    private final int[] kindCounts = {3, 40, 1, 1, 16};
    private final Datatype[] kindTypes = {
        MPI.INT, MPI.BYTE, MPI.LONG, Datatype.createVector(4, 1, 4, MPI.DOUBLE), MPI.FLOAT
    };
    private final double[] one = new double[1];
    private Object data;
    private Object buffer;
    private Datatype type;
    private int items;
    private Win window;

    private OmpiApi() throws MPIException {
        super(MPI.COMM_WORLD.getRank(), MPI.COMM_WORLD.getSize());
    }

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        new OmpiApi().measureAll(args);
        MPI.Finalize();
    }

    @Override
    void aim(boolean column) throws MPIException {
        data = input.hasArray() ? input.array() : input;
        buffer = output.hasArray() ? output.array() : output;
        type = column ? Datatype.createVector(count / WIDTH, 1, WIDTH, MPI.DOUBLE) : MPI.DOUBLE;
        items = column ? 1 : count;
        type.commit();
    }

    @Override
    void vary() throws MPIException {
        for (int i = 0; i < kinds.length; i++) {
            world.send(kinds[i], kindCounts[i], kindTypes[i], rank ^ 1, 0);
            world.recv(kinds[i], kindCounts[i], kindTypes[i], rank ^ 1, 0);
            world.allReduce(kinds[i], kindCounts[i], kindTypes[i], MPI.MAX);
        }
    }

    @Override
    void send(int tag) throws MPIException {
        world.send(data, items, type, 1 - rank, tag);
    }

    @Override
    void receive(int tag) throws MPIException {
        world.recv(buffer, items, type, 1 - rank, tag);
    }

    @Override
    void stream(int rounds) throws MPIException {
        Request[] requests = new Request[WINDOW];
        for (int i = 0; i < rounds; i++) {
            for (int j = 0; j < WINDOW; j++) {
                requests[j] =
                        rank == 0 ? world.iSend(input, count, type, 1, 0) : world.iRecv(output, count, type, 0, 0);
            }
            Request.waitAll(requests);
            if (rank == 0) {
                receive(1);
            } else {
                send(1);
            }
        }
    }

    @Override
    void allReduce(int rounds) throws MPIException {
        for (int i = 0; i < rounds; i++) {
            world.allReduce(data, buffer, count, type, MPI.SUM);
        }
    }

    @Override
    void broadcast(int rounds) throws MPIException {
        for (int i = 0; i < rounds; i++) {
            world.bcast(i % size == rank ? data : buffer, count, type, i % size);
        }
    }

    @Override
    void reduce(int rounds) throws MPIException {
        for (int i = 0; i < rounds; i++) {
            world.reduce(data, buffer, count, type, MPI.SUM, i % size);
        }
    }

    @Override
    void allGather(int rounds) throws MPIException {
        for (int i = 0; i < rounds; i++) {
            world.allGather(data, count, type, buffer, count, type);
        }
    }

    @Override
    void allToAll(int rounds) throws MPIException {
        for (int i = 0; i < rounds; i++) {
            world.allToAll(data, count, type, buffer, count, type);
        }
    }

    @Override
    void barrier(int rounds) throws MPIException {
        for (int i = 0; i < rounds; i++) {
            world.barrier();
        }
    }

    @Override
    AutoCloseable openWindow() throws MPIException {
        window = new Win(1, 1, MPI.INFO_NULL, world, DoubleBuffer.allocate(0), Win.FLAVOR_PRIVATE);
        window.lockAll(0);
        return () -> {
            window.unlockAll();
            window.free();
        };
    }

    @Override
    void put(int rounds) throws MPIException {
        for (int i = 0; i < rounds && rank == 0; i++) {
            window.put(input, 1, type, 1, 0, 1, type);
            window.flush(1);
        }
    }

    @Override
    void get(int rounds) throws MPIException {
        for (int i = 0; i < rounds && rank == 0; i++) {
            window.get(output, 1, type, 1, 0, 1, type);
            window.flush(1);
        }
    }

    @Override
    void fetchAndAdd(int rounds) throws MPIException {
        for (int i = 0; i < rounds && rank == 0; i++) {
            window.fetchAndOp(input, output, type, 1, 0, MPI.SUM);
            window.flush(1);
        }
    }

    @Override
    void swapRows(double[] own, double[] halo) throws MPIException {
        world.sendRecv(own, own.length, MPI.DOUBLE, 1 - rank, 0, halo, halo.length, MPI.DOUBLE, 1 - rank, 0);
    }

    @Override
    void gatherSamples(int[] own, int[] all) throws MPIException {
        world.allGather(own, own.length, MPI.INT, all, own.length, MPI.INT);
    }

    @Override
    void swapCounts(int[] sent, int[] received) throws MPIException {
        world.allToAll(sent, 1, MPI.INT, received, 1, MPI.INT);
    }

    @Override
    void swapKeys(int[] own, int[] sent, int[] others, int[] received) throws MPIException {
        world.allToAllv(
                own, sent, new int[] {0, sent[0]}, MPI.INT, others, received, new int[] {0, received[0]}, MPI.INT);
    }

    @Override
    double largest(double value) throws MPIException {
        one[0] = value;
        world.allReduce(one, 1, MPI.DOUBLE, MPI.MAX);
        return one[0];
    }
}
