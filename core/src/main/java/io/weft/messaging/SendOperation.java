package io.weft.messaging;

import io.weft.internal.progress.Completion;
import io.weft.internal.tag.Send;
import io.weft.internal.tag.Transfer;
import org.jspecify.annotations.Nullable;

/** A send of one or more messages. It completes when all of them have, and reports the first failure. */
final class SendOperation extends Operation<Void> implements Transfer.Observer {
    private final Connection connection;
    private final boolean inParts;
    private @Nullable Send only;
    private Completion.@Nullable Failure first;

    /** Counts the caller too, until {@link #seal}. */
    private int unfinished = 1;

    /** If one of several parts fails, the peer can no longer make sense of what follows, so the endpoint fails. */
    SendOperation(WorkerCore core, String name, Connection connection, boolean inParts) {
        super(core, name);
        this.connection = connection;
        this.inParts = inParts;
    }

    SendOperation add(@Nullable Send send) {
        if (send != null) {
            unfinished++;
            only = inParts ? null : send;
            send.observe(this);
        }
        return this;
    }

    SendOperation seal() {
        if (--unfinished == 0) {
            end(null, first);
        }
        return this;
    }

    @Override
    public void onEnd(Transfer transfer) {
        Completion.Failure failure = transfer.failure();
        if (failure != null && first == null) {
            first = failure;
            if (inParts) {
                connection.failSoon(failure);
            }
        }
        only = null;
        transfer.release();
        seal();
    }

    @Override
    boolean tryCancelling() {
        return only != null && only.cancel(CANCELLED);
    }
}
