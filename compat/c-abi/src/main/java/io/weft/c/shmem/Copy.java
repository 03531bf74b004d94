package io.weft.c.shmem;

import io.weft.memory.Buf;

/** The arguments of a routine that copies consecutive elements. */
record Copy(long dest, long source, long count, int width) {
    long bytes() {
        return Elements.bytes(count, width);
    }

    Buf destBuffer() {
        return Elements.at(dest, bytes());
    }

    Buf sourceBuffer() {
        return Elements.at(source, bytes());
    }
}
