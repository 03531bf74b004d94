package io.weft.messaging;

import io.weft.messaging.protocol.Arrival;
import io.weft.messaging.protocol.Transfer;
import java.util.LinkedHashSet;
import java.util.Set;

/** The claims that wait for a tagged message, oldest first. */
final class Claims {
    private final Sessions sessions;
    private final Set<Claim> waiting = new LinkedHashSet<>();

    private final class Claim extends Operation<Message> {
        final long tag;
        final long mask;

        Claim(long tag, long mask) {
            super(sessions.driver, "claim");
            this.tag = tag;
            this.mask = mask;
        }

        @Override
        boolean tryCancelling() {
            waiting.remove(this);
            return end(null, CANCELLED).isDone();
        }
    }

    Claims(Sessions sessions) {
        this.sessions = sessions;
    }

    Operation<Message> start(long tag, long mask) {
        Claim claim = new Claim(tag, mask);
        Arrival arrival = sessions.engine.claim(Session.TAGGED, tag, mask);
        if (arrival != null) {
            return claim.end(new Message(sessions, arrival), null);
        }
        waiting.add(claim);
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

    void breakOff(Transfer.Failure cause) {
        waiting.forEach(claim -> claim.end(null, cause));
        waiting.clear();
    }
}
