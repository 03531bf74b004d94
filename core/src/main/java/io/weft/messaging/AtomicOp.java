package io.weft.messaging;

import io.weft.internal.rma.Atomic;

/** What {@link RemoteMemory} does to a word with an operand. */
public enum AtomicOp {
    /** Adds, and wraps on overflow. */
    ADD(Atomic.ADD),
    /** Takes the bitwise and. */
    AND(Atomic.AND),
    /** Takes the bitwise or. */
    OR(Atomic.OR),
    /** Takes the bitwise exclusive or. */
    XOR(Atomic.XOR),
    /** Stores the operand. */
    SWAP(Atomic.SWAP);

    final Atomic atomic;

    AtomicOp(Atomic atomic) {
        this.atomic = atomic;
    }
}
