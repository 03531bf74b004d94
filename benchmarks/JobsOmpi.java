import java.nio.LongBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** The whole jobs of jobs.c, through Open MPI's Java API. */
final class JobsOmpi {
    private static final int CELLS = 64;
    private static final int WINDOW = 32;
    private static final int WORDS = 1 << 18;

    private JobsOmpi() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int count = Integer.parseInt(args[1]);
        long answer = switch (args[0]) {
            case "stencil" -> stencil(world, count);
            case "stream" -> stream(world, count);
            default -> allToAll(world, count);
        };
        if (world.getRank() == 0) {
            System.out.print("answer ");
            System.out.println(answer);
        }
        MPI.Finalize();
    }

    private static long stencil(Intracomm world, int steps) throws MPIException {
        int rank = world.getRank();
        int left = (rank + world.getSize() - 1) % world.getSize();
        int right = (rank + 1) % world.getSize();
        double[] cells = new double[CELLS + 2];
        double[] out = new double[1];
        double[] in = new double[1];
        double total = 0;
        for (int i = 1; i <= CELLS; i++) {
            cells[i] = rank * CELLS + i;
        }
        for (int step = 0; step < steps; step++) {
            out[0] = cells[1];
            world.sendRecv(out, 1, MPI.DOUBLE, left, 0, in, 1, MPI.DOUBLE, right, 0);
            cells[CELLS + 1] = in[0];
            out[0] = cells[CELLS];
            world.sendRecv(out, 1, MPI.DOUBLE, right, 1, in, 1, MPI.DOUBLE, left, 1);
            cells[0] = in[0];
            cells[1 + step % CELLS] += 1;
            out[0] = relax(cells);
            world.allReduce(out, 1, MPI.DOUBLE, MPI.MAX);
            total += out[0];
        }
        return (long) (total * 1000);
    }

    private static double relax(double[] cells) {
        double before = cells[0];
        double largest = 0;
        for (int i = 1; i <= CELLS; i++) {
            double next = (before + cells[i + 1]) / 4 + cells[i] / 2;
            double change = next - cells[i];
            largest = change > largest ? change : largest;
            before = cells[i];
            cells[i] = next;
        }
        return largest;
    }

    private static long stream(Intracomm world, int rounds) throws MPIException {
        int rank = world.getRank();
        int next = (rank + 1) % world.getSize();
        LongBuffer[] out = new LongBuffer[WINDOW];
        LongBuffer[] in = new LongBuffer[WINDOW];
        for (int i = 0; i < WINDOW; i++) {
            out[i] = MPI.newLongBuffer(1);
            in[i] = MPI.newLongBuffer(1);
        }
        Request[] requests = new Request[2 * WINDOW];
        long total = 0;
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < WINDOW; i++) {
                requests[i] = world.iRecv(in[i], 1, MPI.LONG, MPI.ANY_SOURCE, 0);
            }
            for (int i = 0; i < WINDOW; i++) {
                out[i].put(0, (long) round + i + rank);
                requests[WINDOW + i] = world.iSend(out[i], 1, MPI.LONG, next, 0);
            }
            Request.waitAll(requests);
            for (int i = 0; i < WINDOW; i++) {
                total += in[i].get(0) * (i + 1);
            }
        }
        return total;
    }

    private static long allToAll(Intracomm world, int rounds) throws MPIException {
        int block = WORDS / world.getSize();
        long factor = world.getRank() + 1L;
        long[] out = new long[WORDS];
        long[] in = new long[WORDS];
        long total = 0;
        for (int i = 0; i < WORDS; i++) {
            out[i] = i * factor;
        }
        for (int round = 0; round < rounds; round++) {
            out[round % block] = round;
            world.allToAll(out, block, MPI.LONG, in, block, MPI.LONG);
            total += in[(int) (round * 7919L % WORDS)];
        }
        return total;
    }
}
