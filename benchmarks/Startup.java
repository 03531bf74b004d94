import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Prints the time from the start of the first JVM until all ranks have passed a barrier, and the memory that they hold
 * then. The memory is each JVM's proportional set size, so it needs Linux.
 */
final class Startup {
    private Startup() {}

    public static void main(String[] args) throws IOException {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            world.barrier();
            long now = System.currentTimeMillis();
            long pid = ProcessHandle.current().pid();
            long[] pids = world.allGather(pid);
            boolean firstOfJvm = world.rank() == 0 || pids[world.rank() - 1] != pid;
            long start = firstOfJvm ? ManagementFactory.getRuntimeMXBean().getStartTime() : now;
            long millis = world.allReduce(now, Op.MAX) - world.allReduce(start, Op.MIN);
            long kibibytes = world.allReduce(firstOfJvm ? kibibytes() : 0, Op.SUM);
            if (world.rank() == 0) {
                System.out.printf(
                        "%d ranks: %.1f s, %.1f MiB per rank%n",
                        world.size(), millis / 1e3, kibibytes / 1024.0 / world.size());
            }
        }
    }

    private static long kibibytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/smaps_rollup")).stream()
                .filter(line -> line.startsWith("Pss:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }
}
