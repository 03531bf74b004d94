package io.weft.messaging;

import io.weft.internal.progress.Completion;
import org.jspecify.annotations.Nullable;

/** An operation of any number of parts. It completes when all of them have, and reports the first failure. */
class CompoundOperation extends Operation<Void> {
    private Completion.@Nullable Failure first;

    /** Counts the caller too, until {@link #seal}. */
    private int unfinished = 1;

    CompoundOperation(WorkerCore core, String name) {
        super(core, name);
    }

    final void addPart() {
        unfinished++;
    }

    final void endPart(Completion.@Nullable Failure failure) {
        first = first != null ? first : failure;
        if (--unfinished == 0) {
            end(null, first);
        }
    }

    /** Says that all parts have been added. */
    final Operation<Void> seal() {
        endPart(null);
        return this;
    }
}
