package io.weft.internal.monitor;

import io.weft.internal.util.Encoding;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;

/** What the arbiter tells a rank. They arrive in their order. */
public sealed interface Notice extends Wire.Writable {
    /** Asks for a testimony, which a rank gives only if it is still stalled. */
    record Inquiry(int wave) implements Notice {
        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, 0, wave);
        }
    }

    /** Asks where the rank is, whatever it does. */
    record Survey(int number) implements Notice {
        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, 1, number);
        }
    }

    /** Makes the rank's waits throw, since they would never end. */
    record Release(String reason) implements Notice {
        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, 2, reason);
        }
    }

    /** A rank is gone: dead, or else closed in good order. */
    record Gone(int rank, boolean dead) implements Notice {
        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, 3, rank, dead);
        }
    }

    /** Answers a suspicion: the rank has neither closed nor died so far. */
    record Running(int rank) implements Notice {
        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, 6, rank);
        }
    }

    record Revoked(long context) implements Notice {
        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, 4, context);
        }
    }

    /**
     * The outcome of an agreement, which is the same for all who get it.
     *
     * @param survivors the members that were alive, in their order
     * @param values the survivors' votes
     * @param unacknowledged whether a member is dead that some survivor had not acknowledged
     */
    record Decision(long context, int round, List<Integer> survivors, List<Long> values, boolean unacknowledged)
            implements Notice {
        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, 5, context, round, survivors, values, unacknowledged);
        }
    }

    default byte[] encode() {
        return Encoding.of(this::writeTo);
    }

    static Notice decode(byte[] bytes) throws IOException {
        DataInputStream in = Encoding.reader(bytes);
        return switch (in.readInt()) {
            case 0 -> new Inquiry(in.readInt());
            case 1 -> new Survey(in.readInt());
            case 2 -> new Release(Wire.text(in));
            case 3 -> new Gone(in.readInt(), in.readBoolean());
            case 4 -> new Revoked(in.readLong());
            case 5 ->
                new Decision(
                        in.readLong(),
                        in.readInt(),
                        Wire.ranks(in),
                        Wire.list(in, DataInputStream::readLong),
                        in.readBoolean());
            case 6 -> new Running(in.readInt());
            default -> throw new ProtocolException("a notice of an unknown kind");
        };
    }
}
