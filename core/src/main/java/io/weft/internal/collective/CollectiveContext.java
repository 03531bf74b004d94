package io.weft.internal.collective;

import io.weft.internal.buffer.Reducer;
import io.weft.internal.buffer.Span;
import io.weft.internal.collective.schedule.Execution;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.transport.SharedMemory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;

/** What all the teams of one rank share for their collectives. */
public final class CollectiveContext {

    final Span nothing = new Span();
    final ScheduleBuilder builder;

    /** The shared memory of this rank's teams. */
    final Set<SharedMemory> regions = new HashSet<>();

    private final TagEngine engine;
    private final Reducer reducer = new Reducer();

    /** There are as many as threads have ever been in blocking collectives at once. */
    private final Deque<Execution> idle = new ArrayDeque<>();

    public CollectiveContext(TagEngine engine) {
        this.engine = engine;
        this.builder = new ScheduleBuilder(engine.settings());
    }

    Execution newExecution() {
        return new Execution(engine, reducer);
    }

    Execution borrow() {
        return idle.isEmpty() ? newExecution() : idle.pop();
    }

    void giveBack(Execution execution) {
        idle.push(execution);
    }

    public void close() {
        idle.forEach(Execution::close);
        regions.forEach(SharedMemory::close);
        regions.clear();
    }
}
