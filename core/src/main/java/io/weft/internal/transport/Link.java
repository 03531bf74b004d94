package io.weft.internal.transport;

import io.weft.internal.buffer.Span;
import java.lang.foreign.MemorySegment;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** The sending side of a connection to one peer. A frame is a kind, three words and a payload. */
public interface Link {
    /** Kinds from here to 255 belong to the transports themselves. */
    int FIRST_PRIVATE_KIND = 240;

    /** Returns the payload size at which a long message moves best. It is a multiple of 8, and the most allowed. */
    int chunkBytes();

    /** Returns null unless the link is encrypted. */
    default @Nullable SSLSession tlsSession() {
        return null;
    }

    /**
     * Copies a frame out, or returns false if there is no room now. If reading the payload throws, nothing is sent.
     */
    boolean trySend(int kind, long a, long b, long c, Span payload, long position, int length);

    /** Tells whether megabytes of frames can be under way before {@link #trySend} finds no room. */
    default boolean hasDeepBuffers() {
        return false;
    }

    /**
     * Lets the peer's device access memory here. A device's keys have 32 bits and can be guessed, so a worker outside a
     * job allows that only to a peer that has proved a secret.
     */
    default void trust() {}

    /** How {@link #read} compares with sending frames. */
    enum Reading {
        IMPOSSIBLE,
        WORTH_TIMING,
        BEST
    }

    default Reading reading() {
        return Reading.IMPOSSIBLE;
    }

    /** Lets the peer {@link #read} a range of an off-heap segment, or returns null if it is better sent in frames. */
    default @Nullable ExposedBuffer expose(MemorySegment memory, long offset, long length) {
        return null;
    }

    /** Returns null unless a device can access the peer's memory. */
    default @Nullable DeviceAccess accessor() {
        return null;
    }

    /** Copies from what the peer has exposed to an off-heap segment. Returns false if that is refused. */
    default boolean read(long address, long key, MemorySegment target, long offset, long length) {
        return false;
    }
}
