package io.weft.internal.transport;

/** Off-heap memory that a peer may access by its address, until this is closed. */
public interface ExposedBuffer {
    /** For a peer that needs no key. */
    ExposedBuffer UNGUARDED = () -> 0;

    long key();

    default void close() {}
}
