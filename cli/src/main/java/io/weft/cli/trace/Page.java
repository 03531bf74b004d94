package io.weft.cli.trace;

import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Writes a trace as one page that needs no other file. Its events are columns of numbers, with each time given by the one before. */
final class Page {
    private Page() {}

    static void write(Trace trace, Writer out) throws IOException {
        String[] around =
                resource("page.html").replace("/*SCRIPT*/", resource("page.js")).split("/\\*DATA\\*/", 2);
        out.write(around[0]);
        // Gson escapes the characters of HTML, so no name can end the element.
        new Gson().toJson(data(trace), out);
        out.write(around[1]);
    }

    private static Map<String, Object> data(Trace trace) {
        List<Trace.Arrow> arrows = trace.arrows();
        return Map.of(
                "ranks", trace.ranks(),
                "sites",
                        trace.sites().stream()
                                .map(site -> Map.of("call", site.call(), "line", site.line()))
                                .toList(),
                "labels",
                        trace.labels().stream()
                                .map(label -> Map.of("communicator", label.communicator(), "tag", label.tag()))
                                .toList(),
                "traffic",
                        trace.traffic().entrySet().stream()
                                .map(route -> List.of(
                                        route.getKey().from(), route.getKey().to(), route.getValue()))
                                .toList(),
                "tracks",
                        trace.tracks().stream()
                                .map(track -> Map.of(
                                        "rank", track.rank(),
                                        "thread", track.thread(),
                                        "start", steps(column(track.calls(), Trace.Call::start)),
                                        "duration", column(track.calls(), Trace.Call::duration),
                                        "site", column(track.calls(), Trace.Call::site)))
                                .toList(),
                "arrows",
                        Map.of(
                                "from", column(arrows, Trace.Arrow::from),
                                "to", column(arrows, Trace.Arrow::to),
                                "start", steps(column(arrows, Trace.Arrow::sent)),
                                "duration", column(arrows, arrow -> arrow.received() - arrow.sent()),
                                "bytes", column(arrows, Trace.Arrow::bytes),
                                "label", column(arrows, Trace.Arrow::label)));
    }

    private static <T> long[] column(List<T> rows, ToLongFunction<T> field) {
        return rows.stream().mapToLong(field).toArray();
    }

    private static long[] steps(long[] times) {
        return IntStream.range(0, times.length)
                .mapToLong(index -> times[index] - (index == 0 ? 0 : times[index - 1]))
                .toArray();
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(Page.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
