package io.weft.cli.trace;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.weft.cli.program.LaunchException;
import io.weft.cli.trace.Trace.Label;
import io.weft.cli.trace.Trace.Route;
import io.weft.cli.trace.Trace.Site;
import io.weft.internal.monitor.client.CallSite;
import io.weft.internal.trace.Tracer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;
import org.jspecify.annotations.Nullable;

/** Reads flight recordings, and pairs the sends in them with their receives. */
final class Recordings {
    private static final Set<String> EVENTS = Set.of(Tracer.CALL, Tracer.SEND, Tracer.RECEIVE, Tracer.TRAFFIC);
    private static final int CLOCK_PASSES = 8;
    private static final long LONGEST_LAG_NANOS = 100_000;
    private static final Comparator<Trace.Call> BY_START = Comparator.comparingLong(Trace.Call::start);

    private final Map<RankThread, ThreadCalls> threads = new HashMap<>();
    private final Map<Site, Integer> sites = new LinkedHashMap<>();
    private final IdentityHashMap<RecordedStackTrace, Integer> sitesOfStacks = new IdentityHashMap<>();
    private final Map<Label, Integer> labels = new LinkedHashMap<>();
    private final Map<Channel, List<End>> sends = new HashMap<>();
    private final Map<Channel, List<End>> receives = new HashMap<>();
    private final Map<List<Member>, Long> traffic = new HashMap<>();

    /** What is added to the times of each recording. */
    private final long[] shifts;

    private long first = Long.MAX_VALUE;

    private record Member(int job, int rank) {}

    private record RankThread(Member member, int recording, long thread) {}

    private record ThreadCalls(String thread, List<Trace.Call> calls) {}

    /** Messages on one of these are received in their order. */
    private record Channel(Member from, Member to, long context, int tag) {}

    private record End(RankThread rankThread, long time, long bytes, int label) {}

    private record Message(End send, End receive) {}

    private Recordings(int count) {
        this.shifts = new long[count];
    }

    static Trace read(List<Path> files) {
        Recordings all = new Recordings(files.size());
        for (int number = 0; number < files.size(); number++) {
            try (RecordingFile file = new RecordingFile(files.get(number))) {
                while (file.hasMoreEvents()) {
                    all.take(file.readEvent(), number);
                }
            } catch (IOException e) {
                throw new LaunchException(1, "cannot read the recording " + files.get(number) + ": " + e.getMessage());
            }
        }
        return all.trace();
    }

    private void take(RecordedEvent event, int recording) {
        String kind = event.getEventType().getName();
        if (!EVENTS.contains(kind)) {
            return;
        }
        Member own = new Member(event.getInt("job"), event.getInt("rank"));
        RecordedThread thread = event.getThread();
        RankThread rankThread = new RankThread(own, recording, thread.getJavaThreadId());
        ThreadCalls threadCalls = threads.computeIfAbsent(
                rankThread, _ -> new ThreadCalls(requireNonNullElse(thread.getJavaName(), ""), new ArrayList<>()));
        long time = Instant.EPOCH.until(event.getStartTime(), ChronoUnit.NANOS);
        first = Math.min(first, time);
        if (kind.equals(Tracer.CALL)) {
            threadCalls.calls.add(new Trace.Call(
                    time,
                    event.getDuration().toNanos(),
                    sitesOfStacks.computeIfAbsent(event.getStackTrace(), this::siteOf)));
            return;
        }
        Member peer = new Member(own.job, event.getInt("peer"));
        boolean inward = kind.equals(Tracer.TRAFFIC) ? event.getBoolean("inward") : kind.equals(Tracer.RECEIVE);
        List<Member> route = inward ? List.of(peer, own) : List.of(own, peer);
        if (!kind.equals(Tracer.RECEIVE)) {
            traffic.merge(route, event.getLong("bytes"), Long::sum);
        }
        if (!kind.equals(Tracer.TRAFFIC)) {
            int label = inward
                    ? 0
                    : labels.computeIfAbsent(
                            new Label(event.getString("communicator"), event.getInt("tag")), _ -> labels.size());
            (inward ? receives : sends)
                    .computeIfAbsent(
                            new Channel(
                                    route.getFirst(), route.getLast(), event.getLong("context"), event.getInt("tag")),
                            _ -> new ArrayList<>())
                    .add(new End(rankThread, time, event.getLong("bytes"), label));
        }
    }

    private int siteOf(@Nullable RecordedStackTrace stack) {
        CallSite site = CallSite.of(
                stack == null
                        ? List.of()
                        : stack.getFrames().stream().map(Recordings::element).toList());
        return sites.computeIfAbsent(
                new Site(site.call(), site.frames().stream().findFirst().orElse("")), _ -> sites.size());
    }

