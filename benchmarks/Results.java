import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/**
 * The batches of all rounds, and their tables.
 *
 * <p>A virtual machine's cores may share a cache at one moment and not at the next, which changes every time several
 * times over. So batches are compared only with those that had the cores as near to each other, or as far.
 */
final class Results {
    /** The cores count as far when a cache line takes this many times its best time. */
    private static final double FAR_FACTOR = 2.5;

    private static final int FEWEST_BATCHES = 10;

    /** One measurement, and the most that Weft's time may be of the best peer's. */
    record Row(String title, Compare.Setup setup, String argument, double goal) {}

    /** Microseconds per operation, and per cache line just before and just after. The last two are 0 if unknown. */
    record Batch(Row row, Compare.Stack stack, double time, double lineBefore, double lineAfter) {}

    private final List<Batch> batches = new ArrayList<>();

    void add(Batch batch) {
        batches.add(batch);
    }

    void print() {
        double limit = FAR_FACTOR
                * batches.stream()
                        .mapToDouble(Batch::lineBefore)
                        .filter(line -> line > 0)
                        .min()
                        .orElse(0);
        printTable("Cores near", batch -> Math.max(batch.lineBefore, batch.lineAfter) <= limit);
        printTable("Cores far", batch -> Math.min(batch.lineBefore, batch.lineAfter) > limit);
    }

    private void printTable(String title, Predicate<Batch> belongs) {
        List<Batch> chosen = batches.stream().filter(belongs).toList();
        OptionalDouble line =
                median(chosen.stream().mapToDouble(Batch::lineBefore).filter(time -> time > 0));
        if (line.isEmpty()) {
            return;
        }
        List<Compare.Stack> columns = batches.stream()
                .map(Batch::stack)
                .distinct()
                .sorted(Comparator.comparing(Compare.Stack::isWeft))
                .toList();
        System.out.printf(
                Locale.ROOT,
                "%s: a cache line takes %.3f us one way. Microseconds, medians; %d of %d batches.%n%n",
                title,
                line.getAsDouble(),
                chosen.size(),
                batches.size());
        System.out.println("| | " + columns.stream().map(Compare.Stack::name).collect(Collectors.joining(" | "))
                + columns.stream()
                        .filter(Compare.Stack::isWeft)
                        .map(stack -> " | " + stack.name().replace("Weft", "ratio"))
                        .collect(Collectors.joining())
                + " | goal |");
        System.out.println("|---"
                        .repeat(columns.size()
                                + 2
                                + (int) columns.stream()
                                        .filter(Compare.Stack::isWeft)
                                        .count())
                + "|");
        batches.stream().map(Batch::row).distinct().forEach(row -> printRow(row, columns, chosen));
        System.out.println();
    }

    private static void printRow(Row row, List<Compare.Stack> columns, List<Batch> chosen) {
        StringJoiner line = new StringJoiner(" | ", "| ", " |").add(row.title);
        StringJoiner ratios = new StringJoiner(" | ");
        double best = Double.POSITIVE_INFINITY;
        for (Compare.Stack stack : columns) {
            OptionalDouble time = median(chosen.stream()
                    .filter(batch -> batch.row.equals(row) && batch.stack.equals(stack))
                    .mapToDouble(Batch::time));
            line.add(time.isEmpty() ? "-" : String.format(Locale.ROOT, "%.3g", time.getAsDouble()));
            if (stack.isWeft()) {
                ratios.add(time.isEmpty() || Double.isInfinite(best) ? "-" : verdict(time.getAsDouble() / best, row));
            } else {
                best = Math.min(best, time.orElse(best));
            }
        }
        System.out.println(line.add(ratios.toString()).add(Double.toString(row.goal)));
    }

    private static String verdict(double ratio, Row row) {
        return String.format(Locale.ROOT, "%.2f%s", ratio, ratio > row.goal ? " (missed)" : "");
    }

    private static OptionalDouble median(DoubleStream samples) {
        double[] sorted = samples.sorted().toArray();
        return sorted.length < FEWEST_BATCHES ? OptionalDouble.empty() : OptionalDouble.of(sorted[sorted.length / 2]);
    }
}
