package io.weft.messaging;

import io.weft.messaging.protocol.Arrival;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The claims that wait for a tagged message, oldest first. */
final class Claims {
    private final Sessions sessions;
    private final Set<Claim> waiting = new LinkedHashSet<>();

    private final class Claim extends Intake<Message> {
        final long tag;
        final long mask;

        Claim(long tag, long mask) {
            super(Claims.this.sessions, "claim");
            this.tag = tag;
            this.mask = mask;
        }

        @Override
        boolean tryWithdrawing() {
            return waiting.remove(this);
        }

        @Override
        void repost() {
            Arrival arrival = sessions.engine.claim(Session.TAGGED, tag, mask);
            if (arrival != null) {
                end(new Message(sessions, arrival), null);
            } else {
                waiting.add(this);
            }
        }
    }

    Claims(Sessions sessions) {
        this.sessions = sessions;
    }

    Operation<Message> start(long tag, long mask) {
        Claim claim = new Claim(tag, mask);
        claim.repost();
        return claim;
    }

    /** Gives a message to the first claim that accepts it, and tells whether one did. */
    boolean offer(Arrival arrival) {
        for (Claim claim : waiting) {
            if (((claim.tag ^ arrival.tag()) & claim.mask) == 0) {
                waiting.remove(claim);
                claim.end(new Message(sessions, arrival), null);
                return true;
            }
        }
        return false;
    }

    List<Intake<?>> waiting() {
        return List.copyOf(waiting);
    }
}
