package io.weft.messaging;

import io.weft.internal.tag.UnexpectedMessage;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The pending claims (matched probes) of a worker, oldest first. */
final class Claims {
    private final WorkerCore core;
    private final Set<Claim> waiting = new LinkedHashSet<>();

    private final class Claim extends InputOperation<Message> {
        final long tag;
        final long mask;

        Claim(long tag, long mask) {
            super(Claims.this.core, "claim");
            this.tag = tag;
            this.mask = mask;
        }

        @Override
        boolean tryWithdrawing() {
            return waiting.remove(this);
        }

        @Override
        void repost() {
            UnexpectedMessage arrival = core.engine.claim(Connection.TAGGED, tag, mask);
            if (arrival != null) {
                end(new Message(core, arrival), null);
            } else {
                waiting.add(this);
            }
        }
    }

    Claims(WorkerCore core) {
        this.core = core;
    }

    Operation<Message> start(long tag, long mask) {
        Claim claim = new Claim(tag, mask);
        claim.repost();
        return claim;
    }

    /** Gives a message to the first claim that accepts it, and tells whether one did. */
    boolean offer(UnexpectedMessage arrival) {
        for (Claim claim : waiting) {
            if (((claim.tag ^ arrival.tag()) & claim.mask) == 0) {
                waiting.remove(claim);
                claim.end(new Message(core, arrival), null);
                return true;
            }
        }
        return false;
    }

    List<InputOperation<?>> waiting() {
        return List.copyOf(waiting);
    }
}
