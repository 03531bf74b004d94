package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.internal.tag.Receive;
import io.weft.internal.tag.UnexpectedMessage;
import io.weft.memory.Buf;
import org.jspecify.annotations.Nullable;

/** A message that a matched probe has reserved, and that no other receive can get. It is received once. */
public final class ClaimedMessage {
    private final CommunicatorState owner;
    private final Status status;

    /** Null if it is from nobody, or has been received. */
    private @Nullable UnexpectedMessage arrival;

    private boolean received;

    ClaimedMessage(CommunicatorState owner, Status status, @Nullable UnexpectedMessage arrival) {
        this.owner = owner;
        this.status = status;
        this.arrival = arrival;
    }

    /** Describes the message. */
    public Status status() {
        return status;
    }

    /** Receives the message, as {@link Communicator#receive(Buf, int, int)} does. */
    public Status receive(Buf buffer) {
        return receiveAsync(buffer).await();
    }

    /** Starts a {@link #receive}. */
    public Request receiveAsync(Buf buffer) {
        return receiveInto(owner.caller.output(buffer));
    }

    Request receiveInto(Argument buffer) {
        return owner.call(() -> {
            if (received) {
                throw owner.error(ErrorClass.REQUEST, "the message of " + status + " has been received already");
            }
            owner.requireUnrevoked("receive");
            owner.requireUsable("receive", buffer, true);
            Receive receive = arrival == null ? null : owner.caller.engine.receive(arrival, buffer.span);
            received = true;
            arrival = null;
            return new Request(owner, receive, buffer);
        });
    }
}
