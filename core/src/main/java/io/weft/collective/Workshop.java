package io.weft.collective;

import io.weft.collective.schedule.Execution;
import io.weft.collective.schedule.Partition;
import io.weft.collective.schedule.Schedule;
import io.weft.memory.access.Reducer;
import io.weft.memory.access.Span;
import io.weft.messaging.protocol.Engine;
import io.weft.transport.SharedMemory;
import java.util.HashSet;
import java.util.Set;

/** What all the teams of one rank share for their blocking collectives, of which only one runs at a time. */
public final class Workshop {
    final Schedule schedule = new Schedule();
    final Reducer reducer = new Reducer();
    final Partition partition = new Partition();
    final Span nothing = new Span();
    final Execution execution;
    final Choices choices;

    /** The memory of this rank's boards. */
    final Set<SharedMemory> boards = new HashSet<>();

    public Workshop(Engine engine) {
        this.execution = new Execution(engine, schedule, reducer);
        this.choices = new Choices(engine.settings());
    }

    public void close() {
        execution.close();
        boards.forEach(SharedMemory::close);
        boards.clear();
    }
}
