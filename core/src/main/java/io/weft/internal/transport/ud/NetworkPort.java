package io.weft.internal.transport.ud;

import io.weft.internal.transport.AsyncThread;

/** A port on a real network. */
interface NetworkPort extends DatagramPort, AsyncThread.EventSource {
    /** Returns what a peer's {@link #routeTo} takes. */
    byte[] address();

    /** Says what it runs on, for the user. */
    String device();
}
