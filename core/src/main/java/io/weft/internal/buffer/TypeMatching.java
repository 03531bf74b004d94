package io.weft.internal.buffer;

import io.weft.internal.datatype.TypeSignature;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.ElementType;
import org.jspecify.annotations.Nullable;

/** Says whether the bytes of one buffer may be taken as those of another, by the words of their {@link TypeSignature}s. */
public final class TypeMatching {
    private TypeMatching() {}

    /** Returns the word for the first bytes of a buffer. With no signature, all its elements are of the type. */
    @SuppressWarnings("EnumOrdinal")
    public static int word(ElementType type, @Nullable TypeSignature signature, long bytes) {
        return signature == null ? type.ordinal() : signature.word(bytes);
    }

    /** Returns the signature of records, or of items whose elements have several types, and otherwise null. */
    public static @Nullable TypeSignature signatureOf(Buf buffer) {
        return buffer.hasDatatype() ? buffer.unwrap(TypeSignature.class).orElse(null) : null;
    }

    public static int word(Buf buffer, long bytes) {
        return word(buffer.elementType(), signatureOf(buffer), bytes);
    }

    public static int word(Datatype items, long bytes) {
        return items.elementType() != ElementType.BYTE
                ? word(items.elementType(), null, bytes)
                : word(Buf.EMPTY.as(items, 0), bytes);
    }

    /** Tells whether the first bytes of two buffers match. */
    public static boolean match(Buf one, Buf other, long bytes) {
        return bytes == 0 || TypeSignature.match(word(one, bytes), word(other, bytes));
    }

    /** Tells whether the first bytes of a buffer match as many of some items. */
    public static boolean match(Buf buffer, Datatype items, long bytes) {
        return bytes == 0 || TypeSignature.match(word(buffer, bytes), word(items, bytes));
    }
}
