import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Runs every stack in turn, round after round, and prints each one's median beside the best C peer's. */
final class Compare {
    private static final int TIME_LIMIT_SECONDS = 180;

    /** The conditions under which a set of rows is measured, in one job per stack. */
    private enum Setup {
        SHARED_MEMORY,
        TCP,
        CROWDED
    }

    /** One measurement, and the most that Weft's time may be of the best peer's. */
    private record Row(String title, Setup setup, String argument, double goal) {}

    private record Stack(String name, boolean isWeft, Function<Setup, List<String>> command) {}

    private record Cell(Row row, Stack stack) {}

    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final List<Row> ROWS = List.of(
            new Row("ping-pong 8 B", Setup.SHARED_MEMORY, "pingpong:8", 1.2),
            new Row("ping-pong 1 KiB", Setup.SHARED_MEMORY, "pingpong:1024", 1.3),
            new Row("ping-pong 64 KiB", Setup.SHARED_MEMORY, "pingpong:65536", 1.6),
            new Row("ping-pong 1 MiB", Setup.SHARED_MEMORY, "pingpong:1048576", 0.8),
            new Row("stream 8 B", Setup.SHARED_MEMORY, "stream:8", 1.2),
            new Row("allreduce 8 B", Setup.SHARED_MEMORY, "allreduce:8", 1.0),
            new Row("allreduce 1 MiB", Setup.SHARED_MEMORY, "allreduce:1048576", 1.0),
            new Row("barrier", Setup.SHARED_MEMORY, "barrier:0", 1.0),
            new Row("TCP ping-pong 8 B", Setup.TCP, "pingpong:8", 1.15),
            new Row(4 * CORES + " ranks on " + CORES + " cores, allreduce 8 B", Setup.CROWDED, "allreduce:8", 1.5));

    private final Path peers;
    private final List<Stack> stacks = List.of(
            new Stack("Open MPI", false, setup -> openMpi(setup, false)),
            new Stack("Weft", true, setup -> weft(setup, "NativeApi")),
            new Stack("Open MPI on UCX", false, setup -> openMpi(setup, true)),
            new Stack("Weft mpi.*", true, setup -> weft(setup, "OmpiApi")),
            new Stack("MPICH", false, this::mpich));
    private final Map<Cell, List<Double>> times = new HashMap<>();

    private Compare(Path peers) {
        this.peers = peers;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Compare compare = new Compare(Path.of(args[0]));
        int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 7;
        List<Double> cacheLine = new ArrayList<>();
        for (int round = 1; round <= rounds; round++) {
            cacheLine.add(Double.valueOf(run(List.of("target/cache_line")).getFirst()));
            System.err.println("round " + round + " of " + rounds + ": cache line " + cacheLine.getLast() + " us");
            for (Setup setup : Setup.values()) {
                compare.measure(setup);
            }
        }
        System.out.printf(
                Locale.ROOT,
                "Microseconds, medians of %d rounds. One cache line, one way: %.3f (%.3f to %.3f).%n%n",
                rounds,
                median(cacheLine),
                Collections.min(cacheLine),
                Collections.max(cacheLine));
        compare.report();
    }

    private void measure(Setup setup) throws IOException, InterruptedException {
        List<Row> rows = ROWS.stream().filter(row -> row.setup == setup).toList();
        for (Stack stack : stacks) {
            List<String> command = new ArrayList<>(stack.command.apply(setup));
            if (command.isEmpty()) {
                continue;
            }
            rows.forEach(row -> command.add(row.argument));
            List<String> lines = run(command);
            for (Row row : rows) {
                String line = lines.stream()
                        .filter(text -> text.startsWith(row.argument + " "))
                        .findFirst()
                        .orElseThrow();
                double time = Double.parseDouble(line.substring(row.argument.length()));
                times.computeIfAbsent(new Cell(row, stack), _ -> new ArrayList<>())
                        .add(time);
            }
        }
    }

