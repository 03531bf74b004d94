package io.weft.internal.binding;

import io.weft.memory.ElementType;
import io.weft.mpi.Status;

/** Warns of a rank's first message whose elements are read as another type. The C stacks let that pass, so old programs do it. */
public final class TypeWarning {
    private boolean given;

    /** Tells whether a receive has read the elements of its message as another type. Bytes match any type. */
    public static boolean isMismatch(Status status, ElementType expected) {
        ElementType sent = status.sentElementType();
        return sent != expected && sent != ElementType.BYTE && expected != ElementType.BYTE && status.byteSize() > 0;
    }

    public synchronized void warnOnce(int rank, Status status, ElementType expected) {
        if (!given) {
            given = true;
            System.err.println("weft: rank " + rank + ": warning: rank " + status.source() + " sent "
                    + status.sentElementType() + "s with tag " + status.tag() + ", and their bits are received as "
                    + expected + "s");
        }
    }
}
