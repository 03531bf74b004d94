package io.weft.internal.collective;

import io.weft.internal.config.Algorithm;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;

/**
 * Selects the algorithm of each collective. A choice depends on the bytes and the number of ranks alone, so that every rank makes the same
 * one. Each collective has one algorithm of few rounds for short messages, and one of few bytes for long ones.
 */
final class DecisionTable {
    /** About where sending a block costs as much for its bytes as for being a message. */
    private static final long LONG_BLOCK_BYTES = 8 * 1024;

    private static final long LONG_VECTOR_BYTES = 32 * 1024;

    /** Bruck's all-to-all forwards each block log n / 2 times, so its limit is lower. */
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

    /** What a setting says about one collective. */
    record Choice(Algorithm value) {
        /** Tells whether shared memory is used where the team has it. */
        boolean mayShare() {
            return value == Algorithm.AUTO || mustShare();
        }

        boolean mustShare() {
            return value == Algorithm.SHARED;
        }

        /** Returns the algorithm on messages that the setting forces, or else the given one. */
        Algorithm orElse(Algorithm bySize) {
            return mayShare() ? bySize : value;
        }
    }

    DecisionTable(Settings settings) {
        barrier = new Choice(settings.get(Setting.BARRIER));
        broadcast = new Choice(settings.get(Setting.BROADCAST));
        reduce = new Choice(settings.get(Setting.REDUCE));
        allReduce = new Choice(settings.get(Setting.ALLREDUCE));
        reduceScatter = new Choice(settings.get(Setting.REDUCE_SCATTER));
        gather = new Choice(settings.get(Setting.GATHER));
        scatter = new Choice(settings.get(Setting.SCATTER));
        allGather = new Choice(settings.get(Setting.ALLGATHER));
        allToAll = new Choice(settings.get(Setting.ALLTOALL));
    }

    Algorithm forBarrier() {
        return barrier.orElse(Algorithm.DISSEMINATION);
    }

    Algorithm forBroadcast(long bytes, int ranks) {
        return broadcast.orElse(
                ranks >= MANY_RANKS && hasLongBlocks(bytes, ranks) ? Algorithm.SCATTER_ALLGATHER : Algorithm.TREE);
    }

    Algorithm forReduce(long bytes, int ranks) {
        return reduce.orElse(
                ranks >= MANY_RANKS && hasLongBlocks(bytes, ranks) ? Algorithm.SCATTER_GATHER : Algorithm.TREE);
    }

    Algorithm forAllReduce(long bytes) {
        return allReduce.orElse(bytes >= LONG_VECTOR_BYTES ? Algorithm.HALVING : Algorithm.DOUBLING);
    }

    Algorithm forReduceScatter(long bytes, int ranks) {
        return reduceScatter.orElse(
                ranks < MANY_RANKS || hasLongBlocks(bytes, ranks) ? Algorithm.PAIRWISE : Algorithm.TREE);
    }

    Algorithm forGather(long block, int ranks) {
        return gather.orElse(ranks < MANY_RANKS || block >= LONG_BLOCK_BYTES ? Algorithm.LINEAR : Algorithm.TREE);
    }

    Algorithm forScatter(long block, int ranks) {
        return scatter.orElse(ranks < MANY_RANKS || block >= LONG_BLOCK_BYTES ? Algorithm.LINEAR : Algorithm.TREE);
    }

    Algorithm forAllGather(long bytes, int ranks) {
        return allGather.orElse(ranks < MANY_RANKS || hasLongBlocks(bytes, ranks) ? Algorithm.RING : Algorithm.BRUCK);
    }

    Algorithm forAllToAll(long block, int ranks) {
        return allToAll.orElse(
                ranks < MANY_RANKS || block >= LONG_FORWARDED_BLOCK_BYTES ? Algorithm.PAIRWISE : Algorithm.BRUCK);
    }

    private static boolean hasLongBlocks(long bytes, int ranks) {
        return bytes / ranks >= LONG_BLOCK_BYTES;
    }
}
