package io.weft.internal.collective;

import io.weft.internal.config.Algorithm;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import org.jspecify.annotations.Nullable;

/**
 * Selects the algorithm of each collective. A choice depends on the bytes and the number of ranks alone, so that every rank makes the same
 * one. Each collective has one algorithm of few rounds for short messages, and one of few bytes for long ones.
 */
final class DecisionTable {
    /** About where sending a block costs as much for its bytes as for being a message. */
    private static final long LONG_BLOCK_BYTES = 8 * 1024;

    private static final long LONG_VECTOR_BYTES = 32 * 1024;

    /** Bruck's all-to-all forwards each block log n / 2 times, so it gives way sooner. */
    private static final long LONG_FORWARDED_BLOCK_BYTES = 512;

    /** With fewer ranks, a tree is no shorter than a line. */
    private static final int MANY_RANKS = 4;

    final Choice barrier;
    final Choice broadcast;
    final Choice reduce;
    final Choice allReduce;
    private final Choice reduceScatter;
    private final Choice gather;
    private final Choice scatter;
    final Choice allGather;
    final Choice allToAll;

    /**
     * What a setting says about one collective.
     *
     * @param mayShare whether shared memory is used where the team has it
     * @param forced whether the algorithm for long messages is forced, or the one for short; null if neither is
     */
    record Choice(
            boolean mayShare, boolean mustShare, @Nullable Boolean forced) {
        static Choice of(Algorithm value, Algorithm forLong) {
            boolean free = value == Algorithm.AUTO || value == Algorithm.SHARED;
            return new Choice(free, value == Algorithm.SHARED, free ? null : value == forLong);
        }

        boolean isLong(boolean bySize) {
            return forced == null ? bySize : forced;
        }
    }

    DecisionTable(Settings settings) {
        barrier = Choice.of(settings.get(Setting.BARRIER), Algorithm.DISSEMINATION);
        broadcast = Choice.of(settings.get(Setting.BROADCAST), Algorithm.SCATTER_ALLGATHER);
        reduce = Choice.of(settings.get(Setting.REDUCE), Algorithm.SCATTER_GATHER);
        allReduce = Choice.of(settings.get(Setting.ALLREDUCE), Algorithm.HALVING);
        reduceScatter = Choice.of(settings.get(Setting.REDUCE_SCATTER), Algorithm.PAIRWISE);
        gather = Choice.of(settings.get(Setting.GATHER), Algorithm.LINEAR);
        scatter = Choice.of(settings.get(Setting.SCATTER), Algorithm.LINEAR);
        allGather = Choice.of(settings.get(Setting.ALLGATHER), Algorithm.RING);
        allToAll = Choice.of(settings.get(Setting.ALLTOALL), Algorithm.PAIRWISE);
    }

    boolean broadcastsByRing(long bytes, int ranks) {
        return broadcast.isLong(ranks >= MANY_RANKS && hasLongBlocks(bytes, ranks));
    }

    boolean reducesPairwise(long bytes, int ranks) {
        return reduce.isLong(ranks >= MANY_RANKS && hasLongBlocks(bytes, ranks));
    }

    boolean allReducesByHalving(long bytes) {
        return allReduce.isLong(bytes >= LONG_VECTOR_BYTES);
    }

    boolean reduceScattersPairwise(long bytes, int ranks) {
        return reduceScatter.isLong(ranks < MANY_RANKS || hasLongBlocks(bytes, ranks));
    }

    boolean gathersLinearly(long block, int ranks) {
        return gather.isLong(ranks < MANY_RANKS || block >= LONG_BLOCK_BYTES);
    }

    boolean scattersLinearly(long block, int ranks) {
        return scatter.isLong(ranks < MANY_RANKS || block >= LONG_BLOCK_BYTES);
    }

    boolean allGathersByRing(long bytes, int ranks) {
        return allGather.isLong(ranks < MANY_RANKS || hasLongBlocks(bytes, ranks));
    }

    boolean exchangesPairwise(long block, int ranks) {
        return allToAll.isLong(ranks < MANY_RANKS || block >= LONG_FORWARDED_BLOCK_BYTES);
    }

    private static boolean hasLongBlocks(long bytes, int ranks) {
        return bytes / ranks >= LONG_BLOCK_BYTES;
    }
}
