package io.weft.messaging;

import io.weft.internal.progress.Completion;
import org.jspecify.annotations.Nullable;

/** The flushes of several endpoints. It completes when all of them have, and reports the first failure. */
final class WorkerFlush extends Operation<Void> {
    private Completion.@Nullable Failure first;

    /** Counts the caller too, until {@link #seal}. */
    private int unfinished = 1;

    WorkerFlush(WorkerCore core, Completion.@Nullable Failure earlier) {
        super(core, "flush");
        this.first = earlier;
    }

    void add(Connection connection) {
        unfinished++;
        connection.rma().origin().flush((_, failure) -> {
            first = first != null ? first : failure;
            seal();
        });
    }

    WorkerFlush seal() {
        if (--unfinished == 0) {
            end(null, first);
        }
        return this;
    }
}
