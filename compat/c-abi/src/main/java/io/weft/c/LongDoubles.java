package io.weft.c;

/** Holds what the shim offers for C's {@code long double}. */
final class LongDoubles {
    /** The address of the shim's {@code arithmetic}. */
    static volatile long arithmetic;

    private LongDoubles() {}
}
