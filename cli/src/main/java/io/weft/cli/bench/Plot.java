package io.weft.cli.bench;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;

/** Time against size on logarithmic axes, as SVG, which needs no fonts or graphics library on a cluster's node. */
public final class Plot {
    private static final int WIDTH = 470;
    private static final int HEIGHT = 330;
    private static final int LEFT = 60;
    private static final int RIGHT = 440;
    private static final int TOP = 34;
    private static final int BOTTOM = 284;
    private static final int COLUMNS = 2;
    private static final int LEGEND_LINE = 15;
    private static final int MOST_TICKS = 6;
    private static final List<String> COLORS =
            List.of("#1f5fb0", "#5aa9e6", "#1b8a5a", "#7cc47f", "#c4453c", "#e08a1e", "#8261b3", "#7d8590");

    private final Map<String, Map<String, List<Point>>> panels = new LinkedHashMap<>();
    private final StringBuilder svg = new StringBuilder();

    /** The logarithms of the bytes, to base 2, and of the microseconds, to base 10. */
    private record Point(double x, double y) {}

    private record Axis(double low, double high, int from, int to) {
        static Axis over(DoubleStream values, int from, int to) {
            DoubleSummaryStatistics range = values.summaryStatistics();
            return new Axis(
                    Math.floor(range.getMin()),
                    Math.max(Math.ceil(range.getMax()), Math.floor(range.getMin()) + 1),
                    from,
                    to);
        }

        double place(double value) {
            return from + (value - low) / (high - low) * (to - from);
        }
    }

    /** A point that has no logarithm is left out. Names are plain words, and are not escaped. */
    public void add(String panel, String series, long bytes, double microseconds) {
        if (bytes > 0 && microseconds > 0) {
            panels.computeIfAbsent(panel, _ -> new LinkedHashMap<>())
                    .computeIfAbsent(series, _ -> new ArrayList<>())
                    .add(new Point(Math.log((double) bytes) / Math.log(2), Math.log10(microseconds)));
        }
    }

    public void write(Path file) throws IOException {
        List<String> names = panels.values().stream()
                .flatMap(panel -> panel.keySet().stream())
                .distinct()
                .toList();
        svg.setLength(0);
        line(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='11'>",
                WIDTH * Math.clamp(panels.size(), 1, COLUMNS), HEIGHT * Math.ceilDiv(panels.size(), COLUMNS));
        line("<rect width='100%%' height='100%%' fill='white'/>");
        int number = 0;
        for (Map.Entry<String, Map<String, List<Point>>> panel : panels.entrySet()) {
            line("<g transform='translate(%d %d)'>", number % COLUMNS * WIDTH, number / COLUMNS * HEIGHT);
            line("<text x='%d' y='20' font-size='14'>%s</text>", LEFT, panel.getKey());
            draw(panel.getValue(), names);
            line("</g>");
            number++;
        }
        line("</svg>");
        Files.writeString(file, svg);
    }

    private void draw(Map<String, List<Point>> series, List<String> names) {
        List<Point> all = series.values().stream().flatMap(List::stream).toList();
        Axis across = Axis.over(all.stream().mapToDouble(Point::x), LEFT, RIGHT);
        Axis up = Axis.over(all.stream().mapToDouble(Point::y), BOTTOM, TOP);
        drawGrid(across, up);
        int legend = TOP;
        for (Map.Entry<String, List<Point>> each : series.entrySet()) {
            String color = COLORS.get(names.indexOf(each.getKey()) % COLORS.size());
            List<String> places = each.getValue().stream()
                    .map(point -> String.format(Locale.ROOT, "%.1f,%.1f", across.place(point.x), up.place(point.y)))
                    .toList();
            line("<polyline fill='none' stroke='%s' stroke-width='1.5' points='%s'/>", color, String.join(" ", places));
            places.forEach(place -> line("<circle r='2' fill='%s' transform='translate(%s)'/>", color, place));
            legend += LEGEND_LINE;
            line("<text x='%d' y='%d' fill='%s'>%s</text>", LEFT + LEGEND_LINE, legend, color, each.getKey());
        }
    }

    private void drawGrid(Axis across, Axis up) {
        for (int power = (int) across.low;
                power <= across.high;
                power += (int) Math.ceil((across.high - across.low) / MOST_TICKS)) {
            line(
                    "<path d='M%.1f %dV%d' stroke='#e3e6ea'/><text x='%1$.1f' y='%d' text-anchor='middle'>%d %s</text>",
                    across.place(power),
                    TOP,
                    BOTTOM,
                    BOTTOM + LEGEND_LINE,
                    1 << (power % 10),
                    List.of("B", "KiB", "MiB", "GiB").get(power / 10));
        }
        for (int power = (int) up.low; power <= up.high; power++) {
            line(
                    "<path d='M%d %.1fH%d' stroke='#e3e6ea'/><text x='%d' y='%2$.1f' text-anchor='end'>%s µs</text>",
                    LEFT,
                    up.place(power),
                    RIGHT,
                    LEFT - 4,
                    BigDecimal.ONE.scaleByPowerOfTen(power).toPlainString());
        }
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void line(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
