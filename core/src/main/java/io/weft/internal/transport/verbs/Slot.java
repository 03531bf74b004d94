package io.weft.internal.transport.verbs;

import java.lang.foreign.MemorySegment;

/** A registered buffer. Its holder records in it the bytes received, and how many requests its completion stands for. */
public final class Slot {
    public final MemorySegment memory;
    public int bytes;
    public int weight;

    final int key;

    Slot(MemorySegment memory, int key) {

        this.memory = memory;
        this.key = key;
    }
}
