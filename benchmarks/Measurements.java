import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.DoubleSupplier;

/**
 * The Java side of the comparison; peer.c is the same program in C. The first argument is a file of zeros for {@link
 * CacheLine}, and each other is {@code KIND:BYTES}. Every batch gets a line with the microseconds per operation, and
 * per cache line before and after it. A subclass has the loops for one API.
 */
abstract class Measurements {
    static final int WINDOW = 64;

    /** The doubles in a row of the matrix whose first column travels. */
    static final int WIDTH = 100;

    private static final int BATCHES = 21;
    private static final double BATCH_SECONDS = 0.01;

    /** Longer than in C, since the compiler has to share the cores with the ranks. */
    private static final double WARM_UP_SECONDS = 2;

    final int rank;
    final int size;
    double[] input = {};
    double[] output = {};
    private DoubleSupplier cacheLine = () -> 0;

    private interface Loop {
        void run(int rounds) throws Exception;
    }

    Measurements(int rank, int size) {
        this.rank = rank;
        this.size = size;
    }

    abstract void pingPong(int rounds) throws Exception;

    abstract void columnPingPong(int rounds) throws Exception;

    abstract void stream(int rounds) throws Exception;

    abstract void allReduce(int rounds) throws Exception;

    abstract void barrier(int rounds) throws Exception;

    abstract double largest(double value) throws Exception;

    final void measure(String... arguments) throws Exception {
        CacheLine probe = new CacheLine(Path.of(arguments[0]), rank);
        cacheLine = () -> size == 2 ? probe.measure() : 0;
        for (String name : Arrays.copyOfRange(arguments, 1, arguments.length)) {
            String[] parts = name.split(":", 2);
            input = new double[Integer.parseInt(parts[1]) / Double.BYTES];
            output = new double[input.length];
            Arrays.setAll(input, i -> rank + i);
            Arrays.fill(output, -1);
            switch (parts[0]) {
                case "pingpong" -> report(name, this::pingPong, 2);
                case "column" -> report(name, this::columnPingPong, 2);
                case "stream" -> report(name, this::stream, WINDOW);
                case "allreduce" -> report(name, this::allReduce, 1);
                case "barrier" -> report(name, this::barrier, 1);
                default -> throw new IllegalArgumentException(name);
            }
            verify(name, parts[0].equals("allreduce"), parts[0].equals("column") ? WIDTH : 1);
        }
    }

    private void report(String name, Loop loop, int operations) throws Exception {
        int rounds = 1;
        double[] times = new double[BATCHES];
        double[] line = new double[BATCHES + 1];
        for (double warmed = 0; warmed < WARM_UP_SECONDS; ) {
            double seconds = timed(loop, rounds);
            line[0] = cacheLine.getAsDouble();
            warmed += seconds;
            rounds = seconds < BATCH_SECONDS ? 2 * rounds : rounds;
        }
        for (int i = 0; i < BATCHES; i++) {
            times[i] = timed(loop, rounds) / rounds / operations;
            line[i + 1] = cacheLine.getAsDouble();
        }
        for (int i = 0; i < BATCHES && rank == 0; i++) {
            System.out.printf(
                    Locale.ROOT, "%s %.4f %.4f %.4f%n", name, times[i] * 1e6, line[i] * 1e6, line[i + 1] * 1e6);
        }
    }

    /** Returns the slowest rank's time. */
    private double timed(Loop loop, int rounds) throws Exception {
        barrier(1);
        long start = System.nanoTime();
        loop.run(rounds);
        return largest((System.nanoTime() - start) * 1e-9);
    }

    private void verify(String name, boolean reduces, int stride) {
        for (int i = 0; i < output.length; i++) {
            double arrived = reduces ? (double) size * i + size * (size - 1) / 2.0 : 1 - rank + i;
            if (output[i] != (i % stride == 0 ? arrived : -1)) {
                throw new IllegalStateException(name + ": wrong data at " + i);
            }
        }
    }
}
