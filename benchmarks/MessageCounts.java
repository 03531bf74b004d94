import io.weft.internal.collective.ScheduleBuilder;
import io.weft.internal.collective.algorithm.PrefixDoubling;
import io.weft.internal.collective.schedule.NodeTopology;
import io.weft.internal.collective.schedule.Partition;
import io.weft.internal.collective.schedule.Schedule;
import io.weft.internal.config.Settings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Counts the messages in the schedules of 8-byte collectives, with 32 ranks to a host. Nothing is sent: {@code bin/mpirun
 * -np 1 benchmarks/MessageCounts.java}.
 */
final class MessageCounts {
    private static final int RANKS_PER_HOST = 32;
    private static final int BYTES = 8;
    private static final int[] SIZES = {128, 1280, 8192, 65_536};

    private MessageCounts() {}

    public static void main(String[] args) {
        ScheduleBuilder builder = new ScheduleBuilder(Settings.read(Map.of()));
        Partition blocks = new Partition().uniform(BYTES);
        Map<String, BiConsumer<Schedule, NodeTopology>> calls = new LinkedHashMap<>();
        calls.put("barrier", builder::barrier);
        calls.put("broadcast", (schedule, hosts) -> builder.broadcast(schedule, hosts, 0, BYTES));
        calls.put("reduce", (schedule, hosts) -> builder.reduce(schedule, hosts, 0, BYTES, BYTES));
        calls.put("allReduce", (schedule, hosts) -> builder.allReduce(schedule, hosts, BYTES, BYTES));
        calls.put("allGather", (schedule, hosts) -> builder.allGather(schedule, hosts, blocks));
        calls.put("gather", (schedule, _) -> builder.gather(schedule, 0, blocks, BYTES));
        calls.put("scatter", (schedule, _) -> builder.scatter(schedule, 0, blocks, BYTES));
        calls.put(
                "reduceScatter",
                (schedule, _) -> builder.reduceScatter(schedule, blocks, (long) BYTES * schedule.size()));
        calls.put("scan", (schedule, _) -> PrefixDoubling.scan(schedule, BYTES, false));
        calls.put("allToAll", (schedule, _) -> builder.allToAll(schedule, blocks, blocks));
        calls.forEach((name, call) -> {
            StringJoiner row = new StringJoiner(" | ", "| ", " |").add("`" + name + "`");
            IntStream.of(SIZES).forEach(size -> row.add(count(size, call)));
            System.out.println(row);
        });
    }

    /** Returns the most that a rank sends, and of those to other hosts, among the ranks of the first two hosts and the last. */
    private static String count(int size, BiConsumer<Schedule, NodeTopology> call) {
        int[] hosts =
                IntStream.range(0, size).map(rank -> rank / RANKS_PER_HOST).toArray();
        Schedule schedule = new Schedule();
        long most = 0;
        long mostAway = 0;
        for (int rank : IntStream.concat(
                        IntStream.range(0, 2 * RANKS_PER_HOST), IntStream.range(size - RANKS_PER_HOST, size))
                .toArray()) {
            call.accept(schedule.begin(rank, size), new NodeTopology(hosts, rank));
            most = Math.max(most, schedule.messages(_ -> true));
            mostAway = Math.max(mostAway, schedule.messages(other -> hosts[other] != hosts[rank]));
        }
        return most + " (" + mostAway + ")";
    }
}
