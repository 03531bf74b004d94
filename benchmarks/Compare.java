import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Runs every stack in turn, round after round, and prints each one's median beside the best C peer's. */
final class Compare {
    private static final int TIME_LIMIT_SECONDS = 180;

    /** The conditions under which a set of rows is measured, in one job per stack. */
    enum Setup {
        SHARED_MEMORY,
        TCP,
        CROWDED,
        SHMEM
    }

    record Stack(String name, boolean isWeft, Function<Setup, List<String>> command) {}

    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final List<Results.Row> ROWS = List.of(
            new Results.Row("ping-pong 8 B", Setup.SHARED_MEMORY, "pingpong:8", 1.2),
            new Results.Row("ping-pong 1 KiB", Setup.SHARED_MEMORY, "pingpong:1024", 1.3),
            new Results.Row("ping-pong 64 KiB", Setup.SHARED_MEMORY, "pingpong:65536", 1.6),
            new Results.Row("ping-pong 1 MiB", Setup.SHARED_MEMORY, "pingpong:1048576", 0.8),
            new Results.Row("column of 100 doubles", Setup.SHARED_MEMORY, "column:80000", 1.0),
            new Results.Row("column of 10,000 doubles", Setup.SHARED_MEMORY, "column:8000000", 1.0),
            new Results.Row("stream 8 B", Setup.SHARED_MEMORY, "stream:8", 1.2),
            new Results.Row("allreduce 8 B", Setup.SHARED_MEMORY, "allreduce:8", 1.0),
            new Results.Row("allreduce 1 MiB", Setup.SHARED_MEMORY, "allreduce:1048576", 1.0),
            new Results.Row("barrier", Setup.SHARED_MEMORY, "barrier:0", 1.0),
            new Results.Row("TCP ping-pong 8 B", Setup.TCP, "pingpong:8", 1.15),
            new Results.Row(
                    4 * CORES + " ranks on " + CORES + " cores, allreduce 8 B", Setup.CROWDED, "allreduce:8", 1.5),
            new Results.Row("SHMEM put and quiet 8 B", Setup.SHMEM, "put:8", 1.0),
            new Results.Row("SHMEM put and quiet 1 MiB", Setup.SHMEM, "put:1048576", 1.0),
            new Results.Row("SHMEM get 8 B", Setup.SHMEM, "get:8", 1.0),
            new Results.Row("SHMEM fetch-add", Setup.SHMEM, "fetchadd:8", 1.0),
            new Results.Row("SHMEM barrier", Setup.SHMEM, "barrier:0", 1.0));

    private final Path peers;

    /** Only the rows that have this in their title are measured. */
    private final String word;

    private final List<Stack> stacks = List.of(
            new Stack("Open MPI", false, setup -> openMpi(setup, false)),
            new Stack("Weft", true, setup -> weft(setup, setup == Setup.SHMEM ? "ShmemApi" : "NativeApi")),
            new Stack("Open MPI on UCX", false, setup -> openMpi(setup, true)),
            new Stack("Weft mpi.*", true, setup -> setup == Setup.SHMEM ? List.of() : weft(setup, "OmpiApi")),
            new Stack("MPICH", false, this::mpich));
    private final Results results = new Results();

    private Compare(Path peers, String word) {
        this.peers = peers;
        this.word = word;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Compare compare = new Compare(Path.of(args[0]), args.length > 2 ? args[2] : "");
        int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 7;
        for (int round = 1; round <= rounds; round++) {
            System.err.println("round " + round + " of " + rounds);
            for (Setup setup : Setup.values()) {
                for (Stack stack : compare.stacks) {
                    compare.measure(setup, stack);
                }
            }
        }
        compare.results.print();
    }

    private void measure(Setup setup, Stack stack) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(stack.command.apply(setup));
        List<Results.Row> rows = ROWS.stream()
                .filter(row -> row.setup() == setup && row.title().contains(word))
                .toList();
        if (command.isEmpty() || rows.isEmpty()) {
            return;
        }
        command.add(Files.write(Path.of("target/cache-line"), new byte[4096]).toString());
        rows.forEach(row -> command.add(row.argument()));
        for (String line : run(command)) {
            String[] words = line.split(" ", -1);
            rows.stream()
                    .filter(row -> row.argument().equals(words[0]))
                    .forEach(row -> results.add(new Results.Batch(
                            row,
                            stack,
                            Double.parseDouble(words[1]),
                            Double.parseDouble(words[2]),
                            Double.parseDouble(words[3]))));
        }
    }

    private static String ranks(Setup setup) {
        return Integer.toString(setup == Setup.CROWDED ? 4 * CORES : 2);
    }

    private static List<String> weft(Setup setup, String main) {
        String transports = setup == Setup.TCP ? "UCX_TLS=tcp" : "UCX_TLS=sm";
        return List.of("../bin/mpirun", "-np", ranks(setup), "-x", transports, "-cp", "target/classes", main);
    }

    /** UCX spins, and so has no time worth comparing with more ranks than cores. OpenSHMEM runs only on UCX. */
    private List<String> openMpi(Setup setup, boolean onUcx) {
        String options = switch (setup) {
            case SHARED_MEMORY -> onUcx ? "-x UCX_TLS=sm,self" : "--mca btl self,sm";
            case TCP ->
                onUcx ? "-x UCX_TLS=tcp,self -x UCX_NET_DEVICES=lo" : "--mca btl self,tcp --mca btl_tcp_if_include lo";
            case CROWDED -> onUcx ? "" : "--mca btl self,sm --oversubscribe --mca mpi_yield_when_idle 1";
            case SHMEM -> onUcx ? "-x UCX_TLS=sm,self" : "";
        };
        String layer = onUcx ? "--mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any" : "--mca pml ob1";
        return options.isEmpty() ? List.of() : peer("openmpi", setup, "--allow-run-as-root " + layer + " " + options);
    }

    /** MPICH spins too. */
    private List<String> mpich(Setup setup) {
        return switch (setup) {
            case SHARED_MEMORY -> peer("mpich", setup, "-bind-to core -genv UCX_TLS sm,self");
            case TCP ->
                peer(
                        "mpich",
                        setup,
                        "-bind-to core -genv UCX_TLS tcp,self -genv UCX_NET_DEVICES lo -genv MPIR_CVAR_NOLOCAL 1");
            case CROWDED, SHMEM -> List.of();
        };
    }

    private List<String> peer(String name, Setup setup, String options) {
        List<String> command =
                new ArrayList<>(List.of(peers.resolve(name + "/bin/mpiexec").toString(), "-n", ranks(setup)));
        command.addAll(List.of(options.split(" ", -1)));
        command.add("target/" + (setup == Setup.SHMEM ? "shmem" : name));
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
}
