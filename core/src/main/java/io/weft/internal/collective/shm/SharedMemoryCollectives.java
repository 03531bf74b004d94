package io.weft.internal.collective.shm;

import io.weft.internal.buffer.Reducer;
import io.weft.internal.buffer.ShortKernels;
import io.weft.internal.buffer.Span;
import io.weft.internal.collective.schedule.Tree;
import io.weft.internal.datatype.DirectMemory;
import io.weft.internal.util.Words;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;

/** Barrier, broadcast, and the reductions in {@link SharedSlots}. */
public final class SharedMemoryCollectives {
    /** In place of a root: every member gets the result. */
    public static final int EVERYONE = -1;

    private static final int BROADCAST_PIECE_BYTES = 16 * 1024;
    private static final int PAIR_PIECE_BYTES = 8 * 1024;

    /** While all the operands together are no more than this, it is quicker for each member to reduce them all. */
    private static final int DIRECT_TOTAL_BYTES = 8 * 1024;

    private final SharedSlots slots;
    private final BlockExchange blocks;
    private final Reducer reducer = new Reducer();
    private final int rank;
    private final int size;

    /** For each member, how many of the ranges that {@link Tree#middle} makes end with its operand. */
    private final int[] merges;

    /** The partial results and the result of a short allreduce. */
    private final long[] partials = new long[Integer.SIZE];

    private final DirectMemory result = new DirectMemory(Arena.ofAuto().allocate(SharedSlots.INLINE_BYTES, Long.BYTES));

    public SharedMemoryCollectives(SharedSlots slots) {
        this.slots = slots;
        this.blocks = new BlockExchange(slots);
        this.rank = slots.rank();
        this.size = slots.size();
        this.merges = new int[size];
        countMerges(0, size);
    }

    private void countMerges(int low, int high) {
        if (high - low > 1) {
            merges[high - 1]++;
            countMerges(low, Tree.middle(low, high));
            countMerges(Tree.middle(low, high), high);
        }
    }

    public void barrier(int signature) {
        long step = slots.advance();
        slots.post(signature, 0);
        slots.awaitAll(step);
    }

    /** The others' empty posts tell the root how far they have read. */
    public void broadcast(int signature, Span buffer, int root) {
        long bytes = buffer.bytes();
        long done = 0;
        do {
            long piece = Math.min(BROADCAST_PIECE_BYTES, bytes - done);
            slots.advance();
            if (rank == root) {
                slots.write(buffer, done, slots.payload(root, piece), piece);
                slots.post(signature, bytes);
            } else {
                slots.post(signature, bytes);
                slots.await(root);
                slots.read(buffer, done, slots.payload(root, piece), piece);
                if (size == 2) {
                    slots.takeLines(slots.payload(root, piece), piece, piece);
                }
            }
            done += piece;
        } while (done < bytes);
    }

    public BlockExchange blocks() {
        return blocks;
    }

    /**
     * Is {@link #reduce} to everyone, for numbers of 4 or 8 bytes that fit in a post's own line. It makes the same post and groups the operands
     * alike, so each member may take either method. The buffers lie in {@link Storage}.
     */
    public void allReduceShort(
            int signature,
            Object input,
            long inputOffset,
            Object output,
            long outputOffset,
            int bytes,
            ElementType type,
            Op.Builtin op) {
        long step = slots.advance();
        slots.direct.copyFrom(input, inputOffset, slots.inlinePayload(rank), bytes);
        slots.post(signature, bytes);
        slots.awaitAll(step);
        int at = 0;
        while (at < bytes) {
            at = reduceElement(at, type, op);
        }
        result.copyTo(output, outputOffset, 0, bytes);
    }

    /** Returns where the next element lies. */
    private int reduceElement(int at, ElementType type, Op.Builtin op) {
        ByteBuffer posts = slots.direct.buffer;
        boolean wide = type == ElementType.DOUBLE || type == ElementType.LONG;
        int top = -1;
        int member = 0;
        int mergesDue = 0;
        // One loop with two kinds of step compiles several times faster than two nested loops.
        while (member < size || mergesDue > 0) {
            if (mergesDue > 0) {
                top--;
                mergesDue--;
                partials[top] = ShortKernels.combineBits(op, type, partials[top], partials[top + 1]);
            } else {
                int operand = slots.inlinePayload(member) + at;
                partials[++top] = wide ? posts.getLong(operand) : posts.getInt(operand);
                mergesDue = merges[member++];
            }
        }
        if (wide) {
            result.buffer.putLong(at, partials[0]);
            return at + Long.BYTES;
        }
        result.buffer.putInt(at, (int) partials[0]);
        return at + Integer.BYTES;
    }

    /** Reduces to a root, or to {@link #EVERYONE}. */
    public void reduce(int signature, Span input, Span output, Op op, ElementType type, int root) {
        if (input.isOnDevice() || output.isOnDevice()) {
            reduceThroughHost(signature, input, output, op, type, root);
            return;
        }
        reducer.select(op, type);
        long bytes = input.bytes();
        boolean wanted = root == EVERYONE || root == rank;
        if (bytes <= SharedSlots.INLINE_BYTES
                || (bytes * size <= DIRECT_TOTAL_BYTES && (root == EVERYONE || size > 2))) {
            reduceDirectly(signature, input, output, wanted, root != rank);
        } else if (root != EVERYONE && size == 2) {
            reduceInPair(signature, input, output, root);
        } else {
            reduceInSlices(signature, input, output, wanted);
        }
    }

