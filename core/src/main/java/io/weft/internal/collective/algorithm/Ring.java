package io.weft.internal.collective.algorithm;

import io.weft.internal.collective.schedule.Partition;
import io.weft.internal.collective.schedule.Schedule;

/** Collectives that pass blocks from neighbor to neighbor in n - 1 rounds. They suit long messages. */
public final class Ring {
    private Ring() {}

    public static void allGather(Schedule schedule, Partition blocks) {
        int own = schedule.rank();
        if (schedule.size() > 1) {
            // The first round sends the input and not its fresh copy, which would have to come from this core's cache.
            int previous = schedule.around(-1);
            schedule.receive(previous, Schedule.OUTPUT + blocks.offset(previous), blocks.bytes(previous));
            schedule.send(schedule.around(1), Schedule.INPUT, blocks.bytes(own));
        }
        schedule.copy(Schedule.INPUT, Schedule.OUTPUT + blocks.offset(own), blocks.bytes(own));
        schedule.await();
        circulate(schedule, blocks, 1, -1);
    }

    /** Scatters the root's buffer and gathers it everywhere, so that no rank sends much more than twice its size. */
    public static void broadcast(Schedule schedule, int root, Partition blocks) {
        Trees.scatterWithin(schedule, schedule.tree(root), Schedule.OUTPUT, blocks);
        schedule.await();
        circulate(schedule, blocks, 0, root);
    }

    /** Passes the blocks around. Nothing goes to the rank that is {@code complete}, whose buffer may be read-only. */
    private static void circulate(Schedule schedule, Partition blocks, int firstRound, int complete) {
        for (int round = firstRound; round < schedule.size() - 1; round++) {
            int outgoing = schedule.around(-round);
            int incoming = schedule.around(-round - 1);
            if (schedule.rank() != complete) {
                schedule.receive(
                        schedule.around(-1), Schedule.OUTPUT + blocks.offset(incoming), blocks.bytes(incoming));
            }
            if (schedule.around(1) != complete) {
                schedule.send(schedule.around(1), Schedule.OUTPUT + blocks.offset(outgoing), blocks.bytes(outgoing));
            }
            schedule.await();
        }
    }
}
