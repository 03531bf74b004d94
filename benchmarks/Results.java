import io.weft.cli.bench.Plot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/**
 * The batches of all rounds, with their tables and their plot. A figure that is not known is NaN.
 *
 * <p>A virtual machine's cores may share a cache at one moment and not at the next, which changes every time several
 * times over. So batches are compared only with those that had the cores as near to each other, or as far.
 */
final class Results {
    /** The cores count as far when a cache line takes this many times its first percentile. The least time may be a stray one. */
    private static final double FAR_FACTOR = 2.5;

    private static final int FEWEST_BATCHES = 7;

    /** Microseconds per operation, and per cache line just before and just after. The last two are 0 if unknown. */
    record Batch(Row row, Compare.Stack stack, double time, double lineBefore, double lineAfter) {}

    private final List<Compare.Stack> peers;
    private final List<Compare.Stack> wefts;
    private final List<Batch> batches;

    Results(List<Compare.Stack> stacks, List<Batch> batches) {
        this.peers = stacks.stream().filter(stack -> !stack.isWeft()).toList();
        this.wefts = stacks.stream().filter(Compare.Stack::isWeft).toList();
        this.batches = batches;
    }

    void print(Path plotFile) throws IOException {
        double[] lines = batches.stream()
                .mapToDouble(Batch::lineBefore)
                .filter(line -> line > 0)
                .sorted()
                .toArray();
        double limit = lines.length == 0 ? 0 : FAR_FACTOR * lines[lines.length / 100];
        Plot plot = new Plot();
        only(batch -> batch.lineBefore > 0 && Math.max(batch.lineBefore, batch.lineAfter) <= limit)
                .printTable("Cores near", plot);
        only(batch -> Math.min(batch.lineBefore, batch.lineAfter) > limit).printTable("Cores far", plot);
        only(batch -> batch.lineBefore == 0).printTable("Cores at any distance", plot);
        plot.write(plotFile);
    }

    private Results only(Predicate<Batch> belongs) {
        List<Compare.Stack> stacks = new ArrayList<>(peers);
        stacks.addAll(wefts);
        return new Results(stacks, batches.stream().filter(belongs).toList());
    }

    private void printTable(String title, Plot plot) {
        if (batches.isEmpty()) {
            return;
        }
        double line = median(batches.stream().mapToDouble(Batch::lineBefore));
        System.out.printf(
                Locale.ROOT,
                "%s, %,d batches%s%n%n",
                title,
                batches.size(),
                line > 0 ? ": a cache line takes " + figure(line) + " one way." : ".");
        List<String> head = new ArrayList<>(List.of(""));
        peers.forEach(stack -> head.add(stack.name()));
        head.add(wefts.getFirst().name());
        wefts.forEach(stack -> head.add(stack.name().replace("Weft", "ratio")));
        head.add("goal");
        printLine(head);
        System.out.println("|---".repeat(head.size()) + "|");
        List<Row> rows = Row.all().stream()
                .filter(row -> batches.stream().anyMatch(batch -> batch.row.equals(row)))
                .toList();
        for (Row row : rows) {
            printRow(row.title(), stack -> time(row, stack), stack -> ratio(row, stack), row.goal(), row.goalOfC());
            if (row.setup() == Row.Setup.SHARED_MEMORY && row.kind().equals("pingpong")) {
                addTo(plot, "Ping-pong, " + title.toLowerCase(Locale.ROOT), row, line);
            }
        }
        for (String kind : Row.SWEPT) {
            List<Row> sizes =
                    rows.stream().filter(row -> row.kind().equals(kind)).toList();
            if (!sizes.isEmpty()) {
                printRow(
                        kind + ", geometric mean",
                        _ -> Double.NaN,
                        stack -> Math.exp(sizes.stream()
                                .mapToDouble(row -> Math.log(ratio(row, stack)))
                                .average()
                                .orElseThrow()),
                        Row.GOAL_OF_MEAN,
                        Row.NO_GOAL);
            }
        }
        System.out.println();
    }

    private void addTo(Plot plot, String panel, Row row, double line) {
        for (List<Compare.Stack> stacks : List.of(wefts, peers)) {
            stacks.forEach(stack -> plot.add(panel, stack.name().replace("`", ""), row.bytes(), time(row, stack)));
        }
        plot.add(panel, "one cache line", row.bytes(), line);
    }

    private void printRow(
            String title,
            ToDoubleFunction<Compare.Stack> time,
            ToDoubleFunction<Compare.Stack> ratio,
            double goal,
            double goalOfC) {
        List<String> cells = new ArrayList<>(List.of(title));
        peers.forEach(stack -> cells.add(figure(time.applyAsDouble(stack))));
        cells.add(figure(time.applyAsDouble(wefts.getFirst())));
        for (Compare.Stack stack : wefts) {
            double value = ratio.applyAsDouble(stack);
            boolean misses = value > (stack.isCOnWeft() ? goalOfC : goal);
            cells.add(
                    Double.isNaN(value)
                            ? "-"
                            : String.format(Locale.ROOT, misses ? "**%.2f**" : value < 0.01 ? "%.3f" : "%.2f", value));
        }
        cells.add(goal == Row.NO_GOAL ? "-" : Double.toString(goal));
        printLine(cells);
    }

    private static void printLine(List<String> cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }

    private static String figure(double value) {
        return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, value >= 999.5 ? "%,.0f" : "%.3g", value);
    }

    private double ratio(Row row, Compare.Stack weft) {
        return time(row, weft)
                / peers.stream()
                        .mapToDouble(peer -> time(row, peer))
                        .filter(time -> time > 0)
                        .min()
                        .orElse(Double.NaN);
    }

    private double time(Row row, Compare.Stack stack) {
        return median(batches.stream()
                .filter(batch -> batch.row.equals(row) && batch.stack.equals(stack))
                .mapToDouble(Batch::time));
    }

    private static double median(DoubleStream samples) {
        double[] sorted = samples.sorted().toArray();
        return sorted.length < FEWEST_BATCHES ? Double.NaN : sorted[sorted.length / 2];
    }
}
