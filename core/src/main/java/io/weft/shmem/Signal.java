package io.weft.shmem;

import io.weft.messaging.AtomicOp;

/** The atomic change of one long that follows a {@linkplain SymmetricArray#put(io.weft.memory.Buf, long, Signal, int) put}. */
public record Signal(SymmetricLongs array, long index, AtomicOp op, long value) {
    /** Makes a signal that stores a value. */
    public static Signal set(SymmetricLongs array, long index, long value) {
        return new Signal(array, index, AtomicOp.SWAP, value);
    }

    /** Makes a signal that adds a value. */
    public static Signal add(SymmetricLongs array, long index, long value) {
        return new Signal(array, index, AtomicOp.ADD, value);
    }
}
