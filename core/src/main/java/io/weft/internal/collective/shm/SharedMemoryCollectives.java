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

/** Barrier, broadcast, the reductions and the exchanges of equal blocks in {@link SharedSlots}. */
public final class SharedMemoryCollectives {
    /** In place of a root: every member gets the result. */
    public static final int EVERYONE = -1;

    private static final int BROADCAST_PIECE_BYTES = 16 * 1024;
    private static final int PAIR_PIECE_BYTES = 8 * 1024;

    /** Longer blocks go as messages, which can take a single copy. */
    private static final int LONGEST_BLOCK_BYTES = 128 * 1024;

    private static final int SHORTEST_CUT_PIECE_BYTES = 4 * 1024;

    /** While all the operands together are no more than this, it is quicker for each member to reduce them all. */
    private static final int DIRECT_TOTAL_BYTES = 8 * 1024;

    private final SharedSlots slots;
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
        slots.advance();
        slots.post(signature, 0);
        slots.awaitAll();
    }

    /** The others' empty posts tell the root how far they have read. */
    public void broadcast(int signature, Span buffer, int root) {
        long bytes = buffer.bytes();
        long done = 0;
        do {
            long piece = Math.min(BROADCAST_PIECE_BYTES, bytes - done);
            slots.advance();
            if (rank == root) {
                buffer.read(done, slots.memory(), slots.payload(root, piece), piece);
                slots.post(signature, bytes);
            } else {
                slots.post(signature, bytes);
                slots.await(root);
                buffer.write(done, slots.memory(), slots.payload(root, piece), piece);
                if (size == 2) {
                    slots.takeLines(slots.payload(root, piece), piece, piece);
                }
            }
            done += piece;
        } while (done < bytes);
    }

    public static boolean suitsAllGather(long block) {
        return block <= LONGEST_BLOCK_BYTES;
    }

    /** The input may be this member's block of the output. */
    public void allGather(int signature, Span input, Span output) {
        long block = output.bytes() / size;
        long done = 0;
        do {
            long piece = Math.min(SharedSlots.SLOT_BYTES, block - done);
            slots.advance();
            input.read(done, slots.memory(), slots.payload(rank, piece), piece);
            slots.post(signature, block);
            input.copyTo(done, output, rank * block + done, piece);
            collect(output, block, done, piece, piece, false);
            done += piece;
        } while (done < block);
    }

    /** The members share a slot, so long blocks among many would take many steps. */
    public static boolean suitsAllToAll(long block, int members) {
        return suitsAllGather(block)
                && Math.min(block, SHORTEST_CUT_PIECE_BYTES) * (members - 1) <= SharedSlots.SLOT_BYTES;
    }

    /** A post has a piece for each other member, in their order. */
    public void allToAll(int signature, Span input, Span output) {
        long block = output.bytes() / size;
        long longest = SharedSlots.SLOT_BYTES / (size - 1) & -Words.CACHE_LINE;
        long done = 0;
        do {
            long piece = Math.min(longest, block - done);
            long posted = piece * (size - 1);
            slots.advance();
            for (int other = 0; other < size - 1; other++) {
                input.read(
                        (other < rank ? other : other + 1) * block + done,
                        slots.memory(),
                        slots.payload(rank, posted) + other * piece,
                        piece);
            }
            slots.post(signature, block);
            input.copyTo(rank * block + done, output, rank * block + done, piece);
            collect(output, block, done, piece, posted, true);
            done += piece;
        } while (done < block);
    }

    private void collect(Span output, long block, long done, long piece, long posted, boolean ownPiece) {
        slots.awaitAll();
        for (int member = 0; member < size; member++) {
            if (member != rank) {
                long at = slots.payload(member, posted) + (ownPiece ? (rank < member ? rank : rank - 1) * piece : 0);
                output.write(member * block + done, slots.memory(), at, piece);
                if (ownPiece || size == 2) {
                    slots.takeLines(at, piece, posted);
                }
            }
        }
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
        slots.advance();
        slots.direct.copyFrom(input, inputOffset, slots.inlinePayload(rank), bytes);
        slots.post(signature, bytes);
        slots.awaitAll();
        ByteBuffer posts = slots.direct.buffer;
        boolean wide = type == ElementType.DOUBLE || type == ElementType.LONG;
        for (int at = 0; at < bytes; at += wide ? Long.BYTES : Integer.BYTES) {
            int top = -1;
            for (int member = 0; member < size; member++) {
                int operand = slots.inlinePayload(member) + at;
                partials[++top] = wide ? posts.getLong(operand) : posts.getInt(operand);
                for (int left = merges[member]; left > 0; left--) {
                    top--;
                    partials[top] = ShortKernels.combineBits(op, type, partials[top], partials[top + 1]);
                }
            }
            if (wide) {
                result.buffer.putLong(at, partials[0]);
            } else {
                result.buffer.putInt(at, (int) partials[0]);
            }
        }
        result.copyTo(output, outputOffset, 0, bytes);
    }

    /** Reduces to a root, or to {@link #EVERYONE}. */
    public void reduce(int signature, Span input, Span output, Op op, ElementType type, int root) {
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
            input.read(0, slots.memory(), slots.payload(rank, bytes), bytes);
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
                input.read(start, slots.memory(), posted, piece);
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
                input.read(start + within, slots.memory(), slots.slot(rank, 0) + within, length);
            }
        }
    }

    private void reduceOwnSlice(Span input, Span output, boolean wanted, long start, int slice) {
        long first = (long) rank * slice;
        long end = Math.min(first + slice, input.bytes() - start);
        if (size == 2 && end > first) {
            combineWithOther(input, slots.slot(1 - rank, 1) + first, output, start + first, end - first);
            output.read(start + first, slots.memory(), resultSlot(rank) + first, end - first);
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
                output.write(start + within, slots.memory(), resultSlot(member) + within, length);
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
