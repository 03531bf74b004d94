package io.weft.internal.rma;

import io.weft.internal.progress.Completion;
import io.weft.internal.progress.ProgressEngine;
import io.weft.internal.progress.Wait;
import io.weft.internal.tag.Peer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One access to a peer's memory that is under way. */
public class RmaRequest extends Completion implements Origin.Outcome {
    final Peer peer;
    private long value;

    public RmaRequest(RemoteRegion region) {
        this.peer = region.peer();
    }

    /** Returns the old value of an atomic's word, once it has ended. */
    public final long value() {
        return value;
    }

    /** Waits for the end with the engine's lock held, and returns the value or throws the failure. */
    public final long await(ProgressEngine progress) {
        progress.await(this);
        throwIfFailed();
        return value;
    }

    final void throwIfFailed() {
        Failure cause = failure();
        if (cause != null) {
            throw cause.toException();
        }
    }

    @Override
    public void onEnd(long oldValue, @Nullable Failure cause) {
        value = oldValue;
        recordFailure(cause);
        signal();
    }

    @Override
    public final boolean explain(List<Wait> waits) {
        return isMet() || waits.add(Wait.forAccess(peer.id()));
    }
}
