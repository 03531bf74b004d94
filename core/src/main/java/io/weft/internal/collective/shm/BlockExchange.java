package io.weft.internal.collective.shm;

import io.weft.internal.buffer.Span;
import io.weft.internal.util.Words;

/**
 * Allgather and all-to-all of equal blocks in {@link SharedSlots}.
 *
 * <p>Short blocks take one post. For long ones, each pair of members has two cells, one in the slots of each, and swaps them at every
 * step. A member thus writes to the lines that it has just read, so each line moves between the cores once for each piece and not twice.
 */
public final class BlockExchange {
    /** Among more than two, a longer block of an allgather goes as messages, which can take a single copy. */
    private static final int LONGEST_GATHERED_BYTES = 128 * 1024;

    private static final int SHORTEST_CELL_BYTES = 4 * 1024;

    private final SharedSlots slots;
    private final int rank;
    private final int size;

    BlockExchange(SharedSlots slots) {
        this.slots = slots;
        this.rank = slots.rank();
        this.size = slots.size();
    }

    public static boolean suitsAllGather(long block, int members) {
        return members == 2 || block <= LONGEST_GATHERED_BYTES;
    }

    /** The input may be this member's block of the output. */
    public void allGather(int signature, Span input, Span output) {
        long block = output.bytes() / size;
        if (size == 2 && block > SharedSlots.SLOT_BYTES) {
            swapCells(signature, input, 0, output, block);
            return;
        }
        long done = 0;
        do {
            long piece = Math.min(SharedSlots.SLOT_BYTES, block - done);
            slots.advance();
            slots.write(input, done, slots.payload(rank, piece), piece);
            slots.post(signature, block);
            input.copyTo(done, output, rank * block + done, piece);
            collect(output, block, done, piece, piece, false);
            done += piece;
        } while (done < block);
    }

    /** Long blocks among many members would take too many steps. */
    public static boolean suitsAllToAll(long block, int members) {
        return Math.min(block, SHORTEST_CELL_BYTES) * (members - 1) <= SharedSlots.AREA_BYTES;
    }

    public void allToAll(int signature, Span input, Span output) {
        long block = output.bytes() / size;
        long posted = block * (size - 1);
        if (posted > SharedSlots.SLOT_BYTES) {
            swapCells(signature, input, block, output, block);
            return;
        }
        slots.advance();
        for (int member = 0; member < size; member++) {
            if (member != rank) {
                slots.write(
                        input,
                        member * block,
                        slots.payload(rank, posted) + placeAmongOthers(member, rank) * block,
                        block);
            }
        }
        slots.post(signature, block);
        input.copyTo(rank * block, output, rank * block, block);
        collect(output, block, 0, block, posted, true);
    }

    private void collect(Span output, long block, long done, long piece, long posted, boolean ownPiece) {
        slots.awaitAll();
        for (int member = 0; member < size; member++) {
            if (member != rank) {
                long at = slots.payload(member, posted) + (ownPiece ? placeAmongOthers(rank, member) * piece : 0);
                slots.read(output, member * block + done, at, piece);
                if (ownPiece || size == 2) {
                    slots.takeLines(at, piece, posted);
                }
            }
        }
    }

    /** The stride is the distance between the blocks of the input. */
    private void swapCells(int signature, Span input, long stride, Span output, long block) {
        int cell = Math.min(SharedSlots.SLOT_BYTES, SharedSlots.AREA_BYTES / (size - 1) & -Words.CACHE_LINE);
        slots.vacate(signature, block);
        boolean swapped = false;
        for (long done = 0; done < block; done += cell) {
            long piece = Math.min(cell, block - done);
            slots.advance();
            for (int member = 0; member < size; member++) {
                if (member != rank) {
                    slots.write(input, member * stride + done, cellOfPair(member, !swapped, cell), piece);
                }
            }
            slots.post(signature, block);
            input.copyTo(rank * stride + done, output, rank * block + done, piece);
            slots.awaitAll();
            for (int member = 0; member < size; member++) {
                if (member != rank) {
                    slots.read(output, member * block + done, cellOfPair(member, swapped, cell), piece);
                }
            }
            swapped = !swapped;
        }
        slots.vacate(signature, block);
    }

    /** Returns where one of the two cells lies that this member shares with another: the one in its own slots, or in the other's. */
    private long cellOfPair(int other, boolean own, long cell) {
        return own
                ? SharedSlots.area(rank) + placeAmongOthers(other, rank) * cell
                : SharedSlots.area(other) + placeAmongOthers(rank, other) * cell;
    }

    private static int placeAmongOthers(int member, int owner) {
        return member < owner ? member : member - 1;
    }
}
