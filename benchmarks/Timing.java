import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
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
    private static final int BATCHES = 11;
    private static final double BATCH_SECONDS = 0.004;

    /** It is repeated until the compiler has been idle on all ranks. */
    private static final double WARM_UP_SECONDS = 0.1;

    private static final int MOST_WARM_UPS = 40;
    private static final long IDLE_NANOS = 8_000_000;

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
        for (int warmUp = 0; warmUp < MOST_WARM_UPS; warmUp++) {
            long before = otherThreadsNanos();
            for (double warmed = 0; warmed < WARM_UP_SECONDS; ) {
                double seconds = timed(loop, rounds);
                line[0] = cacheLine.getAsDouble();
                warmed += seconds;
                rounds = seconds < BATCH_SECONDS ? 2 * rounds : rounds;
            }
            if (largest((double) (otherThreadsNanos() - before)) < IDLE_NANOS) {
                break;
            }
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

    /** Prints the time of a loop's very first run, which counts as measured with the cores at any distance. */
    final void reportOnce(String name, Loop loop, int rounds) throws Exception {
        double seconds = timed(loop, rounds);
        if (rank == 0) {
            System.out.printf(Locale.ROOT, "%s %.4f 0 0%n", name, seconds * 1e6);
        }
    }

    static void require(boolean holds, String name) {
        if (!holds) {
            throw new IllegalStateException(name + ": wrong data");
        }
    }

    private static long otherThreadsNanos() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime()
                - ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    /** Returns the slowest rank's time. */
    private double timed(Loop loop, int rounds) throws Exception {
        barrier(1);
        long start = System.nanoTime();
        loop.run(rounds);
        return largest((System.nanoTime() - start) * 1e-9);
    }
}
