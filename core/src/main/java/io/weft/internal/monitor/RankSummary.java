package io.weft.internal.monitor;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;

/**
 * What a rank has sent, received and left undone.
 *
 * @param leftovers requests that have not ended and messages that have not been received, up to a limit
 */
public record RankSummary(List<Traffic> traffic, List<Course> courses, List<Phrase> leftovers)
        implements Wire.Writable {
    static RankSummary read(DataInputStream in) throws IOException {
        return new RankSummary(Wire.list(in, Traffic::read), Wire.list(in, Course::read), Wire.list(in, Phrase::read));
    }

    @Override
    public void writeTo(DataOutputStream out) throws IOException {
        Wire.write(out, traffic, courses, leftovers);
    }

    /**
     * The counts with one peer.
     *
     * @param lost whether the rank knows that nothing more will come from the peer
     * @param lastSent the tag and the communicator of the last message, or the empty string if that was Weft's own
     */
    public record Traffic(
            int peer, long framesOut, long framesIn, long messagesOut, long messagesIn, boolean lost, String lastSent)
            implements Wire.Writable {
        static Traffic read(DataInputStream in) throws IOException {
            return new Traffic(
                    in.readInt(),
                    in.readLong(),
                    in.readLong(),
                    in.readLong(),
                    in.readLong(),
                    in.readBoolean(),
                    Wire.text(in));
        }

        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, peer, framesOut, framesIn, messagesOut, messagesIn, lost, lastSent);
        }
    }

    /**
     * The collectives that the rank has called on one communicator.
     *
     * @param digest sums up the signatures of all of them
     * @param latest the last few, the newest last
     * @param broken whether one has thrown, so that the program knows
     */
    public record Course(long context, String name, long count, long digest, List<Step> latest, boolean broken)
            implements Wire.Writable {
        static Course read(DataInputStream in) throws IOException {
            return new Course(
                    in.readLong(),
                    Wire.text(in),
                    in.readLong(),
                    in.readLong(),
                    Wire.list(in, step -> new Step(step.readInt(), Wire.text(step))),
                    in.readBoolean());
        }

        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, context, name, count, digest, latest, broken);
        }

        long first() {
            return count - latest.size();
        }

        Step step(long number) {
            return latest.get((int) (number - first()));
        }
    }

    /** One collective call. */
    public record Step(int signature, String title) implements Wire.Writable {
        @Override
        public void writeTo(DataOutputStream out) throws IOException {
            Wire.write(out, signature, title);
        }
    }
}
