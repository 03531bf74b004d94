package io.weft.shmem;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.ElementType;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A range of elements in the symmetric heap, as seen through a context. It checks each access.
 *
 * @param start the offset of the first element in the block's chunk
 */
record Place(Heap.Block block, Context context, ElementType type, long start, long length) {
    static Place of(Heap.Block block, Context context, ElementType type) {
        return new Place(block, context, type, block.offset, block.bytes / type.byteSize());
    }

    PeGroup peers() {
        return context.team.peers;
    }

    /** Returns the world number of the target PE, for an access to one element. */
    int targetOf(String call, int pe, boolean reading) {
        int target = context.worldPe(call, pe);
        peers().trace(target, type.byteSize(), reading);
        return target;
    }

    Place slice(long index, long count) {
        return new Place(block, context, type, offsetOf("slice", index, count), count);
    }

    /** Returns the same bytes as elements of another type. */
    Place as(ElementType other) {
        long bytes = length * type.byteSize();
        if (bytes % other.byteSize() != 0 || (block.chunk.own.address() + start) % other.byteSize() != 0) {
            throw peers().error(
                            ErrorClass.TYPE,
                            "cannot use " + amount(length) + " as " + other
                                    + "s: the address and the length must be multiples of " + other.byteSize());
        }
        return new Place(block, context, other, start, bytes / other.byteSize());
    }

    /** Returns the offset of a range of elements in the chunk. */
    long offsetOf(String call, long index, long count) {
        if (index < 0 || count < 0 || index > length - count || !block.isLive()) {
            throw refusal(call, index, count);
        }
        return start + index * type.byteSize();
    }

    private WeftException refusal(String call, long index, long count) {
        return block.isLive()
                ? peers().error(
                                ErrorClass.COUNT,
                                call + " of " + amount(count) + " at index " + index
                                        + " of a symmetric array that holds " + length)
                : peers().error(ErrorClass.STATE, call + " on a symmetric array that has been freed");
    }

    String amount(long count) {
        return count + " " + type + (count == 1 ? "" : "s");
    }

    /** Returns the elements at a PE of the world, or null if this process cannot map them. */
    @Nullable
    MemorySegment segmentAt(int worldPe) {
        long offset = offsetOf("a view", 0, length);
        MemorySegment near = block.chunk.near(worldPe);
        return near == null ? null : near.asSlice(offset, length * type.byteSize());
    }

    /** Explains why a mapping has gone. */
    WeftException lost(int worldPe, IllegalStateException cause) {
        WeftException error = peers().error(ErrorClass.PEER_FAILED, "the memory of PE " + worldPe + " is gone");
        error.addSuppressed(cause);
        return error;
    }
}
