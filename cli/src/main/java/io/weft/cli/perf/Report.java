package io.weft.cli.perf;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** The figures of a test. The samples are nanoseconds per iteration. */
public record Report(TestParameters parameters, String transport, Histogram samples, long nanos) {
    private static final double NANOS_PER_MICROSECOND = 1e3;
    private static final double NANOS_PER_SECOND = 1e9;
    private static final double MEBIBYTE = 1 << 20;

    public String csv() {
        Map<String, String> figures = figures();
        return String.join(",", figures.keySet()) + "\n" + String.join(",", figures.values()) + "\n";
    }

    public String table() {
        StringBuilder table = new StringBuilder();
        figures().forEach((name, value) -> table.append("%-16s %s%n".formatted(name, value)));
        return table.toString();
    }

    private Map<String, String> figures() {
        int operations = parameters.kind().pattern == TestKind.TrafficPattern.PING_PONG ? 2 : 1;
        double scale = NANOS_PER_MICROSECOND * operations;
        double perSecond = samples.getTotalCount() * NANOS_PER_SECOND * operations / nanos;
        Map<String, String> figures = new LinkedHashMap<>();
        figures.put("test", parameters.kind().toString());
        figures.put("transport", transport);
        figures.put("bytes", Integer.toString(parameters.size()));
        figures.put("iterations", Long.toString(samples.getTotalCount()));
        figures.put("mean_us", number(nanos / scale / samples.getTotalCount()));
        figures.put("p50_us", number(samples.getValueAtPercentile(50) / scale));
        figures.put("p99_us", number(samples.getValueAtPercentile(99) / scale));
        figures.put("p99.9_us", number(samples.getValueAtPercentile(99.9) / scale));
        figures.put("max_us", number(samples.getMaxValue() / scale));
        figures.put("MiB_per_s", number(perSecond * parameters.size() / MEBIBYTE));
        figures.put("messages_per_s", Long.toString(Math.round(perSecond)));
        return figures;
    }

    private static String number(double value) {
        return String.format(Locale.ROOT, "%.3f", value);
    }
}
