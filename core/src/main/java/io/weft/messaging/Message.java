package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.buffer.Span;
import io.weft.internal.tag.UnexpectedMessage;
import io.weft.memory.Buf;
import org.jspecify.annotations.Nullable;

/**
 * A message that has been {@linkplain Worker#claim claimed}, so that no other receive can get it. It counts against the
 * worker's budget, and a long one keeps its sender waiting, until it is received or discarded.
 */
public final class Message {
    private final WorkerCore core;
    private final Received status;
    private @Nullable UnexpectedMessage arrival;

    Message(WorkerCore core, UnexpectedMessage arrival) {
        this.core = core;
        this.status = Received.of(arrival.sender(), arrival);
        this.arrival = arrival;
    }

    /** Returns the sender, the tag and the size. */
    public Received status() {
        return status;
    }

    /** Starts to receive the message. It may be called once. */
    public Operation<Received> receive(Buf buffer) {
        return core.progress.call(() -> {
            Span span = core.wrap("receive", buffer, true);
            UnexpectedMessage claimed = arrival;
            if (claimed == null) {
                throw new WeftException(ErrorClass.STATE, "the message has been received or discarded already");
            }
            arrival = null;
            return ReceiveOperation.of(core, core.engine.receive(claimed, span));
        });
    }

    /** Discards the message, unless it has been received. The sender's operation completes as if it had been. */
    public void discard() {
        core.progress.run(() -> {
            if (arrival != null) {
                core.engine.discard(arrival);
                arrival = null;
            }
        });
    }
}
