package io.weft.internal.transport.ud;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.util.Arrays;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/**
 * One datagram. Each carries the whole state of its sender's receive window, so any may be lost.
 *
 * <pre>
 *  from:64 | flags:8 | sequence:32 | expected:32 | selective acks:64 | limit:32 | segment | mac:128       in native byte order
 * </pre>
 *
 * The MAC is an HMAC of the receiver's identity and all the rest.
 *
 * @param sequence the number of the segment, if the flags say that there is one
 * @param expected the first segment that has not come
 * @param selectiveAcks bit i is set if segment {@code expected + i} has come
 * @param limit the first segment that there is no room for
 * @param segment the next bytes of the stream of frames; an empty one closes the endpoint
 */
@SuppressWarnings("ArrayRecordComponent")
record Datagram(long from, int flags, int sequence, int expected, long selectiveAcks, int limit, byte[] segment) {
    static final int HAS_SEGMENT = 1;

    /** Asks for an acknowledgement at once. Keepalives and window probes have it. */
    static final int ACK_REQUEST = 2;

    static final int LONGEST = 8192;
    private static final int HEADER_BYTES = 29;
    private static final int MAC_BYTES = 16;
    static final int OVERHEAD = HEADER_BYTES + MAC_BYTES;

    static ByteBuffer newBuffer() {
        return ByteBuffer.allocateDirect(LONGEST).order(ByteOrder.nativeOrder());
    }

    /** Reads a buffer from its start to its limit, without checking the MAC. Returns null if it is too short. */
    static @Nullable Datagram read(ByteBuffer in) {
        if (in.limit() < OVERHEAD) {
            return null;
        }
        byte[] segment = new byte[in.limit() - OVERHEAD];
        in.get(HEADER_BYTES, segment).rewind();
        return new Datagram(in.getLong(), in.get(), in.getInt(), in.getInt(), in.getLong(), in.getInt(), segment);
    }

    static boolean isAuthentic(ByteBuffer in, Mac mac, long to) {
        int end = in.limit() - MAC_BYTES;
        byte[] claimed = new byte[MAC_BYTES];
        in.get(end, claimed);
        return MessageDigest.isEqual(claimed, authenticate(in.slice(0, end), mac, to));
    }

    ByteBuffer write(ByteBuffer out, Mac mac, long to) {
        out.clear()
                .putLong(from)
                .put((byte) flags)
                .putInt(sequence)
                .putInt(expected)
                .putLong(selectiveAcks)
                .putInt(limit)
                .put(segment);
        return out.put(authenticate(out.slice(0, out.position()), mac, to)).flip();
    }

    boolean has(int flag) {
        return (flags & flag) != 0;
    }

    private static byte[] authenticate(ByteBuffer content, Mac mac, long to) {
        mac.update(ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.nativeOrder())
                .putLong(to)
                .array());
        mac.update(content);
        return Arrays.copyOf(mac.doFinal(), MAC_BYTES);
    }
}
