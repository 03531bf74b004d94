import java.nio.DoubleBuffer;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** The measurements through the package {@code mpi}, on heap arrays. */
final class OmpiApi extends Measurements {
    private final Intracomm world = MPI.COMM_WORLD;

    private OmpiApi() throws MPIException {
        super(MPI.COMM_WORLD.getRank(), MPI.COMM_WORLD.getSize());
    }

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        new OmpiApi().measureAll(args);
        MPI.Finalize();
    }

    @Override
    void pingPong(int rounds) throws MPIException {
        for (int i = 0; i < rounds; i++) {
            if (rank == 0) {
                world.send(input, input.length, MPI.DOUBLE, 1, 0);
                world.recv(output, output.length, MPI.DOUBLE, 1, 0);
            } else {
                world.recv(output, output.length, MPI.DOUBLE, 0, 0);
                world.send(input, input.length, MPI.DOUBLE, 0, 0);
            }
        }
    }

    @Override
    void columnPingPong(int rounds) throws MPIException {
        Datatype column = Datatype.createVector(input.length / WIDTH, 1, WIDTH, MPI.DOUBLE);
        column.commit();
        for (int i = 0; i < rounds; i++) {
            if (rank == 0) {
                world.send(input, 1, column, 1, 0);
                world.recv(output, 1, column, 1, 0);
            } else {
                world.recv(output, 1, column, 0, 0);
                world.send(input, 1, column, 0, 0);
            }
        }
        column.free();
    }

    @Override
    void stream(int rounds) throws MPIException {
        Request[] requests = new Request[WINDOW];
        DoubleBuffer data = DoubleBuffer.wrap(input);
        DoubleBuffer buffer = DoubleBuffer.wrap(output);
        for (int i = 0; i < rounds; i++) {
            for (int j = 0; j < WINDOW; j++) {
                requests[j] = rank == 0
                        ? world.iSend(data, input.length, MPI.DOUBLE, 1, 0)
                        : world.iRecv(buffer, output.length, MPI.DOUBLE, 0, 0);
            }
            Request.waitAll(requests);
            if (rank == 0) {
                world.recv(output, output.length, MPI.DOUBLE, 1, 1);
            } else {
                world.send(input, input.length, MPI.DOUBLE, 0, 1);
            }
        }
    }

    @Override
    void allReduce(int rounds) throws MPIException {
        for (int i = 0; i < rounds; i++) {
            world.allReduce(input, output, input.length, MPI.DOUBLE, MPI.SUM);
        }
    }

    @Override
    void barrier(int rounds) throws MPIException {
        for (int i = 0; i < rounds; i++) {
            world.barrier();
        }
    }

    @Override
    double largest(double value) throws MPIException {
        double[] values = {value};
        world.allReduce(values, 1, MPI.DOUBLE, MPI.MAX);
        return values[0];
    }
}
