import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Runs {@code weft perf} and {@code ucx_perftest} in turn on shared memory, and compares the median latencies that they
 * print.
 *
 * <p>A virtual machine's cores share a cache in some runs and not in others, which changes the time threefold. So the
 * runs are split into near and far, at 2.5 times the shortest time of all. One tool may have no near run of a test.
 */
final class Perftest {
    private static final List<String> TESTS = List.of("tag_lat", "ucp_am_lat", "ucp_put_lat");
    private static final String PORT = "13337";
    private static final int TIME_LIMIT_SECONDS = 60;
    private static final double FAR_FACTOR = 2.5;
    private static final double GOAL = 1.0;

    /** The column is where the tool's CSV has the median. */
    private record Tool(List<String> server, List<String> client, int column) {}

    private Perftest() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        String program = Path.of(args[0], "openmpi/bin/ucx_perftest").toString();
        Tool ucx = new Tool(List.of("stdbuf", "-oL", program, "-c", "0"), List.of(program, "-c", "1"), 1);
        Tool weft = new Tool(List.of("../bin/weft", "perf"), List.of("../bin/weft", "perf"), 5);
        int rounds = args.length > 1 ? Integer.parseInt(args[1]) : 21;
        System.out.println("| | cores | runs | ucx_perftest | weft perf | ratio | goal |\n" + "|---".repeat(7) + "|");
        double[][] theirs = new double[TESTS.size()][rounds];
        double[][] ours = new double[TESTS.size()][rounds];
        double shortest = Double.MAX_VALUE;
        for (int round = 0; round < rounds; round++) {
            for (int test = 0; test < TESTS.size(); test++) {
                theirs[test][round] = measure(ucx, TESTS.get(test));
                ours[test][round] = measure(weft, TESTS.get(test));
                shortest = Math.min(shortest, Math.min(theirs[test][round], ours[test][round]));
            }
        }
        double limit = FAR_FACTOR * shortest;
        for (int test = 0; test < TESTS.size(); test++) {
            print(TESTS.get(test), "near", select(theirs[test], limit, true), select(ours[test], limit, true));
            print(TESTS.get(test), "far", select(theirs[test], limit, false), select(ours[test], limit, false));
        }
    }

    private static double measure(Tool tool, String test) throws IOException, InterruptedException {
        Process server = start(tool.server);
        // Each prints a line when it listens.
        server.inputReader().readLine();
        Process client = start(tool.client, "127.0.0.1", "-t", test, "-s", "8", "-n", "1000000", "-f", "-v");
        List<String> lines = client.inputReader().lines().toList();
        server.inputReader().transferTo(Writer.nullWriter());
        if (client.waitFor() != 0 || server.waitFor() != 0) {
            throw new IOException(tool.client + " failed: " + lines);
        }
        return Double.parseDouble(lines.getLast().split(",", -1)[tool.column]);
    }

    private static Process start(List<String> program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of("timeout", Integer.toString(TIME_LIMIT_SECONDS)));
        command.addAll(program);
        command.addAll(List.of("-p", PORT));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("UCX_TLS", "sm,self");
        return builder.start();
    }

    private static double[] select(double[] times, double limit, boolean near) {
        return Arrays.stream(times)
                .filter(time -> (time <= limit) == near)
                .sorted()
                .toArray();
    }

    private static void print(String test, String cores, double[] theirs, double[] ours) {
        if (theirs.length > 0 && ours.length > 0) {
            double ratio = ours[ours.length / 2] / theirs[theirs.length / 2];
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %s | %d, %d | %.3f | %.3f | %.2f%s | %s |%n",
                    test,
                    cores,
                    theirs.length,
                    ours.length,
                    theirs[theirs.length / 2],
                    ours[ours.length / 2],
                    ratio,
                    ratio > GOAL ? " (missed)" : "",
                    GOAL);
        }
    }
}
