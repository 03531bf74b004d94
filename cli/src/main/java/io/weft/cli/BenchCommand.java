package io.weft.cli;

import io.weft.cli.bench.Benchmark;
import io.weft.cli.bench.Plot;
import io.weft.cli.bench.Sample;
import io.weft.cli.bench.Sweep;
import io.weft.cli.program.LaunchException;
import io.weft.internal.bootstrap.launcher.LaunchEnvironment;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code weft bench}. */
@Command(
        name = "bench",
        description =
                "Runs the benchmarks of IMB-MPI1. It is an MPI program, which starts its own job if no launcher has.",
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  weft bench PingPong Allreduce --plot times.svg",
            "  weft run --hostfile hosts weft bench -npmin 16 -msglog 3:20 Alltoall"
        })
final class BenchCommand implements Callable<Integer> {
    private static final int LARGEST_POWER = 30;
    private static final long DEFAULT_MEBIBYTES = 40;

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Parameters(
            paramLabel = "BENCHMARK",
            description = "PingPong, PingPing, Sendrecv, Exchange, or a collective such as Bcast. The default is all.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = {"-np", "-n"},
            paramLabel = "N",
            description = "The ranks of the job that it starts itself. The default is 2.")
    private int ranks = 2;

    @Option(
            names = "-npmin",
            paramLabel = "P",
            description = "Runs on P ranks, twice as many, and so on up to all. The default is 2.")
    private int fewestRanks = 2;

    @Option(
            names = "-msglog",
            paramLabel = "[MIN:]MAX",
            description = "The sizes are 0 and these powers of two. The default is 0:22.")
    private String powers = "0:22";

    @Option(
            names = "-iter",
            paramLabel = "N[,MIB]",
            description = "Repeats each size N times, or until it has moved so many mebibytes. The default is 1000,40.")
    private String iterations = "1000";

    @Option(names = "--csv", paramLabel = "FILE", description = "Rank 0 also writes the figures there.")
    private @Nullable Path csv;

    @Option(names = "--plot", paramLabel = "FILE.svg", description = "Rank 0 also draws time against size.")
    private @Nullable Path plot;

    @Override
    public Integer call() {
        List<Benchmark> benchmarks = names.isEmpty()
                ? List.of(Benchmark.values())
                : names.stream().map(Benchmark::named).toList();
        List<Integer> sizes = sizes();
        require(
                iterations.matches("[1-9]\\d{0,8}(,[1-9]\\d{0,8})?"),
                "-iter takes N or N,MIB from 1 up, not " + iterations);
        require(fewestRanks >= 1, "-npmin must be at least 1");
        String[] limits = (iterations + "," + DEFAULT_MEBIBYTES).split(",", -1);
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            if (world.size() > 1) {
                save(world, List.of());
                Sweep sweep = new Sweep(
                        world, fewestRanks, sizes, Integer.parseInt(limits[0]), Long.parseLong(limits[1]) << 20);
                List<Sample> samples = new ArrayList<>();
                for (Benchmark benchmark : benchmarks) {
                    samples.addAll(sweep.run(benchmark));
                    save(world, samples);
                }
                return 0;
            }
        }
        require(ranks > 1 && System.getenv(LaunchEnvironment.ID) == null, "the benchmarks need at least 2 ranks");
        List<String> words = new ArrayList<>(List.of(
                "run",
                "-np",
                Integer.toString(ranks),
                "-cp",
                System.getProperty("java.class.path"),
                Weft.class.getName()));
        words.addAll(spec.commandLine().getParseResult().originalArgs());
        return Weft.execute(words.toArray(String[]::new));
    }

    private List<Integer> sizes() {
        String refusal = "-msglog takes MAX or MIN:MAX from 0 to " + LARGEST_POWER + ", not " + powers;
        require(powers.matches("(\\d\\d?:)?\\d\\d?"), refusal);
        int[] range = Arrays.stream((powers.contains(":") ? powers : "0:" + powers).split(":", -1))
                .mapToInt(Integer::parseInt)
                .toArray();
        require(range[0] <= range[1] && range[1] <= LARGEST_POWER, refusal);
        return IntStream.concat(
                        IntStream.of(0),
                        IntStream.rangeClosed(range[0], range[1]).map(power -> 1 << power))
                .boxed()
                .toList();
    }

    /** It is called before the first benchmark and after each, so that a bad name shows at once and a job that is ended loses little. */
    private void save(Communicator world, List<Sample> samples) {
        try {
            if (world.rank() == 0 && csv != null) {
                Files.write(
                        csv,
                        Stream.concat(
                                        Stream.of(Sample.CSV_HEAD),
                                        samples.stream().map(Sample::toCsv))
                                .toList());
            }
            if (world.rank() == 0 && plot != null) {
                Plot picture = new Plot();
                samples.forEach(sample -> picture.add(
                        sample.benchmark().toString(), sample.ranks() + " ranks", sample.bytes(), sample.most()));
                picture.write(plot);
            }
        } catch (IOException e) {
            System.err.println("weft: cannot write the results: " + e);
            world.abort(1);
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw LaunchException.usage(otherwise);
        }
    }
}
