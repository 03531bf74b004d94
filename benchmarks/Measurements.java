import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.List;

/**
 * The Java side of the comparison of MPI; peer.c is the same program in C. A subclass has the loops for one API. The
 * buffers are arrays, or with {@code -DoffHeap=true} direct.
 */
abstract class Measurements extends Programs {
    static final int WINDOW = 64;

    /** The doubles in a row of the matrix whose first column travels. */
    static final int WIDTH = 100;

    private static final int QUEUED = 10_000;
    private static final int FIRST_QUEUED_TAG = 100;
    private static final int COLD_ROUNDS = 500;
    private static final int VARIED_ROUNDS = 20_000;
    private static final int PAGE = 4096;
    private static final int LINE = 8;

    int count;
    DoubleBuffer input = DoubleBuffer.allocate(0);
    DoubleBuffer output = input;
    volatile double sum;
    private boolean varied;

    Measurements(int rank, int size) {
        super(rank, size);
    }

    /** Learns of new buffers. */
    abstract void aim(boolean column) throws Exception;

    /** Makes calls with several kinds of buffer and datatype, so that the compiler cannot count on one. */
    abstract void vary() throws Exception;

    abstract void send(int tag) throws Exception;

    abstract void receive(int tag) throws Exception;

    abstract void stream(int rounds) throws Exception;

    abstract void allReduce(int rounds) throws Exception;

    /** The root goes round, as in IMB. */
    abstract void broadcast(int rounds) throws Exception;

    abstract void reduce(int rounds) throws Exception;

    abstract void allGather(int rounds) throws Exception;

    abstract void allToAll(int rounds) throws Exception;

    /** Allocates a window of one double, and locks all its parts. */
    abstract AutoCloseable openWindow() throws Exception;

    abstract void put(int rounds) throws Exception;

    abstract void get(int rounds) throws Exception;

    abstract void fetchAndAdd(int rounds) throws Exception;

    private void pingPong(int rounds) throws Exception {
        for (int i = 0; i < rounds; i++) {
            if (rank == 0) {
                send(0);
                receive(0);
            } else {
                receive(0);
                send(0);
            }
        }
    }

    /** It touches every cache line. */
    private void touchingPingPong(int rounds) throws Exception {
        for (int i = 0; i < 2 * rounds; i++) {
            if (i % 2 == rank) {
                for (int j = 0; j < count; j += LINE) {
                    input.put(j, rank + j);
                }
                send(0);
            } else {
                receive(0);
                double total = 0;
                for (int j = 0; j < count; j += LINE) {
                    total += output.get(j);
                }
                sum = total;
            }
        }
    }

    @Override
    final void measure(String name, String kind, int bytes) throws Exception {
        if (!varied && !kind.equals("cold")) {
            varied = true;
            for (int i = 0; i < VARIED_ROUNDS / (size * size); i++) {
                vary();
            }
        }
        count = bytes / Double.BYTES * (kind.equals("column") ? WIDTH : 1);
        input = allocate(count * (List.of("allgather", "alltoall").contains(kind) ? size : 1));
        output = allocate(input.capacity());
        for (int i = 0; i < input.capacity(); i++) {
            input.put(i, rank + i);
        }
        aim(kind.equals("column"));
        switch (kind) {
            case "pingpong", "column" -> measure(name, kind, this::pingPong, 2);
            case "touch" -> measure(name, kind, this::touchingPingPong, 2);
            case "stream" -> measure(name, kind, this::stream, WINDOW);
            case "allreduce" -> measure(name, kind, this::allReduce, 1);
            case "broadcast" -> measure(name, kind, this::broadcast, 1);
            case "reduce" -> measure(name, kind, this::reduce, 1);
            case "allgather" -> measure(name, kind, this::allGather, 1);
            case "alltoall" -> measure(name, kind, this::allToAll, 1);
            case "barrier" -> measure(name, kind, this::barrier, 1);
            case "queue" -> measureQueued(name);
            case "cold" -> reportOnce(name, this::pingPong, COLD_ROUNDS);
            case "put" -> measureOneSided(name, this::put);
            case "get" -> measureOneSided(name, this::get);
            case "fetchadd" -> measureOneSided(name, this::fetchAndAdd);
            case "heat" -> measureHeat(name);
            case "sort" -> measureSort(name);
            default -> throw new IllegalArgumentException(name);
        }
    }

    private static DoubleBuffer allocate(int length) {
        return Boolean.getBoolean("offHeap")
                ? ByteBuffer.allocateDirect(length * Double.BYTES + 2 * PAGE)
                        .alignedSlice(PAGE)
                        .order(ByteOrder.nativeOrder())
                        .asDoubleBuffer()
                        .slice(0, length)
                : DoubleBuffer.allocate(length);
    }

    private void measure(String name, String kind, Loop loop, int operations) throws Exception {
        report(name, loop, operations);
        for (int i = 0; i < output.capacity(); i++) {
            output.put(i, -1);
        }
        loop.run(size);
        for (int i = 0; i < output.capacity(); i++) {
            require(output.get(i) == expected(kind, i), name);
        }
    }

    private double expected(String kind, int i) {
        return switch (kind) {
            case "allreduce", "reduce" -> (double) size * i + size * (size - 1) / 2.0;
            case "allgather", "alltoall" ->
                Math.floorDiv(i, count) + i % count + (kind.equals("alltoall") ? rank * count : 0);
            default -> kind.equals("column") && i % WIDTH != 0 ? -1 : 1 - rank + i;
        };
    }

    private void measureQueued(String name) throws Exception {
        for (int i = 0; i < QUEUED; i++) {
            send(FIRST_QUEUED_TAG + i);
        }
        measure(name, "queue", this::pingPong, 2);
        for (int i = 0; i < QUEUED; i++) {
            receive(FIRST_QUEUED_TAG + i);
        }
    }

    private void measureOneSided(String name, Loop loop) throws Exception {
        try (AutoCloseable _ = openWindow()) {
            input.put(0, 3);
            put(1);
            report(name, loop, 1);
            put(1);
            fetchAndAdd(1);
            get(1);
            require(rank != 0 || output.get(0) == 6, name);
        }
    }
}
