package io.weft.internal.transport.ud;

import io.weft.internal.transport.AsyncThread;

/** A carrier on a real network. */
interface NetworkPort extends DatagramPort, AsyncThread.Watch {
    /** Returns what a peer's {@link #routeTo} takes. */
    byte[] address();

    /** Says what it runs on, for the user. */
    String device();
}
