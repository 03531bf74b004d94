package io.weft.internal.monitor;

import io.weft.internal.util.Encoding;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;

/** What a rank tells the arbiter. Those of one rank arrive in their order, except for {@link Whereabouts}. */
public sealed interface RankReport extends Wire.Writable {
    /**
     * The rank has been waiting for a while, and only its peers can end that.
     *
     * @param overdue whether that has lasted for longer than any message should take
     */
    record Stalled(boolean overdue) implements RankReport {
        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, 0, overdue);
        }
    }

    /** Something has changed since {@link Stalled}. */
    record Resumed() implements RankReport {
        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, 1);
        }
    }

    /**
     * Answers an inquiry: nothing has changed since {@link Stalled}, and the rank has looked again since it was asked.
     *
     * @param watchesMemory whether a store by any rank could end its wait
     * @param mayStore whether it has threads that could make such a store
     * @param mayCall whether those threads could also make calls, so that the job may yet go on
     */
    record Testimony(
            int wave,
            boolean watchesMemory,
            boolean mayStore,
            boolean mayCall,
            List<ThreadReport> stances,
            RankSummary ledger)
            implements RankReport {
        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, 2, wave, watchesMemory, mayStore, mayCall, stances, ledger);
        }
    }

    /** Answers a survey. */
    record Whereabouts(int survey, List<ThreadReport> stances) implements RankReport {
        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, 3, survey, stances);
        }
    }

    /** The rank has closed, and will send no more. */
    record Farewell(RankSummary ledger) implements RankReport {
        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, 4, ledger);
        }
    }

    /** Words for the user, of which the job prints only the first on each topic. */
    record Remark(String topic, String text) implements RankReport {
        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, 5, topic, text);
        }
    }

    /** The rank has lost touch with a peer, and asks whether that has died or closed. */
    record Suspicion(int peer) implements RankReport {
        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, 6, peer);
        }
    }

    record Revocation(long context, List<Integer> members) implements RankReport {
        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, 7, context, members);
        }
    }

    /** The rank's part in one of a communicator's agreements, with the deaths that it has acknowledged. */
    record Vote(long context, int round, List<Integer> members, List<Integer> acknowledged, long value)
            implements RankReport {
        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, 8, context, round, members, acknowledged, value);
        }
    }

    default byte[] encode() {
        return Encoding.of(this::writeTo);
    }

    static RankReport decode(byte[] bytes) throws IOException {
        DataInputStream in = Encoding.reader(bytes);
        return switch (in.readInt()) {
            case 0 -> new Stalled(in.readBoolean());
            case 1 -> new Resumed();
            case 2 ->
                new Testimony(
                        in.readInt(),
                        in.readBoolean(),
                        in.readBoolean(),
                        in.readBoolean(),
                        Wire.list(in, ThreadReport::read),
                        RankSummary.read(in));
            case 3 -> new Whereabouts(in.readInt(), Wire.list(in, ThreadReport::read));
            case 4 -> new Farewell(RankSummary.read(in));
            case 5 -> new Remark(Wire.text(in), Wire.text(in));
            case 6 -> new Suspicion(in.readInt());
            case 7 -> new Revocation(in.readLong(), Wire.ranks(in));
            case 8 -> new Vote(in.readLong(), in.readInt(), Wire.ranks(in), Wire.ranks(in), in.readLong());
            default -> throw new ProtocolException("a statement of an unknown kind");
        };
    }
}
