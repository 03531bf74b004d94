import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;

/** The whole jobs of jobs.c, through the native API. */
final class JobsNative {
    private static final int CELLS = 64;
    private static final int WINDOW = 32;
    private static final int WORDS = 1 << 18;

    private JobsNative() {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            int count = Integer.parseInt(args[1]);
            long answer = switch (args[0]) {
                case "stencil" -> stencil(world, count);
                case "stream" -> stream(world, count);
                default -> allToAll(world, count);
            };
            if (world.rank() == 0) {
                System.out.print("answer ");
                System.out.println(answer);
            }
        }
    }

    private static long stencil(Communicator world, int steps) {
        int rank = world.rank();
        int left = (rank + world.size() - 1) % world.size();
        int right = (rank + 1) % world.size();
        double[] cells = new double[CELLS + 2];

        double total = 0;
        for (int i = 1; i <= CELLS; i++) {
            cells[i] = rank * CELLS + i;
        }
        for (int step = 0; step < steps; step++) {
            world.sendReceive(Buf.of(cells, 1, 1), left, 0, Buf.of(cells, CELLS + 1, 1), right, 0);
            world.sendReceive(Buf.of(cells, CELLS, 1), right, 1, Buf.of(cells, 0, 1), left, 1);
            cells[1 + step % CELLS] += 1;
            total += world.allReduce(relax(cells), Op.MAX);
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

    private static long stream(Communicator world, int rounds) {
        int rank = world.rank();
        int next = (rank + 1) % world.size();
        long[][] out = new long[WINDOW][1];
        long[][] in = new long[WINDOW][1];
        Request[] requests = new Request[2 * WINDOW];
        long total = 0;
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < WINDOW; i++) {
                requests[i] = world.receiveAsync(in[i], Mpi.ANY_SOURCE, 0);
            }
            for (int i = 0; i < WINDOW; i++) {
                out[i][0] = (long) round + i + rank;
                requests[WINDOW + i] = world.sendAsync(out[i], next, 0);
            }
            Request.awaitAll(requests);
            for (int i = 0; i < WINDOW; i++) {
                total += in[i][0] * (i + 1);
            }
        }
        return total;
    }

    private static long allToAll(Communicator world, int rounds) {
        int block = WORDS / world.size();
        long factor = world.rank() + 1L;
        long[] out = new long[WORDS];
        long[] in = new long[WORDS];
        long total = 0;
        for (int i = 0; i < WORDS; i++) {
            out[i] = i * factor;
        }
        for (int round = 0; round < rounds; round++) {
            out[round % block] = round;
            world.allToAll(Buf.of(out, 0, (long) block * world.size()), Buf.of(in));
            total += in[(int) (round * 7919L % WORDS)];
        }
        return total;
    }
}
