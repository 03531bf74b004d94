import java.util.Arrays;
import java.util.Locale;

/**
 * The Java side of the comparison; peer.c is the same program in C. Each argument is {@code KIND:BYTES}, and each gets
 * a line with the median microseconds per operation. A subclass has the loops for one API.
 */
abstract class Measurements {
    static final int WINDOW = 64;
    private static final int BATCHES = 21;
    private static final double BATCH_SECONDS = 0.01;

    /** Longer than in C, since the compiler has to share the cores with the ranks. */
    private static final double WARM_UP_SECONDS = 2;

    final int rank;
    final int size;
    double[] input = {};
    double[] output = {};

    private interface Loop {
        void run(int rounds) throws Exception;
    }

    Measurements(int rank, int size) {
        this.rank = rank;
        this.size = size;
    }

    abstract void pingPong(int rounds) throws Exception;

    abstract void stream(int rounds) throws Exception;

    abstract void allReduce(int rounds) throws Exception;

    abstract void barrier(int rounds) throws Exception;

    abstract double largest(double value) throws Exception;

    final void measure(String... names) throws Exception {
        for (String name : names) {
            String[] parts = name.split(":", 2);
            input = new double[Integer.parseInt(parts[1]) / Double.BYTES];
            output = new double[input.length];
            Arrays.setAll(input, i -> rank + i);
            Arrays.fill(output, -1);
            double seconds = switch (parts[0]) {
                case "pingpong" -> medianSecondsPerRound(this::pingPong) / 2;
                case "stream" -> medianSecondsPerRound(this::stream) / WINDOW;
                case "allreduce" -> medianSecondsPerRound(this::allReduce);
                case "barrier" -> medianSecondsPerRound(this::barrier);
                default -> throw new IllegalArgumentException(name);
            };
            verify(name, parts[0].equals("allreduce"));
            if (rank == 0) {
                System.out.printf(Locale.ROOT, "%s %.4f%n", name, seconds * 1e6);
            }
        }
    }

    private double medianSecondsPerRound(Loop loop) throws Exception {
        int rounds = 1;
        for (double warmed = 0; warmed < WARM_UP_SECONDS; ) {
            double seconds = timed(loop, rounds);
            warmed += seconds;
            rounds = seconds < BATCH_SECONDS ? 2 * rounds : rounds;
        }
        double[] batches = new double[BATCHES];
        for (int i = 0; i < BATCHES; i++) {
            batches[i] = timed(loop, rounds) / rounds;
        }
        Arrays.sort(batches);
        return batches[BATCHES / 2];
    }

    /** Returns the slowest rank's time. */
    private double timed(Loop loop, int rounds) throws Exception {
        barrier(1);
        long start = System.nanoTime();
        loop.run(rounds);
        return largest((System.nanoTime() - start) * 1e-9);
    }

    private void verify(String name, boolean reduces) {
        for (int i = 0; i < output.length; i++) {
            if (output[i] != (reduces ? (double) size * i + size * (size - 1) / 2.0 : 1 - rank + i)) {
                throw new IllegalStateException(name + ": wrong data at " + i);
            }
        }
    }
}
