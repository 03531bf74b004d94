package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.messaging.protocol.Condition;
import io.weft.messaging.protocol.Wait;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Work of several steps that the engine takes further whenever the rank is in a call. */
final class Task implements Activity {
    private final Caller caller;
    private final Condition work;
    private boolean ended;
    private @Nullable WeftException failure;

    /** Starts work, which goes on each time that it is asked whether it is met. If it throws, it is given up. */
    Task(Caller caller, Condition work, Runnable giveUp) {
        this.caller = caller;
        this.work = work;
        caller.engine.pursue(() -> advance(giveUp));
    }

    private boolean advance(Runnable giveUp) {
        try {
            ended = work.isMet();
        } catch (RuntimeException e) {
            failure = e instanceof WeftException known
                    ? known
                    : caller.rank.error(ErrorClass.OPERATION, "a non-blocking collective failed: " + e, e);
            giveUp.run();
            ended = true;
        }
        return ended;
    }

    @Override
    public boolean isMet() {
        return ended;
    }

    @Override
    public boolean explain(List<Wait> waits) {
        return ended || work.explain(waits);
    }

    @Override
    public Status finish() {
        if (failure != null) {
            throw failure;
        }
        return Status.EMPTY;
    }
}
