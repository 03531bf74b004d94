package io.weft.transport.ud;

import io.weft.transport.Attendant;

/** A carrier on a real network. */
interface Medium extends Carrier, Attendant.Watch {
    /** Returns what a peer's {@link #routeTo} takes. */
    byte[] address();

    /** Says what it runs on, for the user. */
    String device();
}
