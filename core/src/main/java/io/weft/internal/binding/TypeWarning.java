package io.weft.internal.binding;

import io.weft.memory.ElementType;
import io.weft.mpi.Status;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;

/** Warns of a rank's first message whose elements are read as another type. The C stacks let that pass, so old programs do it. */
public final class TypeWarning {
    private final IntSupplier rank;
    private final AtomicBoolean given = new AtomicBoolean();

    public TypeWarning(IntSupplier rank) {
        this.rank = rank;
    }

    public void check(Status status, ElementType expected) {
        ElementType sent = status.sentElementType();
        if (sent != expected
                && sent != ElementType.BYTE
                && expected != ElementType.BYTE
                && status.byteSize() > 0
                && !given.getAndSet(true)) {
            System.err.println("weft: rank " + rank.getAsInt() + ": warning: rank " + status.source() + " sent " + sent
                    + "s with tag " + status.tag() + ", and their bits are received as " + expected + "s");
        }
    }
}
