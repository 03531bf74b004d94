package io.weft.internal.collective;

import static java.util.Objects.requireNonNull;

import io.weft.internal.buffer.Span;
import io.weft.internal.collective.schedule.Execution;
import io.weft.internal.collective.schedule.Schedule;
import io.weft.internal.collective.schedule.Team;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import org.jspecify.annotations.Nullable;

/** Runs each schedule of a team at once, or sets it aside for later. That is all that the forms of a collective differ in. */
public final class ScheduleRunner {
    private final Team team;
    private final CollectiveContext context;
    private @Nullable Execution current;
    /** The thread whose next collective is only prepared. */
    @Nullable
    Thread deferrer;

    ScheduleRunner(Team team, CollectiveContext context) {
        this.team = team;
        this.context = context;
    }

    /** Makes the next collective only prepare its execution. */
    public void defer() {
        deferrer = Thread.currentThread();
        current = null;
    }

    public boolean isDeferring() {
        return Thread.currentThread().equals(deferrer);
    }

    public boolean isDeferringElsewhere() {
        return deferrer != null && !isDeferring();
    }

    public boolean hasDeferred() {
        return deferrer != null && current != null;
    }

    /** Stops deferring, and returns what was prepared, if anything. */
    public @Nullable Execution takeDeferred() {
        Execution prepared = current;
        deferrer = null;
        current = null;
        return prepared;
    }

    Schedule begin() {
        current = deferrer != null ? context.newExecution() : context.borrow();
        return current.schedule().begin(team.rank(), team.size());
    }

    Schedule begin(Op op, ElementType type) {
        Schedule schedule = begin();
        requireNonNull(current).reduceBy(op, type);
        return schedule;
    }

    void run(int signature, Span input, Span output) {
        Execution execution = requireNonNull(current);
        if (deferrer != null) {
            execution.prepare(team, signature, input, output);
            return;
        }
        try {
            execution.run(team, signature, input, output);
        } finally {
            context.giveBack(execution);
        }
    }
}
