package io.weft.mpi;

import io.weft.memory.ElementType;

/** The word by which a message says what it holds: elements of a type, or a serialized object. */
final class Signatures {
    static final int OBJECT = 0xFF;
    private static final ElementType[] TYPES = ElementType.values();

    private Signatures() {}

    @SuppressWarnings("EnumOrdinal")
    static int of(ElementType type) {
        return type.ordinal();
    }

    /** An object counts as bytes. */
    static ElementType typeOf(int signature) {
        return signature >= 0 && signature < TYPES.length ? TYPES[signature] : ElementType.BYTE;
    }

    static boolean match(ElementType one, ElementType other) {
        return one == other || one == ElementType.BYTE || other == ElementType.BYTE;
    }

    static String amount(long bytes, ElementType type) {
        long count = bytes / type.byteSize();
        return count + " " + type + (count == 1 ? "" : "s");
    }
}
