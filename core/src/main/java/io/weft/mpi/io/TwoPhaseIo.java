package io.weft.mpi.io;

import io.weft.WeftException;
import io.weft.internal.buffer.Span;
import io.weft.internal.mpi.CollectiveSteps;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Two-phase I/O, for a collective access whose ranks' bytes interleave. In each round the first few ranks, the aggregators, each get
 * a file domain. They access it in large calls, and exchange its pieces with the ranks that they belong to.
 */
final class TwoPhaseIo {
    private static final int DOMAIN_BYTES = 2 << 20;
    private static final int MOST_AGGREGATORS = 16;

    private final Communicator ranks;
    private final FileTransfer transfer;
    private final FlatView flatView;
    private final Span memory;
    private final long end;
    private long position;

    /** A rank whose disk has failed goes on with the exchange, since the others wait for it. */
    private @Nullable WeftException failure;

    private TwoPhaseIo(Communicator ranks, FileTransfer transfer, Span memory, long bytes) {
        this.ranks = ranks;
        this.transfer = transfer;
        this.flatView = transfer.flatView();
        this.memory = memory;
        this.position = transfer.position();
        this.end = position + bytes;
    }

    /** Is a collective call that fails on every rank if it fails on one. */
    static void move(Communicator ranks, FileTransfer transfer, Span memory, long bytes) {
        TwoPhaseIo access = new TwoPhaseIo(ranks, transfer, memory, bytes);
        CollectiveSteps.run(
                ranks, access.isWorthwhile() ? access::exchange : () -> transfer.moveIndependently(memory, bytes));
    }

    /** Aggregation gains nothing if the ranks' ranges do not interleave, and is impossible if a view shows bytes twice. */
    private boolean isWorthwhile() {
        long[] own = {nextOffset(), position == end ? 0 : flatView.offset(end - 1) + 1, flatView.overlaps ? 1 : 0};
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
        return position == end ? Long.MAX_VALUE : flatView.offset(position);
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
            long to = flatView.firstFrom(start + (aggregator + 1L) * DOMAIN_BYTES, position, end);
            asked.set(aggregator, Buf.of(flatView.runs(position, to - position).toArray()));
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
        if (transfer.writing()) {
            memory.read(from - transfer.position(), MemorySegment.ofArray(own), 0, own.length);
            ranks.allToAll(split(Buf.of(own), sizes, 1), split(Buf.of(theirs), theirSizes, 1));
            attempt(() -> writeDomain(new FileRanges(theirRuns), theirs));
        } else {
            attempt(() -> transfer.handle().read(new FileRanges(theirRuns), ByteBuffer.wrap(theirs)));
            ranks.allToAll(split(Buf.of(theirs), theirSizes, 1), split(Buf.of(own), sizes, 1));
            memory.write(from - transfer.position(), MemorySegment.ofArray(own), 0, own.length);
        }
    }

    /** Only what some rank gave is written, so gaps keep their bytes without being read. */
    private void writeDomain(FileRanges runs, byte[] packed) {
        long lowest = runs.lowest();
        byte[] domain = new byte[(int) (runs.end() - lowest)];
        BitSet given = new BitSet();
        for (int run = 0, at = 0; run < runs.count(); at += runs.length(run++)) {
            int offset = (int) (runs.offset(run) - lowest);
            System.arraycopy(packed, at, domain, offset, runs.length(run));
            given.set(offset, offset + runs.length(run));
        }
        for (int from = given.nextSetBit(0); from >= 0; ) {
            int to = given.nextClearBit(from);
            transfer.handle().write(lowest + from, ByteBuffer.wrap(domain, from, to - from));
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
