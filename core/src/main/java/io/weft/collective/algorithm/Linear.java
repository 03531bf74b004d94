package io.weft.collective.algorithm;

import io.weft.collective.schedule.Partition;
import io.weft.collective.schedule.Schedule;

/** Gather and scatter with one message between the root and each rank. Each byte moves once. */
public final class Linear {
    private Linear() {}

    /** Gathers each rank's {@code bytes} at a place into the root's output. Only the root needs the blocks. */
    public static void gather(Schedule schedule, int root, long own, long bytes, Partition blocks) {
        if (schedule.rank() != root) {
            schedule.send(root, own, bytes);
            return;
        }
        for (int member = 0; member < schedule.size(); member++) {
            if (member != root) {
                schedule.receive(member, Schedule.OUTPUT + blocks.offset(member), blocks.bytes(member));
            }
        }
        schedule.copy(own, Schedule.OUTPUT + blocks.offset(root), bytes);
    }

    /** Scatters the root's input into each rank's {@code bytes} of output. Only the root needs the blocks. */
    public static void scatter(Schedule schedule, int root, long bytes, Partition blocks) {
        if (schedule.rank() != root) {
            schedule.receive(root, Schedule.OUTPUT, bytes);
            return;
        }
        for (int member = 0; member < schedule.size(); member++) {
            if (member != root) {
                schedule.send(member, Schedule.INPUT + blocks.offset(member), blocks.bytes(member));
            }
        }
        schedule.copy(Schedule.INPUT + blocks.offset(root), Schedule.OUTPUT, bytes);
    }
}
