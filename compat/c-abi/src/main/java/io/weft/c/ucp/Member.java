package io.weft.c.ucp;

import io.weft.c.C;
import io.weft.c.Cell;
import io.weft.internal.os.Struct;
import io.weft.internal.ucp.NativeMemory;
import java.net.InetSocketAddress;
import java.util.function.Supplier;

/**
 * A member of a struct that begins with a mask of the members in use.
 *
 * @param flag the name of its bit in that mask
 */
record Member(Struct.Field field, String flag, int bit) {
    /** Every flag lies in the low 32 bits, which come first. */
    boolean isIn(long struct) {
        return (Cell.ofInts(struct).get() >>> bit & 1) != 0;
    }

    /** Returns 0 if the program has not given it. */
    long get(long struct) {
        return get(struct, 0);
    }

    long get(long struct, long otherwise) {
        return !isIn(struct) ? otherwise : new Cell(struct + field.offset(), field.width() == Long.BYTES).get();
    }

    String text(long struct, String otherwise) {
        return get(struct) == 0 ? otherwise : C.text(get(struct));
    }

    /** Stores a value if the program has asked for it. */
    void set(long struct, long value) {
        if (isIn(struct)) {
            set(field, struct, value);
        }
    }

    static void set(Struct.Field field, long struct, long value) {
        field.set(field.struct().at(C.checked(struct)), value);
    }

    void setText(long struct, String text) {
        if (isIn(struct)) {
            C.setText(struct + field.offset(), text, field.width());
        }
    }

    void setAddress(long struct, Supplier<InetSocketAddress> address) {
        if (isIn(struct)) {
            SocketAddresses.write(address.get(), NativeMemory.at(struct + field.offset(), field.width()));
        }
    }
}