    /** A recording has no names of files, so this takes that of the outermost class. */
    private static StackTraceElement element(RecordedFrame frame) {
        String type = frame.getMethod().getType().getName();
        return new StackTraceElement(
                type, frame.getMethod().getName(), type.replaceAll(".*\\.|\\$.*", "") + ".java", frame.getLineNumber());
    }

    private List<Message> pair() {
        List<Message> messages = new ArrayList<>();
        sends.forEach((channel, sent) -> {
            List<End> received = receives.getOrDefault(channel, new ArrayList<>());
            sent.sort(Comparator.comparingLong(End::time));
            received.sort(Comparator.comparingLong(End::time));
            for (int index = 0; index < Math.min(sent.size(), received.size()); index++) {
                messages.add(new Message(sent.get(index), withinCall(received.get(index))));
            }
        });
        return messages;
    }

    /** The end of a request is recorded just after the call that waited for it. */
    private End withinCall(End end) {
        List<Trace.Call> calls = requireNonNull(threads.get(end.rankThread)).calls;
        int found = Collections.binarySearch(calls, new Trace.Call(end.time, 0, 0), BY_START);
        Trace.Call last = found < -1 ? calls.get(-found - 2) : null;
        return last == null || end.time - last.start() - last.duration() > LONGEST_LAG_NANOS
                ? end
                : new End(end.rankThread, Math.min(end.time, last.start() + last.duration()), end.bytes, end.label);
    }

    /**
     * Corrects for clock skew between hosts: advances a recording's clock where a message would arrive before it was
     * sent.
     */
    private void alignClocks(List<Message> messages) {
        for (int pass = 0; pass < CLOCK_PASSES; pass++) {
            for (Message message : messages) {
                shifts[message.receive.rankThread.recording] +=
                        Math.max(0, timeOf(message.send) - timeOf(message.receive));
            }
        }
    }

    private long timeOf(End end) {
        return timeOf(end.rankThread, end.time);
    }

    private long timeOf(RankThread rankThread, long time) {
        return time - first + shifts[rankThread.recording];
    }

    private Trace trace() {
        threads.values().forEach(threadCalls -> threadCalls.calls.sort(BY_START));
        List<Message> messages = pair();
        alignClocks(messages);
        List<Member> members = Stream.concat(
                        threads.keySet().stream().map(RankThread::member),
                        traffic.keySet().stream().flatMap(List::stream))
                .distinct()
                .sorted(Comparator.comparingInt(Member::job).thenComparingInt(Member::rank))
                .toList();
        Map<Member, Integer> ranks = numbered(members);
        List<RankThread> rankThreads = threads.keySet().stream()
                .sorted(Comparator.comparingInt((RankThread rankThread) -> indexIn(ranks, rankThread.member))
                        .thenComparingLong(RankThread::thread))
                .toList();
        Map<RankThread, Integer> tracks = numbered(rankThreads);
        Map<Route, Long> routes = new HashMap<>();
        traffic.forEach((route, bytes) ->
                routes.put(new Route(indexIn(ranks, route.getFirst()), indexIn(ranks, route.getLast())), bytes));
        return new Trace(
                names(members),
                rankThreads.stream()
                        .map(rankThread -> trackOf(rankThread, indexIn(ranks, rankThread.member)))
                        .toList(),
                List.copyOf(sites.keySet()),
                messages.stream()
                        .map(message -> new Trace.Arrow(
                                indexIn(tracks, message.send.rankThread),
                                timeOf(message.send),
                                indexIn(tracks, message.receive.rankThread),
                                timeOf(message.receive),
                                message.send.bytes,
                                message.send.label))
                        .sorted(Comparator.comparingLong(Trace.Arrow::sent))
                        .toList(),
                List.copyOf(labels.keySet()),
                routes);
    }

    private Trace.Track trackOf(RankThread rankThread, int rank) {
        ThreadCalls threadCalls = requireNonNull(threads.get(rankThread));
        return new Trace.Track(
                rank,
                threadCalls.thread,
                threadCalls.calls.stream()
                        .map(call -> new Trace.Call(timeOf(rankThread, call.start()), call.duration(), call.site()))
                        .toList());
    }

    private static List<String> names(List<Member> members) {
        List<Integer> jobs = members.stream().map(Member::job).distinct().toList();
        return members.stream()
                .map(member -> (jobs.size() == 1 ? "" : "job " + (jobs.indexOf(member.job) + 1) + ", ") + "rank "
                        + member.rank)
                .toList();
    }

    private static <T> Map<T, Integer> numbered(List<T> things) {
        return IntStream.range(0, things.size()).boxed().collect(Collectors.toMap(things::get, index -> index));
    }

    private static <T> int indexIn(Map<T, Integer> numbers, T thing) {
        return requireNonNull(numbers.get(thing));
    }
}
