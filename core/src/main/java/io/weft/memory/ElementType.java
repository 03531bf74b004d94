package io.weft.memory;

import io.weft.internal.datatype.TypeSignature;

/** The type of the elements of a {@link Buf}: one of Java's eight primitive types. */
public enum ElementType {
    /** {@code byte}. Bytes may be sent to, and received from, a buffer of any type. */
    BYTE(byte.class, Byte.BYTES),
    /** {@code boolean}, which travels as one byte that is 0 or 1. */
    BOOLEAN(boolean.class, 1),
    /** {@code char}, which reductions take as an unsigned number. */
    CHAR(char.class, Character.BYTES),
    /** {@code short}. */
    SHORT(short.class, Short.BYTES),
    /** {@code int}. */
    INT(int.class, Integer.BYTES),
    /** {@code long}. */
    LONG(long.class, Long.BYTES),
    /** {@code float}. */
    FLOAT(float.class, Float.BYTES),
    /** {@code double}. */
    DOUBLE(double.class, Double.BYTES);

    private final Class<?> javaType;
    private final int size;

    ElementType(Class<?> javaType, int size) {
        this.javaType = javaType;
        this.size = size;
    }

    /** Returns the primitive type, such as {@code double.class}. */
    public Class<?> javaType() {
        return javaType;
    }

    /** Returns the size of one element in bytes. */
    public int byteSize() {
        return size;
    }

    @SuppressWarnings("EnumOrdinal")
    TypeSignature signature() {
        return TypeSignature.ofElement(ordinal(), size);
    }

    /** Returns the name that the type has in Java, such as {@code double}. */
    @Override
    public String toString() {
        return javaType.getName();
    }
}
