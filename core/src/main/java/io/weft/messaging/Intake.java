package io.weft.messaging;

import io.weft.messaging.protocol.Transfer;

/**
 * An operation that takes whatever comes next: a receive, a claim or a read. A program whose wait for it has thrown may
 * never look at it again, so it is set aside then, and takes something only while the program asks about it.
 */
abstract class Intake<T> extends Operation<T> {
    final Sessions sessions;
    private volatile boolean aside;

    /** Whether a thread or a callback has been waiting for it since it was last set aside. */
    private boolean watched;

    Intake(Sessions sessions, String name) {
        super(sessions.driver, name);
        this.sessions = sessions;
    }

    /** Stops taking, and returns false if it has begun on a message that only it can finish. */
    abstract boolean tryWithdrawing();

    /** Undoes {@link #tryWithdrawing}, and may end the operation. */
    abstract void repost();

    /** Ends it after it has been withdrawn. */
    void endWithdrawn(Transfer.Failure cause) {
        end(null, cause);
    }

    /** Tells whether any endpoint can end it, so that the end of one does not. */
    boolean isForAnyEndpoint() {
        return true;
    }

    @Override
    final boolean needsAttention() {
        return aside || (sessions.isolation != null && isForAnyEndpoint());
    }

    @Override
    final void attend(boolean waiting) {
        if (isRaised()) {
            return;
        }
        boolean wasAside = aside;
        if (wasAside && sessions.driver.isClosed()) {
            endWithdrawn(Sessions.CLOSED);
        } else if (wasAside) {
            aside = false;
            repost();
        }
        if (sessions.isolation != null && isForAnyEndpoint()) {
            tryEnding(sessions.isolation);
        }
        if (wasAside && !waiting) {
            trySettingAside();
        }
    }

    @Override
    final void watch() {
        watched = true;
    }

    /** Learns that no message can come any more. If nobody waits yet, the program may be about to connect again. */
    final void onIsolation(Transfer.Failure cause) {
        if (watched) {
            tryEnding(cause);
        }
    }

    @Override
    final boolean trySettingAside() {
        if (!isRaised() && !aside && !isAwaitedByOthers() && tryWithdrawing()) {
            aside = true;
            watched = false;
        }
        return aside;
    }

    @Override
    final boolean tryCancelling() {
        return tryEnding(CANCELLED);
    }

    final boolean tryEnding(Transfer.Failure cause) {
        boolean withdrawn = !isRaised() && (aside || tryWithdrawing());
        if (withdrawn) {
            aside = false;
            endWithdrawn(cause);
        }
        return withdrawn;
    }
}
