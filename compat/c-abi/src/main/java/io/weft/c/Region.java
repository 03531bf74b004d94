package io.weft.c;

import io.weft.memory.Buf;
import io.weft.memory.ElementType;

/** A buffer, a count and a datatype. It is checked only when it is viewed, since a collective ignores some. */
record Region(long address, long count, long type) {
    boolean isInPlace() {
        return address == Abi.IN_PLACE;
    }

    Buf buf() {
        return times(1);
    }

    /** Views one such block for each of some ranks. */
    Buf times(int ranks) {
        return ranks == 0 ? Buf.EMPTY : items().at(address, count * ranks);
    }

    /** Views it so that any message matches, as C programs expect. */
    Buf bytes() {
        return items().bytesAt(address, count);
    }

    /** Tells whether each item is one element. */
    boolean isPlain() {
        return items().plain != null;
    }

    ElementType elements() {
        return items().datatype.elementType();
    }

    /** Other libraries let an empty message go without a datatype, and programs rely on that. */
    Type items() {
        return Type.of(count == 0 && type == Abi.DATATYPE_NULL ? NamedType.BYTE.handle : type);
    }
}
