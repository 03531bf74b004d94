package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.memory.access.Span;
import io.weft.messaging.protocol.Arrival;
import org.jspecify.annotations.Nullable;

/**
 * A message that has been {@linkplain Worker#claim claimed}, so that no other receive can get it. It counts against the
 * worker's budget, and a long one keeps its sender waiting, until it is received or discarded.
 */
public final class Message {
    private final Sessions sessions;
    private final Received status;
    private @Nullable Arrival arrival;

    Message(Sessions sessions, Arrival arrival) {
        this.sessions = sessions;
        this.status = Received.of(arrival.sender(), arrival);
        this.arrival = arrival;
    }

    /** Returns the sender, the tag and the size. */
    public Received status() {
        return status;
    }

    /** Starts to receive the message. It may be called once. */
    public Operation<Received> receive(Buf buffer) {
        return sessions.progress.call(() -> {
            Span span = sessions.aim("receive", buffer, true);
            Arrival claimed = arrival;
            if (claimed == null) {
                throw new WeftException(ErrorClass.STATE, "the message has been received or discarded already");
            }
            arrival = null;
            return Receiving.of(sessions, sessions.engine.receive(claimed, span));
        });
    }

    /** Throws the message away, unless it has been received. To its sender it counts as received. */
    public void discard() {
        sessions.progress.run(() -> {
            if (arrival != null) {
                sessions.engine.discard(arrival);
                arrival = null;
            }
        });
    }
}