    private void reduceDirectly(int signature, Span input, Span output, boolean wanted, boolean othersRead) {
        int bytes = (int) input.bytes();
        slots.advance();
        if (othersRead) {
            slots.write(input, 0, slots.payload(rank, bytes), bytes);
        }
        slots.post(signature, bytes);
        if (!wanted) {
            return;
        }
        slots.awaitAll();
        for (int member = 0; member < size; member++) {
            Span operand = member == rank ? input : slots.span();
            take(member, operand, member == rank ? 0 : slots.payload(member, bytes), bytes);
        }
        reducer.store(output, 0);
    }

    /**
     * Cuts the vector into chunks, and each chunk into one slice per member. In each step a member posts its operands
     * for the others' slices of one chunk, and its result for the chunk before.
     */
    private void reduceInSlices(int signature, Span input, Span output, boolean wanted) {
        long bytes = input.bytes();
        long fairShare = Math.ceilDiv(bytes, (long) size * Words.CACHE_LINE);
        int slice = (int) Math.min(fairShare, SharedSlots.SLOT_BYTES / size / Words.CACHE_LINE) * Words.CACHE_LINE;
        long chunk = (long) slice * size;
        for (long start = 0; start < bytes + chunk; start += chunk) {
            slots.advance();
            offerOperands(input, start, slice);
            if (start > 0) {
                reduceOwnSlice(input, output, wanted, start - chunk, slice);
            }
            slots.post(signature, bytes);
            slots.awaitAll();
            if (start > 0 && wanted) {
                collectResults(output, bytes, start - chunk, slice);
            }
        }
    }

    /** The root reduces one piece while the other member posts the next. */
    private void reduceInPair(int signature, Span input, Span output, int root) {
        long bytes = input.bytes();
        for (long start = 0; start < bytes; start += PAIR_PIECE_BYTES) {
            long piece = Math.min(PAIR_PIECE_BYTES, bytes - start);
            slots.advance();
            long posted = slots.slot(1 - root, 0);
            if (rank != root) {
                slots.write(input, start, posted, piece);
            }
            slots.post(signature, bytes);
            if (rank == root) {
                slots.awaitAll();
                combineWithOther(input, posted, output, start, piece);
                slots.takeLines(posted, piece, SharedSlots.SLOT_BYTES);
            }
        }
    }

    private void combineWithOther(Span input, long posted, Span output, long at, long bytes) {
        if (rank == 0) {
            reducer.combine(input, at, slots.span(), posted, output, at, bytes);
        } else {
            reducer.combine(slots.span(), posted, input, at, output, at, bytes);
        }
    }

    private void offerOperands(Span input, long start, int slice) {
        for (int member = 0; member < size; member++) {
            long within = (long) member * slice;
            long length = Math.min(slice, input.bytes() - start - within);
            if (member != rank && length > 0) {
                slots.write(input, start + within, slots.slot(rank, 0) + within, length);
            }
        }
    }

    private void reduceOwnSlice(Span input, Span output, boolean wanted, long start, int slice) {
        long first = (long) rank * slice;
        long end = Math.min(first + slice, input.bytes() - start);
        if (size == 2 && end > first) {
            combineWithOther(input, slots.slot(1 - rank, 1) + first, output, start + first, end - first);
            slots.write(output, start + first, resultSlot(rank) + first, end - first);
            return;
        }
        for (long within = first; within < end; within += Reducer.TILE_BYTES) {
            int length = (int) Math.min(Reducer.TILE_BYTES, end - within);
            for (int member = 0; member < size; member++) {
                Span operand = member == rank ? input : slots.span();
                take(member, operand, (member == rank ? start : slots.slot(member, 1)) + within, length);
            }
            reducer.store(slots.span(), resultSlot(rank) + within);
            if (wanted) {
                reducer.store(output, start + within);
            }
        }
    }

    private void collectResults(Span output, long bytes, long start, int slice) {
        for (int member = 0; member < size; member++) {
            long within = (long) member * slice;
            long length = Math.min(slice, bytes - start - within);
            if (member != rank && length > 0) {
                slots.read(output, start + within, resultSlot(member) + within, length);
            }
        }
    }

    /**
     * A result overwrites the next member's operand, whose lines have just come to this core. In a slot of its own,
     * each line would first have to be revoked from the cores that last read it.
     */
    private long resultSlot(int member) {
        return slots.slot(member == size - 1 ? 0 : member + 1, 1);
    }

    /** Two copies by the driver take less time than several for each tile. */
    private void reduceThroughHost(int signature, Span input, Span output, Op op, ElementType type, int root) {
        Span copy = Span.allocate(input.bytes());
        input.copyTo(0, copy, 0, copy.bytes());
        reduce(signature, copy, copy, op, type, root);
        if (root == EVERYONE || root == rank) {
            copy.copyTo(0, output, 0, copy.bytes());
        }
    }

    /** Takes a step of a call in which each member says yes or no, and tells whether any has said yes. */
    public boolean anyMember(int signature, long callBytes, boolean own) {
        slots.advance();
        slots.direct.buffer.put(slots.inlinePayload(rank), (byte) (own ? 1 : 0));
        slots.post(signature, callBytes);
        slots.awaitAll();
        boolean any = false;
        for (int member = 0; member < size; member++) {
            any |= slots.direct.buffer.get(slots.inlinePayload(member)) != 0;
        }
        return any;
    }

    private void take(int member, Span operand, long position, int length) {
        if (member == 0) {
            reducer.begin(operand, position, length);
            return;
        }
        reducer.push(operand, position);
        for (int left = merges[member]; left > 0; left--) {
            reducer.merge();
        }
    }
}
