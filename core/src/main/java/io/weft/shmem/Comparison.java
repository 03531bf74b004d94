package io.weft.shmem;

/** How an element must compare with a value. */
public enum Comparison {
    /** {@code ==} */
    EQUAL,
    /** {@code !=} */
    NOT_EQUAL,
    /** {@code >} */
    GREATER,
    /** {@code >=} */
    AT_LEAST,
    /** {@code <} */
    LESS,
    /** {@code <=} */
    AT_MOST,
    /** {@code >} of unsigned numbers. */
    UNSIGNED_GREATER,
    /** {@code >=} of unsigned numbers. */
    UNSIGNED_AT_LEAST,
    /** {@code <} of unsigned numbers. */
    UNSIGNED_LESS,
    /** {@code <=} of unsigned numbers. */
    UNSIGNED_AT_MOST;

    /** The element has its sign extended. As an unsigned number it has only its width, and so has the value. */
    boolean holds(long element, long value, int width) {
        int unused = Long.SIZE - Byte.SIZE * width;
        int unsigned = Long.compareUnsigned(element << unused, value << unused);
        return switch (this) {
            case EQUAL -> unsigned == 0;
            case NOT_EQUAL -> unsigned != 0;
            case GREATER -> element > value;
            case AT_LEAST -> element >= value;
            case LESS -> element < value;
            case AT_MOST -> element <= value;
            case UNSIGNED_GREATER -> unsigned > 0;
            case UNSIGNED_AT_LEAST -> unsigned >= 0;
            case UNSIGNED_LESS -> unsigned < 0;
            case UNSIGNED_AT_MOST -> unsigned <= 0;
        };
    }
}
