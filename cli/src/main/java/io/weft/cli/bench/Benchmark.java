package io.weft.cli.bench;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Blocks;
import io.weft.mpi.Communicator;
import io.weft.mpi.Request;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.function.IntConsumer;

/** The benchmarks, under IMB's names and with its patterns. */
public enum Benchmark {
    PING_PONG("PingPong", 1),
    PING_PING("PingPing", 1),
    SEND_RECEIVE("Sendrecv", 2),
    EXCHANGE("Exchange", 4),
    ALL_REDUCE("Allreduce", 0),
    REDUCE("Reduce", 0),
    REDUCE_SCATTER("Reduce_scatter", 0),
    REDUCE_SCATTER_BLOCK("Reduce_scatter_block", 0),
    ALL_GATHER("Allgather", 0),
    ALL_GATHER_V("Allgatherv", 0),
    GATHER("Gather", 0),
    GATHER_V("Gatherv", 0),
    SCATTER("Scatter", 0),
    SCATTER_V("Scatterv", 0),
    ALL_TO_ALL("Alltoall", 0),
    ALL_TO_ALL_V("Alltoallv", 0),
    BROADCAST("Bcast", 0),
    BARRIER("Barrier", 0);

    private final String title;

    /** How many times a message's bytes count towards the throughput. */
    final int messages;

    Benchmark(String title, int messages) {
        this.title = title;
        this.messages = messages;
    }

    public static Benchmark named(String name) {
        return Arrays.stream(values())
                .filter(each -> each.title.equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new WeftException(
                        ErrorClass.ARGUMENT,
                        "there is no benchmark " + name + "; there are " + Arrays.toString(values())));
    }

    boolean isForPair() {
        return messages == 1;
    }

    boolean reduces() {
        return EnumSet.range(ALL_REDUCE, REDUCE_SCATTER_BLOCK).contains(this);
    }

    /** Tells whether a buffer holds a message for each rank. */
    boolean hasBlocks() {
        return EnumSet.range(REDUCE_SCATTER_BLOCK, ALL_TO_ALL_V).contains(this);
    }

    /** Returns one repetition, which is given its number. A root goes round, and reductions are of floats. */
    IntConsumer prepare(Communicator ranks, int bytes) {
        int size = ranks.size();
        int count = reduces() ? bytes / Float.BYTES : bytes;
        Buf sent = allocate(hasBlocks() ? count * size : count);
        Buf received = allocate(hasBlocks() ? count * size : count);
        Buf data = sent.slice(0, count);
        Buf buffer = received.slice(0, count);
        Blocks blocks = Blocks.even(sent.count(), size);
        int left = Math.floorMod(ranks.rank() - 1, size);
        int right = (ranks.rank() + 1) % size;
        return switch (this) {
            case PING_PONG -> _ -> pingPong(ranks, data, buffer);
            case PING_PING ->
                _ -> {
                    Request sending = ranks.sendAsync(data, right, 0);
                    ranks.receive(buffer, right, 0);
                    sending.await();
                };
            case SEND_RECEIVE -> _ -> ranks.sendReceive(data, right, 0, buffer, left, 0);
            case EXCHANGE ->
                _ -> {
                    Request[] sending = {ranks.sendAsync(data, left, 0), ranks.sendAsync(data, right, 0)};
                    ranks.receive(buffer, left, 0);
                    ranks.receive(buffer, right, 0);
                    Request.awaitAll(sending);
                };
            case ALL_REDUCE -> _ -> ranks.allReduce(data, buffer, Op.SUM);
            case REDUCE -> round -> ranks.reduce(data, buffer, Op.SUM, round % size);
            case REDUCE_SCATTER -> _ -> ranks.reduceScatter(data, blocks, buffer, Op.SUM);
            case REDUCE_SCATTER_BLOCK -> _ -> ranks.reduceScatter(sent, buffer, Op.SUM);
            case ALL_GATHER -> _ -> ranks.allGather(data, received);
            case ALL_GATHER_V -> _ -> ranks.allGather(data, received, blocks);
            case GATHER -> round -> ranks.gather(data, received, round % size);
            case GATHER_V -> round -> ranks.gather(data, received, blocks, round % size);
            case SCATTER -> round -> ranks.scatter(sent, buffer, round % size);
            case SCATTER_V -> round -> ranks.scatter(sent, blocks, buffer, round % size);
            case ALL_TO_ALL -> _ -> ranks.allToAll(sent, received);
            case ALL_TO_ALL_V -> _ -> ranks.allToAll(sent, blocks, received, blocks);
            case BROADCAST -> round -> ranks.broadcast(round % size == ranks.rank() ? data : buffer, round % size);
            case BARRIER -> _ -> ranks.barrier();
        };
    }

    private Buf allocate(int count) {
        return reduces() ? Buf.of(new float[count]) : Buf.of(new byte[count]);
    }

    private static void pingPong(Communicator pair, Buf data, Buf buffer) {
        if (pair.rank() == 0) {
            pair.send(data, 1, 0);
            pair.receive(buffer, 1, 0);
        } else {
            pair.receive(buffer, 0, 0);
            pair.send(data, 0, 0);
        }
    }

    @Override
    public String toString() {
        return title;
    }
}
