package io.weft.internal.rma;

import io.weft.internal.tag.RmaHandler;

/**
 * The frames of remote memory. The third word of each is the number of payload bytes that remain, including its own.
 *
 * <pre>
 *  PUT     region   offset     a piece of the data
 *  GET     region   offset     length:64
 *  ATOMIC  region   offset     operation:64 | width:64 | operand:64 | expected:64
 *  UPDATE  region              a piece of a {@link Slice}
 *  LOCATE  region
 *  REPLY   status   old value  a piece of the data that was fetched, the words of a {@link DeviceAddress}, or an error's text
 * </pre>
 *
 * Each request gets one reply, in order, so none needs a number. POLL and POLL_REPLY are an ATOMIC and its reply.
 */
final class RmaFrames {
    static final int PUT = RmaHandler.FIRST_KIND;
    static final int GET = PUT + 1;
    static final int ATOMIC = PUT + 2;
    static final int UPDATE = PUT + 3;
    static final int LOCATE = PUT + 4;
    static final int REPLY = PUT + 5;
    static final int POLL = RmaHandler.FIRST_POLLING_KIND;
    static final int POLL_REPLY = POLL + 1;

    static final int OPERATION = 0;
    static final int WIDTH = 8;
    static final int OPERAND = 16;
    static final int EXPECTED = 24;
    static final int ATOMIC_BYTES = 32;

    /** How many requests an origin may have under way. It bounds the replies that a target must queue. */
    static final int WINDOW = 256;

    private RmaFrames() {}
}
