package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.progress.Completion;
import io.weft.internal.progress.Condition;
import io.weft.internal.progress.Wait;
import io.weft.internal.progress.Waiter;
import io.weft.internal.util.IdleStrategy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Work of several steps that the engine takes further whenever the rank is in a call. */
final class BackgroundActivity implements Activity {
    private final RankState caller;
    private final Condition work;

    /** Whether its buffers are confined to the thread that has started it, so that no other can take it further. */
    private final boolean confined;

    private final Thread starter = Thread.currentThread();
    private final Completion end = new Completion();
    private @Nullable WeftException failure;

    /** Starts work, which goes on each time that it is asked whether it is met. If it throws, it is given up. */
    BackgroundActivity(RankState caller, Condition work, boolean confined, Runnable giveUp) {
        this.confined = confined;
        this.caller = caller;
        this.work = work;
        caller.progress.addTask(() -> advance(giveUp));
    }

    private boolean advance(Runnable giveUp) {
        try {
            if ((confined && !starter.equals(Thread.currentThread())) || !work.isMet()) {
                return false;
            }
        } catch (RuntimeException | Error e) {
            // The program's own reduction may throw anything, and this may be the thread that serves all futures.
            failure = e instanceof WeftException known
                    ? known
                    : caller.rank.error(ErrorClass.OPERATION, "a non-blocking collective failed: " + e, e);
            giveUp.run();
        }
        end.signal();
        return true;
    }

    @Override
    public boolean isMet() {
        return end.isMet();
    }

    @Override
    public boolean isConfined() {
        return confined;
    }

    @Override
    public boolean subscribe(Waiter waiter) {
        return !confined && end.subscribe(waiter);
    }

    @Override
    public long longestNapNanos() {
        return confined ? IdleStrategy.POLLING_NAP_NANOS : Long.MAX_VALUE;
    }

    @Override
    public boolean explain(List<Wait> waits) {
        return end.isMet() || work.explain(waits);
    }

    @Override
    public Status finish() {
        if (failure != null) {
            throw failure;
        }
        return Status.EMPTY;
    }
}
