package io.weft.internal.collective.algorithm;

import io.weft.internal.collective.schedule.Neighborhood;
import io.weft.internal.collective.schedule.Partition;
import io.weft.internal.collective.schedule.Schedule;

/** Gather, scatter and exchange with one message for each block. Each byte moves once. */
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

    /** Exchanges blocks with any members. Empty blocks are not sent. */
    public static void exchange(Schedule schedule, Neighborhood neighbors, Partition sent, Partition received) {
        for (int turn = 0; turn < neighbors.sources().length; turn++) {
            int i = neighbors.opposed() ? turn ^ 1 : turn;
            if (neighbors.sources()[i] >= 0 && received.bytes(i) > 0) {
                schedule.receive(neighbors.sources()[i], Schedule.OUTPUT + received.offset(i), received.bytes(i));
            }
        }
        for (int i = 0; i < neighbors.destinations().length; i++) {
            if (neighbors.destinations()[i] >= 0 && sent.bytes(i) > 0) {
                schedule.send(neighbors.destinations()[i], Schedule.INPUT + sent.offset(i), sent.bytes(i));
            }
        }
    }
}
