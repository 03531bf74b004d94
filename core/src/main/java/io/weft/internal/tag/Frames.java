package io.weft.internal.tag;

/**
 * The kinds of frame, with their three words and their payload.
 *
 * <pre>
 *  EAGER     context   tag          signature:32 | size:32   the first piece
 *  MORE                                                      the next piece of the last EAGER
 *  RTS       context   tag          signature:32 | 0         send id, size, address or 0, key, and any key of device memory
 *  CTS       send id   receive id   bytes wanted
 *  DATA      receive id                                      the next piece
 *  DONE      send id   receive id, or 0 if the receiver waits for no answer
 *  DROPPED   send id
 *  CANCEL    send id
 *  CANCELLED send id
 *  BROKEN    receive id, or 0 for the last EAGER
 *  THROTTLE  1 to start, 0 to stop
 *  NUDGE
 *  GOODBYE
 *  CREDIT_REQUEST
 *  CREDIT    bytes
 * </pre>
 */
final class Frames {
    static final int EAGER = 1;
    static final int MORE = 2;
    static final int RTS = 3;
    static final int CTS = 4;
    static final int DATA = 5;
    static final int DONE = 6;

    /** The rest of a message will not come, because its sender lost the buffer or gave the send up. */
    static final int BROKEN = 7;

    static final int THROTTLE = 8;

    /** Carries nothing; it wakes a peer that waits on something else than a message. */
    static final int NUDGE = 9;

    /** No receive will ever take the message of an RTS, because its communicator is closed. */
    static final int DROPPED = 10;

    static final int CREDIT_REQUEST = 11;
    static final int CREDIT = 12;

    /** The sender is closing in good order. Only ranks of different jobs need it, since no launcher watches both. */
    static final int GOODBYE = 13;

    /** The sender of an RTS wants it back, and the receiver agrees if no receive has matched it. */
    static final int CANCEL = 14, CANCELLED = 15;

    static final int RTS_SEND_ID = 0;
    static final int RTS_SIZE = 8;
    static final int RTS_ADDRESS = 16;
    static final int RTS_KEY = 24;
    static final int RTS_BYTES = 32;

    private Frames() {}

    static long describe(int signature, int size) {
        return (long) signature << Integer.SIZE | size;
    }

    static int signature(long description) {
        return (int) (description >>> Integer.SIZE);
    }
}
