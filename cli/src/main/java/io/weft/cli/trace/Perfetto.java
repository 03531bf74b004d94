package io.weft.cli.trace;

import com.google.gson.Gson;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.Writer;
import java.util.Map;
import java.util.TreeMap;

/** Writes a trace in the Trace Event Format, which Perfetto reads. A rank is a process, and a message is a flow. */
final class Perfetto {
    private static final double NANOS_PER_MICROSECOND = 1000;

    private final Gson gson = new Gson();
    private final Trace trace;
    private final JsonWriter json;

    private Perfetto(Trace trace, JsonWriter json) {
        this.trace = trace;
        this.json = json;
    }

    static void write(Trace trace, Writer out) throws IOException {
        JsonWriter json = new JsonWriter(out);
        json.beginObject()
                .name("displayTimeUnit")
                .value("ns")
                .name("traceEvents")
                .beginArray();
        Perfetto events = new Perfetto(trace, json);
        for (int track = 0; track < trace.tracks().size(); track++) {
            events.addTrack(track);
        }
        for (int arrow = 0; arrow < trace.arrows().size(); arrow++) {
            events.addArrow(arrow);
        }
        json.endArray().endObject().flush();
    }

    private void addTrack(int number) {
        Trace.Track track = trace.tracks().get(number);
        add(
                "M",
                "process_name",
                number,
                0,
                Map.of("args", Map.of("name", trace.ranks().get(track.rank()))));
        add("M", "thread_name", number, 0, Map.of("args", Map.of("name", track.thread())));
        for (Trace.Call call : track.calls()) {
            Trace.Site site = trace.sites().get(call.site());
            add(
                    "X",
                    site.call(),
                    number,
                    call.start(),
                    Map.of("dur", call.duration() / NANOS_PER_MICROSECOND, "args", Map.of("line", site.line())));
        }
    }

    private void addArrow(int number) {
        Trace.Arrow arrow = trace.arrows().get(number);
        Trace.Label label = trace.labels().get(arrow.label());
        String name = "tag " + label.tag() + " on " + label.communicator();
        add("s", name, arrow.from(), arrow.sent(), Map.of("id", number, "args", Map.of("bytes", arrow.bytes())));
        add("f", name, arrow.to(), arrow.received(), Map.of("id", number, "bp", "e"));
    }

    /** The number 0 has a meaning of its own for processes and threads. */
    private void add(String phase, String name, int track, long time, Map<String, Object> more) {
        Map<String, Object> event = new TreeMap<>(more);
        event.putAll(Map.of(
                "ph",
                phase,
                "name",
                name,
                "cat",
                "weft",
                "pid",
                trace.tracks().get(track).rank() + 1,
                "tid",
                track + 1,
                "ts",
                time / NANOS_PER_MICROSECOND));
        gson.toJson(event, Map.class, json);
    }
}
