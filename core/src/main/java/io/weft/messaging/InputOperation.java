package io.weft.messaging;

import io.weft.internal.progress.Completion;

/**
 * An operation that consumes incoming data: a receive, a claim or a read. After a wait for it has thrown, the program may never
 * look at it again. So it is suspended, and consumes data only while the program awaits or tests it.
 */
abstract class InputOperation<T> extends Operation<T> {
    private volatile boolean aside;

    InputOperation(WorkerCore core, String name) {
        super(core, name);
    }

    /** Stops matching messages. Returns false if it has already begun to receive one, which it must then finish. */
    abstract boolean tryWithdrawing();

    /** Undoes {@link #tryWithdrawing}, and may end the operation. */
    abstract void repost();

    /** Ends it after it has been withdrawn. */
    void endWithdrawn(Completion.Failure cause) {
        end(null, cause);
    }

    /** Tells whether a message from any endpoint can complete it, so that it outlives a single endpoint. */
    boolean isForAnyEndpoint() {
        return true;
    }

    @Override
    final boolean needsAttention() {
        return aside || (core.isolation != null && isForAnyEndpoint());
    }

    @Override
    final void resume() {
        boolean wasAside = aside;
        if (wasAside && core.progress.isClosed()) {
            tryEnding(WorkerCore.CLOSED);
        } else if (wasAside) {
            aside = false;
            repost();
        }
        if (core.isolation != null && isForAnyEndpoint()) {
            tryEnding(core.isolation);
        }
        if (wasAside) {
            trySettingAside();
        }
    }

    @Override
    final boolean trySettingAside() {
        if (!aside && !hasEnded() && !isAwaited() && tryWithdrawing()) {
            aside = true;
        }
        return aside;
    }

    @Override
    final boolean tryCancelling() {
        return tryEnding(CANCELLED);
    }

    final boolean tryEnding(Completion.Failure cause) {
        boolean withdrawn = !hasEnded() && (aside || tryWithdrawing());
        if (withdrawn) {
            aside = false;
            endWithdrawn(cause);
        }
        return withdrawn;
    }
}
