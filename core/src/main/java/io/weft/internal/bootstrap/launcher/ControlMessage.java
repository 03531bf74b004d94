package io.weft.internal.bootstrap.launcher;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.util.Encoding;
import io.weft.internal.util.Version;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * A message between a rank, a daemon and the launcher, or between ranks that have no such launcher. A daemon forwards a rank's messages without unpacking them.
 *
 * <pre>
 *  wire version:32 | kind:8 | number:32 | length:32 | the fields, as {@link Packer} writes them
 * </pre>
 *
 * @param number the rank that the message is from, unless its kind says otherwise
 */
@SuppressWarnings("ArrayRecordComponent")
public record ControlMessage(Kind kind, int number, byte[] body) {
    public static final int MAX_BODY_BYTES = 64 << 20;
    private static final int HEADER_BYTES = 13;

    /** Each comment lists the fields. A request is answered by {@link #OK} or {@link #REFUSED}. */
    public enum Kind {
        /** The result, as bytes. */
        OK,
        /** The reason. */
        REFUSED,

        /** The secret. It opens the connection for a rank's requests. */
        JOIN,
        /** The secret. It opens the connection for {@link #NEXT_NOTICE}. */
        LISTEN,
        /** The secret. A rank has finished while its JVM runs other ranks. */
        RETURNED,
        /** The rank's address. */
        PUBLISH,
        /** Another rank. The result is its address, once that is published. */
        LOOKUP,
        FINALIZE,
        /** Milliseconds to wait. The result is one byte if a rank has left without {@link #FINALIZE} by then. */
        SKIPPED_FINALIZE,
        LEAVE,
        /** The status and the reason. */
        ABORT,
        /** A spawn request. The reply comes once its processes are started. */
        SPAWN,
        /** A report for the job monitor, as bytes. */
        REPORT,
        /** The reply comes once the cause of the rank's error has had time to be reported. */
        AWAIT_CAUSE,
        /** The report that answers the last notice, or no bytes. The result is the next notice. */
        NEXT_NOTICE,

        /** To a daemon: its own host and those below it, and the remote shell. */
        ASSIGN,
        /** To a daemon: the launch plan. */
        PLAN,
        /** From a daemon: an encoded request. The number identifies it. */
        REQUEST,
        /** To a daemon: the encoded reply to the request with this number. */
        REPLY,
        /** To a daemon: the name of a signal for its ranks. */
        SIGNAL,
        /** A host and its topology. */
        READY,
        /** The rank's exit status. */
        EXITED,
        /** The status and the message that the job fails with. Between ranks, the error class and the message. */
        FAILED,
        /** The hosts of a daemon that is unreachable, its own first, and the reason. */
        LOST,
        /** Whether it is the standard error, and the bytes. */
        OUTPUT,
        /** A line for the user. */
        PRINT,
        /** The next bytes of the flight recording of the rank's process. */
        RECORDING,
        /** Whether it is for the standard error. The reply comes when that stream's queue has room. */
        AWAIT_ROOM,
        /** The result is the next bytes of the launcher's standard input, or none at its end. */
        READ_INPUT,

        /** From the rank that runs the job monitor: a notice, as bytes. */
        NOTICE,
        /** From that rank as it closes: the ranks that have closed, each with its final report. */
        HANDOVER
    }

    public static ControlMessage of(Kind kind, int number, Object... fields) {
        return new ControlMessage(kind, number, new Packer().add(fields).toBytes());
    }

    public static ControlMessage ok(byte... result) {
        return of(Kind.OK, 0, (Object) result);
    }

    public static ControlMessage refusal(Exception reason) {
        return of(Kind.REFUSED, 0, String.valueOf(reason.getMessage()));
    }

    public static ControlMessage failure(WeftException cause) {
        return of(Kind.FAILED, 0, cause.errorClass().name(), String.valueOf(cause.getMessage()));
    }

    /** Undoes {@link #failure}. */
    public WeftException readFailure() throws IOException {
        Unpacker in = fields();
        try {
            return new WeftException(ErrorClass.valueOf(in.readString()), in.readString());
        } catch (IllegalArgumentException e) {
            throw new IOException("a failure of an unknown class", e);
        }
    }

    public static ControlMessage read(DataInputStream in, String sender, int maxBodyBytes) throws IOException {
        Version.requireWire(in.readInt(), sender);
        int kind = in.readUnsignedByte();
        int number = in.readInt();
        int length = in.readInt();
        if (kind >= Kind.values().length) {
            throw new ProtocolException(sender + " has sent a message of the unknown kind " + kind);
        }
        if (length < 0 || length > maxBodyBytes) {
            throw new ProtocolException(sender + " has sent " + length + " bytes, and the limit is " + maxBodyBytes);
        }
        byte[] body = new byte[length];
        in.readFully(body);
        return new ControlMessage(Kind.values()[kind], number, body);
    }

    public static ControlMessage decode(byte[] bytes) throws IOException {
        return read(Encoding.reader(bytes), "a daemon or its parent", Math.min(bytes.length, MAX_BODY_BYTES));
    }

    @SuppressWarnings("EnumOrdinal") // Both sides have the same wire version.
    public byte[] encode() {
        return ByteBuffer.allocate(HEADER_BYTES + body.length)
                .putInt(Version.WIRE)
                .put((byte) kind.ordinal())
                .putInt(number)
                .putInt(body.length)
                .put(body)
                .array();
    }

    public Unpacker fields() {
        return new Unpacker(body);
    }
}
