package io.weft.messaging;

import io.weft.internal.progress.Completion;
import io.weft.internal.tag.Send;
import io.weft.internal.tag.Transfer;
import org.jspecify.annotations.Nullable;

/** A send of one or more messages. */
final class SendOperation extends CompoundOperation implements Transfer.Observer {
    private final Connection connection;
    private final boolean inParts;
    private @Nullable Send only;

    /** If one of several parts fails, the peer can no longer make sense of what follows, so the endpoint fails. */
    SendOperation(WorkerCore core, String name, Connection connection, boolean inParts) {
        super(core, name);
        this.connection = connection;
        this.inParts = inParts;
    }

    SendOperation add(@Nullable Send send) {
        if (send != null) {
            addPart();
            only = inParts ? null : send;
            send.observe(this);
        }
        return this;
    }

    @Override
    public void onEnd(Transfer transfer) {
        Completion.Failure failure = transfer.failure();
        if (failure != null && inParts) {
            connection.failSoon(failure);
        }
        only = null;
        transfer.release();
        endPart(failure);
    }

    @Override
    boolean tryCancelling() {
        return only != null && only.cancel(CANCELLED);
    }
}
