package io.weft.mpi.io;

import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.memory.access.Span;
import io.weft.mpi.Communicator;
import io.weft.mpi.common.Together;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A collective access whose ranks' bytes interleave. In each round the first few ranks, the aggregators, are each given
 * a stretch of the file. They access it in large calls, and exchange its pieces with the ranks that they belong to.
 */
final class TwoPhase {
    private static final int STRETCH_BYTES = 2 << 20;
    private static final int MOST_AGGREGATORS = 16;

    private final Communicator ranks;
    private final Movement movement;
    private final Geometry geometry;
    private final Span memory;
    private final long end;
    private long position;

    /** A rank whose disk has failed goes on with the exchange, since the others wait for it. */
    private @Nullable WeftException failure;

    private TwoPhase(Communicator ranks, Movement movement, Span memory, long bytes) {
        this.ranks = ranks;
        this.movement = movement;
        this.geometry = movement.geometry();
        this.memory = memory;
        this.position = movement.position();
        this.end = position + bytes;
    }

    /** Is a collective call that fails on every rank if it fails on one. */
    static void carry(Communicator ranks, Movement movement, Span memory, long bytes) {
        TwoPhase access = new TwoPhase(ranks, movement, memory, bytes);
        Together.run(ranks, access.isWorthwhile() ? access::exchange : () -> movement.carryAlone(memory, bytes));
    }

    /** It is not if the ranks' ranges lie apart, and it is not possible if a view shows bytes twice. */
    private boolean isWorthwhile() {
        long[] own = {nextOffset(), position == end ? 0 : geometry.offset(end - 1) + 1, geometry.overlaps ? 1 : 0};
        long[] all = new long[own.length * ranks.size()];
        ranks.allGather(Buf.of(own), Buf.of(all));
        boolean interleaved = false;
        long reached = 0;
        for (int i = 0; i < all.length; i += own.length) {
            if (all[i + 2] != 0) {
                return false;
            }
            interleaved |= all[i] < reached;
            reached = Math.max(reached, all[i + 1]);
        }
        return interleaved;
    }

    private long nextOffset() {
        return position == end ? Long.MAX_VALUE : geometry.offset(position);
    }

    private void exchange() {
        long start;
        while ((start = ranks.allReduce(nextOffset(), Op.MIN)) != Long.MAX_VALUE) {
            round(start);
        }
        if (failure != null) {
            throw failure;
        }
    }

    private void round(long start) {
        int size = ranks.size();
        long[] sizes = new long[2 * size];
        List<Buf> asked = new ArrayList<>(Collections.nCopies(size, Buf.of(new long[0])));
        long from = position;
        for (int aggregator = 0; aggregator < Math.min(size, MOST_AGGREGATORS); aggregator++) {
            long to = geometry.firstFrom(start + (aggregator + 1L) * STRETCH_BYTES, position, end);
            asked.set(aggregator, Buf.of(geometry.runs(position, to - position).toArray()));
            sizes[2 * aggregator] = asked.get(aggregator).count();
            sizes[2 * aggregator + 1] = to - position;
            position = to;
        }
        long[] theirSizes = new long[2 * size];
        ranks.allToAll(Buf.of(sizes), Buf.of(theirSizes));
        long[] theirRuns = new long[total(theirSizes, 0)];
        ranks.allToAll(asked, split(Buf.of(theirRuns), theirSizes, 0));
        byte[] own = new byte[total(sizes, 1)];
        byte[] theirs = new byte[total(theirSizes, 1)];
        if (movement.writing()) {
            memory.read(from - movement.position(), MemorySegment.ofArray(own), 0, own.length);
            ranks.allToAll(split(Buf.of(own), sizes, 1), split(Buf.of(theirs), theirSizes, 1));
            attempt(() -> writeStretch(new Runs(theirRuns), theirs));
        } else {
            attempt(() -> movement.disk().read(new Runs(theirRuns), theirs));
            ranks.allToAll(split(Buf.of(theirs), theirSizes, 1), split(Buf.of(own), sizes, 1));
            memory.write(from - movement.position(), MemorySegment.ofArray(own), 0, own.length);
        }
    }

    /** Only what some rank gave is written, so gaps keep their bytes without being read. */
    private void writeStretch(Runs runs, byte[] packed) {
        long lowest = runs.lowest();
        byte[] stretch = new byte[(int) (runs.end() - lowest)];
        BitSet given = new BitSet();
        for (int run = 0, at = 0; run < runs.count(); at += runs.length(run++)) {
            int offset = (int) (runs.offset(run) - lowest);
            System.arraycopy(packed, at, stretch, offset, runs.length(run));
            given.set(offset, offset + runs.length(run));
        }
        for (int from = given.nextSetBit(0); from >= 0; ) {
            int to = given.nextClearBit(from);
            movement.disk().write(lowest + from, ByteBuffer.wrap(stretch, from, to - from));
            from = given.nextSetBit(to);
        }
    }

    private void attempt(Runnable step) {
        try {
            if (failure == null) {
                step.run();
            }
        } catch (WeftException e) {
            failure = e;
        }
    }

    /** The sizes are pairs, one for each rank: the words of its runs, and their bytes. */
    private static int total(long[] sizes, int which) {
        return Math.toIntExact(IntStream.range(0, sizes.length / 2)
                .mapToLong(rank -> sizes[2 * rank + which])
                .sum());
    }

    private static List<Buf> split(Buf whole, long[] sizes, int which) {
        List<Buf> blocks = new ArrayList<>();
        long offset = 0;
        for (int i = which; i < sizes.length; i += 2) {
            blocks.add(whole.slice(offset, sizes[i]));
            offset += sizes[i];
        }
        return blocks;
    }
}
