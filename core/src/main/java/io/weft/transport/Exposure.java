package io.weft.transport;

/** Off-heap memory that a peer may access by its address, until this is closed. */
public interface Exposure {
    /** For a peer that needs no key. */
    Exposure UNGUARDED = () -> 0;

    long key();

    default void close() {}
}
