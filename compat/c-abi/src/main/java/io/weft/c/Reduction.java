package io.weft.c;

import io.weft.memory.Buf;
import io.weft.memory.Op;

/** A reduction of C's numbers for a library other than MPI, which names the type and the operation by MPI's handles. */
public record Reduction(long count, long type, long operation) {
    public Buf items(long address) {
        return Type.of(type).at(address, count);
    }

    public Op op() {
        return OpHandle.of(operation).on(Type.of(type));
    }
}
