package io.weft.internal.bootstrap.launcher;

import io.weft.internal.util.Encoding;
import io.weft.internal.util.Version;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;

/**
 * A request from a rank to Weft's launcher, or the one reply to it. They travel on loopback only.
 *
 * <pre>
 *  wire version:32 | kind:8 | number:32 | length:32 | body
 *
 *  JOIN     rank     the secret     OK
 *  RETURNED rank     the secret     OK; in place of JOIN, for a rank that has ended in a shared JVM
 *  PUBLISH           the address    OK
 *  LOOKUP   rank                    OK with the address, once it is published
 *  FINALIZE                         OK
 *  SKIPPED  millis                  OK with one byte if a rank has left without FINALIZE, or does within that time
 *  LEAVE                            OK
 *  ABORT    status   the reason     OK
 *  SPAWN             the request    OK, once its processes are started
 *  STATE             a statement    OK
 *  HOLD                             OK, once the cause of the rank's error has had the time to come out
 *  LISTEN   rank     the secret     OK; in place of JOIN, on a second connection
 *  NEXT              a statement    OK with the arbiter's next notice; the statement answers the last, or is empty
 * </pre>
 *
 * Any request may get {@code REFUSED} with a reason instead.
 */
@SuppressWarnings("ArrayRecordComponent")
public record LaunchMessage(int kind, int number, byte[] body) {
    public static final int JOIN = 1;
    public static final int PUBLISH = 2;
    public static final int LOOKUP = 3;
    public static final int LEAVE = 4;
    public static final int ABORT = 5;
    public static final int OK = 6;
    public static final int REFUSED = 7;
    public static final int SPAWN = 8;
    public static final int RETURNED = 9;
    public static final int STATE = 10;
    public static final int HOLD = 11;
    public static final int LISTEN = 12;
    public static final int NEXT = 13;
    public static final int FINALIZE = 14;
    public static final int SKIPPED = 15;

    public static final int LONGEST_BODY = 64 << 20;
    private static final int LONGEST_TEXT = 2000;

    public static LaunchMessage of(int kind, int number, String text) {
        String start = text.substring(0, Math.min(text.length(), LONGEST_TEXT));
        return new LaunchMessage(kind, number, start.getBytes(StandardCharsets.UTF_8));
    }

    public static LaunchMessage read(DataInputStream in, String sender, int longest) throws IOException {
        Version.requireWire(in.readInt(), sender);
        int kind = in.readUnsignedByte();
        int number = in.readInt();
        int length = in.readInt();
        if (length < 0 || length > longest) {
            throw new ProtocolException(sender + " has sent " + length + " bytes, and the limit is " + longest);
        }
        byte[] body = new byte[length];
        in.readFully(body);
        return new LaunchMessage(kind, number, body);
    }

    public void writeTo(OutputStream stream) throws IOException {
        stream.write(Encoding.of(out -> {
            out.writeInt(Version.WIRE);
            out.writeByte(kind);
            out.writeInt(number);
            out.writeInt(body.length);
            out.write(body);
        }));
    }

    public String text() {
        return new String(body, StandardCharsets.UTF_8);
    }
}
