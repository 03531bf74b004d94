import io.weft.memory.Buf;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Prints the CPU time of a message of records beside that of the same bytes as an array: {@code bin/weft run -np 2
 * benchmarks/Records.java [COUNT...]}. Both ranks send and receive at once, so neither idles. The time is that of the whole process,
 * with its garbage collector, and is the median of rounds in which the three forms take turns.
 */
final class Records {
    private static final int FIELDS = 6;
    private static final int ROUNDS = Integer.getInteger("rounds", 15);
    private static final long ROUND_NANOS = 250_000_000;
    private static final int STEPS_PER_LOOK = 32;

    private record Particle(double x, double y, double z, double vx, double vy, double vz) {}

    private Records() {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            for (String count : args.length > 0 ? List.of(args) : List.of("100000", "10000", "1000", "100", "1")) {
                compare(mpi.world(), Integer.parseInt(count));
            }
        }
    }

    private static void compare(Communicator world, int count) {
        Particle[] particles = new Particle[count];
        Arrays.setAll(particles, i -> new Particle(i, i + 1, i + 2, i + 3, i + 4, i + 5));
        Particle[] arrived = new Particle[count];
        double[] numbers = new double[FIELDS * count];
        double[] received = new double[FIELDS * count];
        List<Runnable> forms = List.of(
                () -> exchange(world, Buf.of(numbers), Buf.of(received)),
                () -> exchange(world, Buf.ofRecords(particles), Buf.ofRecords(arrived)),
                () -> {
                    pack(particles, numbers);
                    exchange(world, Buf.of(numbers), Buf.of(received));
                    unpack(received, arrived);
                });
        double[][] micros = new double[forms.size()][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            for (int form = 0; form < forms.size(); form++) {
                micros[form][round] = cpuMicros(world, forms.get(form));
            }
        }
        if (!Arrays.equals(arrived, particles)) {
            throw new IllegalStateException("other records arrived than were sent");
        }
        if (world.rank() == 0) {
            System.out.printf(
                    Locale.ROOT,
                    "%6d records: %8.2f us, which is %.2f times an array (%.2f us) and %.2f times packing by the program (%.2f us)%n",
                    count,
                    median(micros[1]),
                    medianRatio(micros[1], micros[0]),
                    median(micros[0]),
                    medianRatio(micros[1], micros[2]),
                    median(micros[2]));
        }
    }

    private static void exchange(Communicator world, Buf data, Buf buffer) {
        int other = (world.rank() + 1) % world.size();
        world.sendReceive(data, other, 0, buffer, other, 0);
    }

    private static void pack(Particle[] particles, double[] numbers) {
        for (int i = 0; i < particles.length; i++) {
            Particle particle = particles[i];
            numbers[FIELDS * i] = particle.x;
            numbers[FIELDS * i + 1] = particle.y;
            numbers[FIELDS * i + 2] = particle.z;
            numbers[FIELDS * i + 3] = particle.vx;
            numbers[FIELDS * i + 4] = particle.vy;
            numbers[FIELDS * i + 5] = particle.vz;
        }
    }

    private static void unpack(double[] numbers, Particle[] particles) {
        for (int i = 0; i < particles.length; i++) {
            int at = FIELDS * i;
            particles[i] = new Particle(
                    numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3], numbers[at + 4], numbers[at + 5]);
        }
    }

    private static double cpuMicros(Communicator world, Runnable step) {
        var system = ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class);
        long end = System.nanoTime() + ROUND_NANOS;
        long before = system.getProcessCpuTime();
        long steps = 0;
        do {
            for (int i = 0; i < STEPS_PER_LOOK; i++) {
                step.run();
            }
            steps += STEPS_PER_LOOK;
        } while (world.broadcast(System.nanoTime() < end, 0));
        return (system.getProcessCpuTime() - before) / 1e3 / steps;
    }

    /** The machine's speed changes from round to round, so each is compared within itself. */
    private static double medianRatio(double[] times, double[] others) {
        double[] ratios = new double[times.length];
        Arrays.setAll(ratios, round -> times[round] / others[round]);
        return median(ratios);
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
