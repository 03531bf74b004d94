import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.DoubleSupplier;

/**
 * Times loops in batches; timing.h is the same in C. The first argument is a file of zeros for {@link CacheLine}, and
 * each other is {@code KIND:BYTES}. Every batch gets a line with the microseconds per operation, and per cache line
 * before and after it.
 */
abstract class Timing {
    private static final int BATCHES = 21;
    private static final double BATCH_SECONDS = 0.01;

    /** Longer than in C, since the compiler has to share the cores with the ranks. */
    private static final double WARM_UP_SECONDS = 2;

    final int rank;
    final int size;
    private DoubleSupplier cacheLine = () -> 0;

    interface Loop {
        void run(int rounds) throws Exception;
    }

    Timing(int rank, int size) {
        this.rank = rank;
        this.size = size;
    }

    abstract void barrier(int rounds) throws Exception;

    abstract double largest(double value) throws Exception;

    abstract void measure(String name, String kind, int bytes) throws Exception;

    final void measureAll(String... arguments) throws Exception {
        CacheLine probe = new CacheLine(Path.of(arguments[0]), rank);
        cacheLine = () -> size == 2 ? probe.measure() : 0;
        for (String name : Arrays.copyOfRange(arguments, 1, arguments.length)) {
            String[] parts = name.split(":", 2);
            measure(name, parts[0], Integer.parseInt(parts[1]));
        }
    }

    final void report(String name, Loop loop, int operations) throws Exception {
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
}
