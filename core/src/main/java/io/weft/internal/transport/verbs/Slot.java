package io.weft.internal.transport.verbs;

import java.lang.foreign.MemorySegment;

/** A registered buffer. The two numbers are its holder's notes. */
public final class Slot {
    public final MemorySegment memory;
    public int bytes;
    public int weight;

    final int index;
    final int key;

    Slot(int index, MemorySegment memory, int key) {
        this.index = index;
        this.memory = memory;
        this.key = key;
    }
}
