package io.weft.collective;

import io.weft.collective.schedule.Execution;
import io.weft.memory.access.Reducer;
import io.weft.memory.access.Span;
import io.weft.messaging.protocol.Engine;
import io.weft.transport.SharedMemory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;

/** What all the teams of one rank share for their collectives. */
public final class Workshop {

    final Span nothing = new Span();
    final Planner planner;

    /** The memory of this rank's boards. */
    final Set<SharedMemory> boards = new HashSet<>();

    private final Engine engine;
    private final Reducer reducer = new Reducer();

    /** There are as many as threads have ever been in blocking collectives at once. */
    private final Deque<Execution> idle = new ArrayDeque<>();

    public Workshop(Engine engine) {
        this.engine = engine;
        this.planner = new Planner(engine.settings());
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
        boards.forEach(SharedMemory::close);
        boards.clear();
    }
}
