import java.util.ArrayList;
import java.util.List;

/**
 * One measurement.
 *
 * @param goal the most that Weft's time may be of the best peer's, or {@link #NO_GOAL}
 */
record Row(String title, Setup setup, String kind, int bytes, double goal) {
    static final double NO_GOAL = Double.POSITIVE_INFINITY;
    static final int CROWD = 4 * Runtime.getRuntime().availableProcessors();

    /** These are summed up over their sizes. */
    static final List<String> SWEPT = List.of("broadcast", "reduce", "allgather", "alltoall");

    static final double GOAL_OF_MEAN = 0.7;
    private static final double GOAL_OF_WORST = 1.1;
    private static final double GOAL_OF_C = 1.5;
    private static final int KIB = 1 << 10;
    private static final int MIB = 1 << 20;

    /** The conditions under which a set of rows is measured, in one job per stack. */
    enum Setup {
        SHARED_MEMORY,
        TCP,
        CROWDED,
        SHMEM,
        START
    }

    String argument() {
        return kind + ":" + bytes;
    }

    /** The goal of a C program on Weft, which has one for the shortest ping-pong and for OpenSHMEM's accesses. */
    double goalOfC() {
        boolean hasOne = setup == Setup.SHMEM
                ? bytes > 0
                : setup == Setup.SHARED_MEMORY && argument().equals("pingpong:8");
        return hasOne ? GOAL_OF_C : NO_GOAL;
    }

    static List<Row> all() {
        List<Row> rows = new ArrayList<>(List.of(
                new Row("the first 1,000 messages", Setup.SHARED_MEMORY, "cold", 8, NO_GOAL),
                shared("ping-pong", "pingpong", 8, 0.85),
                shared("ping-pong", "pingpong", KIB, 0.95),
                shared("ping-pong", "pingpong", 8 * KIB, NO_GOAL),
                shared("ping-pong", "pingpong", 64 * KIB, 1.0),
                shared("ping-pong", "pingpong", MIB, 0.55),
                shared("ping-pong, written and read", "touch", 64 * KIB, 1.0),
                shared("ping-pong, written and read", "touch", MIB, 0.55),
                shared("stream", "stream", 8, 0.6),
                shared("allreduce", "allreduce", 8, 0.6),
                shared("allreduce", "allreduce", MIB, 0.6),
                shared("barrier", "barrier", 0, 0.6)));
        for (String kind : SWEPT) {
            for (int bytes : List.of(8, KIB, 16 * KIB, 256 * KIB, 4 * MIB)) {
                rows.add(shared(kind, kind, bytes, GOAL_OF_WORST));
            }
        }
        rows.addAll(List.of(
                shared("put and flush", "put", 8, 0.9),
                shared("get and flush", "get", 8, 0.9),
                shared("fetch-and-op and flush", "fetchadd", 8, 0.9),
                shared("column of doubles", "column", 8 * KIB, 0.9),
                shared("ping-pong past 10,000 unmatched", "queue", 8, 1.0),
                shared("heat solver", "heat", 0, 1.0),
                shared("sample sort", "sort", 0, 1.0),
                sized(CROWD + " ranks: allreduce", Setup.CROWDED, "allreduce", 8, 0.9),
                sized(CROWD + " ranks: allreduce", Setup.CROWDED, "allreduce", MIB, 0.9),
                sized(CROWD + " ranks: barrier", Setup.CROWDED, "barrier", 0, 0.9),
                sized("TCP ping-pong", Setup.TCP, "pingpong", 8, 0.95),
                sized("TCP ping-pong", Setup.TCP, "pingpong", MIB, 1.1),
                sized("TCP allreduce", Setup.TCP, "allreduce", MIB, 1.1),
                sized("TCP stream", Setup.TCP, "stream", 8, 0.2),
                sized("start and end of 4 ranks", Setup.START, "start", 0, 1.0),
                sized("SHMEM put and quiet", Setup.SHMEM, "put", 8, 1.0),
                sized("SHMEM put and quiet", Setup.SHMEM, "put", MIB, 1.0),
                sized("SHMEM get", Setup.SHMEM, "get", 8, 1.0),
                sized("SHMEM fetch-add", Setup.SHMEM, "fetchadd", 8, 1.0),
                sized("SHMEM barrier", Setup.SHMEM, "barrier", 0, 1.0)));
        return rows;
    }

    private static Row shared(String title, String kind, int bytes, double goal) {
        return sized(title, Setup.SHARED_MEMORY, kind, bytes, goal);
    }

    private static Row sized(String title, Setup setup, String kind, int bytes, double goal) {
        String size = bytes >= MIB ? bytes / MIB + " MiB" : bytes >= KIB ? bytes / KIB + " KiB" : bytes + " B";
        return new Row(bytes == 0 ? title : title + " " + size, setup, kind, bytes, goal);
    }
}
