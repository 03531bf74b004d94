import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Runs every stack in turn, round after round, and prints each one's median beside the best C peer's. */
final class Compare {
    private static final int TIME_LIMIT_SECONDS = 180;
    private static final int STARTS = 2;

    /** The C program on Weft. It runs a few rows of MPI, since beyond its entry a call is that of the native API off the heap. */
    private static final String C_ON_WEFT = "Weft C";

    private static final Set<String> KINDS_OF_C = Set.of("pingpong", "stream", "allreduce", "barrier");

    record Stack(String name, boolean isWeft, Function<Row.Setup, List<String>> command) {
        boolean isCOnWeft() {
            return name.equals(C_ON_WEFT);
        }
    }

    private final Path peers;

    /** Only the rows that have this in their title are measured. */
    private final Pattern wanted;

    private final List<Stack> stacks = List.of(
            new Stack("Open MPI", false, setup -> openMpi(setup, false)),
            new Stack(
                    "Weft",
                    true,
                    setup -> weft(
                            setup,
                            setup == Row.Setup.SHMEM ? "ShmemApi" : setup == Row.Setup.START ? "Idle" : "NativeApi",
                            false)),
            new Stack("Open MPI on UCX", false, setup -> openMpi(setup, true)),
            new Stack("Weft off-heap", true, setup -> variant(setup, "NativeApi", true)),
            new Stack("Weft `mpi.*`", true, setup -> variant(setup, "OmpiApi", false)),
            new Stack("MPICH", false, this::mpich),
            new Stack("Weft `mpi.*` off-heap", true, setup -> variant(setup, "OmpiApi", true)),
            new Stack(C_ON_WEFT, true, Compare::cOnWeft));
    private final List<Results.Batch> batches = new ArrayList<>();

    private Compare(Path peers, Pattern wanted) {
        this.peers = peers;
        this.wanted = wanted;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Compare compare = new Compare(Path.of(args[0]), Pattern.compile(args.length > 2 ? args[2] : ""));
        int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 7;
        for (int round = 1; round <= rounds; round++) {
            System.err.println("round " + round + " of " + rounds);
            for (Row.Setup setup : Row.Setup.values()) {
                for (Stack stack : compare.stacks) {
                    compare.measure(setup, stack);
                }
            }
        }
        new Results(compare.stacks, compare.batches).print(Path.of("target/ping-pong.svg"));
    }

    private void measure(Row.Setup setup, Stack stack) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(stack.command.apply(setup));
        List<Row> rows = Row.all().stream()
                .filter(row ->
                        row.setup() == setup && wanted.matcher(row.title()).find())
                .filter(row -> row.bytes() > 0 || !stack.name.endsWith("off-heap"))
                .filter(row -> setup == Row.Setup.SHMEM || KINDS_OF_C.contains(row.kind()) || !stack.isCOnWeft())
                .toList();
        if (command.isEmpty() || rows.isEmpty()) {
            return;
        }
        if (setup == Row.Setup.START) {
            for (int i = 0; i < STARTS; i++) {
                long start = System.nanoTime();
                run(command);
                batches.add(new Results.Batch(rows.getFirst(), stack, (System.nanoTime() - start) / 1e3, 0, 0));
            }
            return;
        }
        command.add(Files.write(Path.of("target/cache-line"), new byte[4096]).toString());
        rows.forEach(row -> command.add(row.argument()));
        for (String line : run(command)) {
            String[] words = line.split(" ", -1);
            rows.stream()
                    .filter(row -> row.argument().equals(words[0]))
                    .forEach(row -> batches.add(new Results.Batch(
                            row,
                            stack,
                            Double.parseDouble(words[1]),
                            Double.parseDouble(words[2]),
                            Double.parseDouble(words[3]))));
        }
    }

    private static String ranks(Row.Setup setup) {
        return Integer.toString(setup == Row.Setup.CROWDED ? Row.CROWD : setup == Row.Setup.START ? 4 : 2);
    }

    private static List<String> variant(Row.Setup setup, String main, boolean offHeap) {
        return setup == Row.Setup.SHMEM || setup == Row.Setup.START ? List.of() : weft(setup, main, offHeap);
    }

    private static List<String> weft(Row.Setup setup, String main, boolean offHeap) {
        String transports = switch (setup) {
            case TCP -> "UCX_TLS=tcp";
            case START -> "UCX_TLS=all";
            default -> "UCX_TLS=sm";
        };
        return List.of(
                "../bin/mpirun",
                "-np",
                ranks(setup),
                "-x",
                transports,
                "-J=-DoffHeap=" + offHeap,
                "-cp",
                "target/classes",
                main);
    }

    private static List<String> cOnWeft(Row.Setup setup) {
        String program = setup == Row.Setup.SHMEM ? "target/weft-shmem" : "target/weft";
        return setup == Row.Setup.SHARED_MEMORY || setup == Row.Setup.SHMEM
                ? List.of("../bin/mpirun", "-np", "2", "-x", "UCX_TLS=sm", program)
                : List.of();
    }

    /** UCX spins, and so has no time worth comparing with more ranks than cores. OpenSHMEM runs only on UCX. */
    private List<String> openMpi(Row.Setup setup, boolean onUcx) {
        String options = switch (setup) {
            case SHARED_MEMORY -> onUcx ? "-x UCX_TLS=sm,self" : "--mca btl self,sm";
            case TCP ->
                onUcx ? "-x UCX_TLS=tcp,self -x UCX_NET_DEVICES=lo" : "--mca btl self,tcp --mca btl_tcp_if_include lo";
            case CROWDED -> onUcx ? "" : "--mca btl self,sm --oversubscribe --mca mpi_yield_when_idle 1";
            case SHMEM -> onUcx ? "-x UCX_TLS=sm,self" : "";
            case START -> "";
        };
        String layer = onUcx ? "--mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any" : "--mca pml ob1";
        return options.isEmpty() ? List.of() : peer("openmpi", setup, "--allow-run-as-root " + layer + " " + options);
    }

    /** MPICH spins too. */
    private List<String> mpich(Row.Setup setup) {
        return switch (setup) {
            case SHARED_MEMORY -> peer("mpich", setup, "-bind-to core -genv UCX_TLS sm,self");
            case TCP ->
                peer(
                        "mpich",
                        setup,
                        "-bind-to core -genv UCX_TLS tcp,self -genv UCX_NET_DEVICES lo -genv MPIR_CVAR_NOLOCAL 1");
            case START -> peer("mpich", setup, "-genv UCX_TLS sm,self");
            case CROWDED, SHMEM -> List.of();
        };
    }

    private List<String> peer(String name, Row.Setup setup, String options) {
        List<String> command =
                new ArrayList<>(List.of(peers.resolve(name + "/bin/mpiexec").toString(), "-n", ranks(setup)));
        command.addAll(List.of(options.split(" ", -1)));
        command.add("target/" + (setup == Row.Setup.SHMEM ? "shmem" : name));
        return command;
    }

    static List<String> run(List<String> command) throws IOException, InterruptedException {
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
