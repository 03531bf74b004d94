package io.weft.messaging;

import io.weft.internal.progress.Completion;

/**
 * An operation that takes whatever comes next: a receive, a claim or a read. A program whose wait for it has thrown may
 * never look at it again, so it is set aside then, and takes something only while the program asks about it.
 */
abstract class InputOperation<T> extends Operation<T> {
    private volatile boolean aside;

    InputOperation(WorkerCore core, String name) {
        super(core, name);
    }

    /** Stops taking, and returns false if it has begun on a message that only it can finish. */
    abstract boolean tryWithdrawing();

    /** Undoes {@link #tryWithdrawing}, and may end the operation. */
    abstract void repost();

    /** Ends it after it has been withdrawn. */
    void endWithdrawn(Completion.Failure cause) {
        end(null, cause);
    }

    /** Tells whether any endpoint can end it, so that the end of one does not. */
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
