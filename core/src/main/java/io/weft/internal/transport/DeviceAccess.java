package io.weft.internal.transport;

import io.weft.internal.buffer.Span;

/**
 * RDMA operations on memory that a peer has {@linkplain Transport#register registered}. They complete in the transport's
 * poll. Once the link has failed or is disconnected, none completes and no span is touched.
 */
public interface DeviceAccess {
    enum End {
        DONE,
        /** Nothing was touched. */
        REFUSED,
        /** The memory on one side went away half way. */
        BROKEN_OFF
    }

    /** The value is the old one of an atomic's word. */
    @FunctionalInterface
    interface Outcome {
        void onEnd(End end, long value);
    }

    /** The span is kept, and is not empty. */
    void put(long address, long key, Span data, Outcome outcome);

    /** The span is kept, and is not empty. */
    void get(long address, long key, Span buffer, Outcome outcome);

    void add(long address, long key, long amount, Outcome outcome);

    void compareAndSwap(long address, long key, long expected, long value, Outcome outcome);
}
