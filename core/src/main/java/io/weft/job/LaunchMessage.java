package io.weft.job;

import io.weft.base.Encoding;
import io.weft.base.Version;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/**
 * A request from a rank to Weft's launcher, or the one reply to it. They travel on loopback only.
 *
 * <pre>
 *  wire version:32 | kind:8 | number:32 | length:16 | body
 *
 *  JOIN     rank     the secret     OK
 *  RETURNED rank     the secret     OK; in place of JOIN, for a rank that has ended in a shared JVM
 *  PUBLISH           the address    OK
 *  LOOKUP   rank                    OK with the address, once it is published
 *  LEAVE                            OK
 *  ABORT    status   the reason     OK
 *  SPAWN             the request    OK, once its processes are started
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
    private static final int LONGEST_TEXT = 2000;

    public static LaunchMessage of(int kind, int number, String text) {
        String start = text.substring(0, Math.min(text.length(), LONGEST_TEXT));
        return new LaunchMessage(kind, number, start.getBytes(StandardCharsets.UTF_8));
    }

    public static LaunchMessage read(DataInputStream in, String sender) throws IOException {
        Version.requireWire(in.readInt(), sender);
        return new LaunchMessage(in.readUnsignedByte(), in.readInt(), Encoding.readField(in));
    }

    public void writeTo(OutputStream stream) throws IOException {
        stream.write(Encoding.of(out -> {
            out.writeInt(Version.WIRE);
            out.writeByte(kind);
            out.writeInt(number);
            Encoding.writeField(out, body);
        }));
    }

    public String text() {
        return new String(body, StandardCharsets.UTF_8);
    }
}