    private static String ranks(Setup setup) {
        return Integer.toString(setup == Setup.CROWDED ? 4 * CORES : 2);
    }

    private static List<String> weft(Setup setup, String main) {
        String transports = setup == Setup.TCP ? "UCX_TLS=tcp" : "UCX_TLS=sm";
        return List.of("../bin/mpirun", "-np", ranks(setup), "-x", transports, "-cp", "target/classes", main);
    }

    /** UCX spins, and so has no time worth comparing with more ranks than cores. */
    private List<String> openMpi(Setup setup, boolean onUcx) {
        String options = switch (setup) {
            case SHARED_MEMORY -> onUcx ? "-x UCX_TLS=sm,self" : "--mca btl self,sm";
            case TCP ->
                onUcx ? "-x UCX_TLS=tcp,self -x UCX_NET_DEVICES=lo" : "--mca btl self,tcp --mca btl_tcp_if_include lo";
            case CROWDED -> onUcx ? "" : "--mca btl self,sm --oversubscribe --mca mpi_yield_when_idle 1";
        };
        String layer = onUcx ? "--mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any" : "--mca pml ob1";
        return options.isEmpty() ? List.of() : peer("openmpi", setup, "--allow-run-as-root " + layer + " " + options);
    }

    /** So does MPICH. */
    private List<String> mpich(Setup setup) {
        return switch (setup) {
            case SHARED_MEMORY -> peer("mpich", setup, "-bind-to core -genv UCX_TLS sm,self");
            case TCP ->
                peer(
                        "mpich",
                        setup,
                        "-bind-to core -genv UCX_TLS tcp,self -genv UCX_NET_DEVICES lo -genv MPIR_CVAR_NOLOCAL 1");
            case CROWDED -> List.of();
        };
    }

    private List<String> peer(String name, Setup setup, String options) {
        List<String> command =
                new ArrayList<>(List.of(peers.resolve(name + "/bin/mpiexec").toString(), "-n", ranks(setup)));
        command.addAll(List.of(options.split(" ", -1)));
        command.add("target/" + name);
        return command;
    }

    private static List<String> run(List<String> command) throws IOException, InterruptedException {
        Path output = Path.of("target/output.txt");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        process.getOutputStream().close();
        if (!process.waitFor(TIME_LIMIT_SECONDS, TimeUnit.SECONDS) || process.exitValue() != 0) {
            process.destroy();
            throw new IOException(String.join(" ", command) + " failed or took too long:\n" + Files.readString(output));
        }
        return Files.readAllLines(output);
    }

    private void report() {
        List<Stack> columns =
                stacks.stream().sorted(Comparator.comparing(Stack::isWeft)).toList();
        System.out.println("| | " + columns.stream().map(Stack::name).collect(Collectors.joining(" | "))
                + " | ratio | ratio mpi.* | goal |");
        System.out.println("|---".repeat(columns.size() + 4) + "|");
        for (Row row : ROWS) {
            StringJoiner line = new StringJoiner(" | ", "| ", " |").add(row.title);
            StringJoiner ratios = new StringJoiner(" | ");
            double best = Double.POSITIVE_INFINITY;
            for (Stack stack : columns) {
                List<Double> samples = times.get(new Cell(row, stack));
                line.add(samples == null ? "" : String.format(Locale.ROOT, "%.3g", median(samples)));
                if (samples != null && stack.isWeft) {
                    double ratio = median(samples) / best;
                    ratios.add(String.format(Locale.ROOT, "%.2f%s", ratio, ratio > row.goal ? " (missed)" : ""));
                } else if (samples != null) {
                    best = Math.min(best, median(samples));
                }
            }
            System.out.println(line.add(ratios.toString()).add(Double.toString(row.goal)));
        }
    }

    private static double median(List<Double> samples) {
        List<Double> sorted = samples.stream().sorted().toList();
        return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
    }
}
