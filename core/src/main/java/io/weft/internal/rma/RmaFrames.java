package io.weft.internal.rma;

import io.weft.internal.tag.ConnectionHandler;

/**
 * The frames of remote memory. The third word of each is the number of payload bytes that remain, including its own.
 *
 * <pre>
 *  PUT     region   offset     a piece of the data
 *  GET     region   offset     length:64
 *  ATOMIC  region   offset     operation:64 | width:64 | operand:64 | expected:64
 *  LOCATE  region
 *  REPLY   verdict  old value  a piece of the data of a GET, or the words of a {@link DeviceAddress}
 * </pre>
 *
 * Each request gets one reply, in order, so none needs a number.
 */
public final class RmaFrames {
    static final int PUT = ConnectionHandler.FIRST_KIND + 16;
    static final int GET = PUT + 1;
    static final int ATOMIC = PUT + 2;
    public static final int REPLY = PUT + 3;
    static final int LOCATE = PUT + 4;

    static final int OPERATION = 0;
    static final int WIDTH = 8;
    static final int OPERAND = 16;
    static final int EXPECTED = 24;
    static final int ATOMIC_BYTES = 32;

    /** How many requests an origin may have under way. It bounds the replies that a target must queue. */
    static final int WINDOW = 256;

    private RmaFrames() {}
}
