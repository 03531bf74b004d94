package io.weft.cli.bench;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.SequencedMap;
import java.util.function.BiConsumer;

/** The ranks' times for one repetition, in microseconds. A ping-pong's is that of one way. */
public record Sample(
        Benchmark benchmark, int ranks, int bytes, int repetitions, double least, double most, double mean) {
    public static final String CSV_HEAD =
            "benchmark,processes,bytes,repetitions,t_min_usec,t_max_usec,t_avg_usec,mbytes_per_sec";

    public String toCsv() {
        return String.format(
                Locale.ROOT,
                "%s,%d,%d,%d,%.3f,%.3f,%.3f,%s",
                benchmark,
                ranks,
                bytes,
                repetitions,
                least,
                most,
                mean,
                benchmark.messages == 0 ? "" : String.format(Locale.ROOT, "%.2f", throughput()));
    }

    private double throughput() {
        return (double) benchmark.messages * bytes / most;
    }

    /** Returns the cells of IMB's table by their headings. */
    SequencedMap<String, String> cells() {
        SequencedMap<String, String> cells = new LinkedHashMap<>();
        BiConsumer<String, Double> figure =
                (heading, value) -> cells.put(heading, String.format(Locale.ROOT, "%.2f", value));
        if (benchmark != Benchmark.BARRIER) {
            cells.put("#bytes", Integer.toString(bytes));
        }
        cells.put("#repetitions", Integer.toString(repetitions));
        if (benchmark.isForPair()) {
            figure.accept("t[usec]", most);
        } else {
            figure.accept("t_min[usec]", least);
            figure.accept("t_max[usec]", most);
            figure.accept("t_avg[usec]", mean);
        }
        if (benchmark.messages > 0) {
            figure.accept("Mbytes/sec", throughput());
        }
        return cells;
    }
}
