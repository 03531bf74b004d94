import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Times whole jobs from the launcher's start to its exit, with the stacks in turn: {@code PEERS [ROUNDS [RANKS [PATTERN]]]}. */
final class WholeJobs {
    private record Job(String title, String arguments, double goal) {}

    private record Stack(String name, boolean isWeft, String launcher, String program) {}

    private static final List<Job> JOBS = List.of(
            new Job("start, one step, end", "stencil 1", 1.0),
            new Job("100,000 steps of a stencil", "stencil 100000", 1.25),
            new Job("5,000,000 steps of a stencil", "stencil 5000000", 0.9),
            new Job("300,000 rounds of 32 sends and receives", "stream 300000", 1.0),
            new Job("6,000 all-to-alls of 2 MiB", "alltoall 6000", 1.1));

    private WholeJobs() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 7;
        int ranks = args.length > 2 ? Integer.parseInt(args[2]) : 2;
        Pattern wanted = Pattern.compile(args.length > 3 ? args[3] : "");
        List<Stack> stacks = stacks(Path.of(args[0]), ranks);
        StringBuilder head = new StringBuilder("| Job |");
        stacks.forEach(stack -> head.append(' ').append(stack.name).append(" |"));
        stacks.stream()
                .filter(Stack::isWeft)
                .forEach(stack ->
                        head.append(stack.name.replace("Weft", " ratio")).append(" |"));
        System.out.println(head + " goal |\n" + "|---".repeat(stacks.size() + 4) + "|");
        for (Job job : JOBS) {
            if (wanted.matcher(job.title).find()) {
                print(job, stacks, measure(job, stacks, rounds, ranks));
            }
        }
    }

    /** UCX and MPICH spin, and so have no time worth comparing with more ranks than cores. */
    private static List<Stack> stacks(Path peers, int ranks) {
        String openMpi = peers.resolve("openmpi/bin/mpiexec") + " --allow-run-as-root --oversubscribe --mca pml ";
        List<Stack> stacks = new ArrayList<>();
        stacks.add(new Stack("Open MPI", false, openMpi + "ob1 --mca btl self,sm", "target/jobs-openmpi"));
        if (ranks <= Runtime.getRuntime().availableProcessors()) {
            stacks.add(new Stack(
                    "Open MPI on UCX",
                    false,
                    openMpi + "ucx --mca pml_ucx_tls any --mca pml_ucx_devices any -x UCX_TLS=sm,self",
                    "target/jobs-openmpi"));
            stacks.add(new Stack(
                    "MPICH",
                    false,
                    peers.resolve("mpich/bin/mpiexec") + " -bind-to core -genv UCX_TLS sm,self",
                    "target/jobs-mpich"));
        }
        stacks.add(new Stack("Weft", true, "../bin/mpirun", "-cp target/classes JobsNative"));
        stacks.add(new Stack("Weft `mpi.*`", true, "../bin/mpirun", "-cp target/classes JobsOmpi"));
        return stacks;
    }

    /** Returns the median seconds of each stack. */
    private static double[] measure(Job job, List<Stack> stacks, int rounds, int ranks)
            throws IOException, InterruptedException {
        double[][] seconds = new double[stacks.size()][rounds];
        Set<String> answers = new HashSet<>();
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < stacks.size(); i++) {
                String command =
                        stacks.get(i).launcher + " -n " + ranks + " " + stacks.get(i).program + " " + job.arguments;
                long start = System.nanoTime();
                List<String> output = Compare.run(List.of(command.split(" ", -1)));
                seconds[i][round] = (System.nanoTime() - start) / 1e9;
                answers.add(output.stream()
                        .filter(line -> line.startsWith("answer"))
                        .findFirst()
                        .orElseThrow());
            }
        }
        if (answers.size() != 1) {
            throw new IllegalStateException(job.title + ": the answers differ: " + answers);
        }
        return Arrays.stream(seconds)
                .mapToDouble(times -> Arrays.stream(times).sorted().toArray()[rounds / 2])
                .toArray();
    }

    private static void print(Job job, List<Stack> stacks, double[] seconds) {
        StringBuilder times = new StringBuilder("| " + job.title + " |");
        StringBuilder ratios = new StringBuilder();
        double best = Double.MAX_VALUE;
        for (int i = 0; i < stacks.size(); i++) {
            times.append(String.format(Locale.ROOT, " %.2f |", seconds[i]));
            if (stacks.get(i).isWeft) {
                double ratio = seconds[i] / best;
                ratios.append(String.format(Locale.ROOT, ratio > job.goal ? " **%.2f** |" : " %.2f |", ratio));
            } else {
                best = Math.min(best, seconds[i]);
            }
        }
        System.out.println(times.append(ratios) + " " + job.goal + " |");
    }
}
