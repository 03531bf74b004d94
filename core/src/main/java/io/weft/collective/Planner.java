package io.weft.collective;

import io.weft.base.settings.Settings;
import io.weft.collective.algorithm.Bruck;
import io.weft.collective.algorithm.Butterfly;
import io.weft.collective.algorithm.Dissemination;
import io.weft.collective.algorithm.Linear;
import io.weft.collective.algorithm.Pairwise;
import io.weft.collective.algorithm.Ring;
import io.weft.collective.algorithm.Trees;
import io.weft.collective.algorithm.TwoLevels;
import io.weft.collective.schedule.Islands;
import io.weft.collective.schedule.Partition;
import io.weft.collective.schedule.Schedule;
import org.jspecify.annotations.Nullable;

/** Writes the schedule of each collective by the algorithm that suits it. Where it is given islands, it goes in two levels. */
public final class Planner {
    final Choices choices;
    private final Partition partition = new Partition();

    public Planner(Settings settings) {
        this.choices = new Choices(settings);
    }

    public void barrier(Schedule schedule, @Nullable Islands islands) {
        if (islands == null || TwoLevels.reduceToLeader(schedule, islands, 0, 0)) {
            Dissemination.barrier(schedule);
        }
        spread(schedule, islands, 0, 0);
    }

    public void broadcast(Schedule schedule, @Nullable Islands islands, int root, long bytes) {
        if (islands == null) {
            broadcast(schedule, root, bytes);
        } else if (islands.leads(root)) {
            islands.meet(schedule, root);
            broadcast(schedule, islands.of(root), bytes);
        }
        spread(schedule, islands, root, bytes);
    }

    private void broadcast(Schedule schedule, int root, long bytes) {
        if (choices.broadcastsByRing(bytes, schedule.size())) {
            Ring.broadcast(schedule, root, partition.even(bytes, schedule.size(), Long.BYTES));
        } else {
            Trees.broadcast(schedule, root, bytes);
        }
    }

    /** The unit is the bytes that must stay together. */
    public void reduce(Schedule schedule, @Nullable Islands islands, int root, long bytes, int unit) {
        if (islands != null && !TwoLevels.reduceToLeader(schedule, islands, root, bytes)) {
            return;
        }
        int top = islands == null ? root : islands.of(root);
        if (choices.reducesPairwise(bytes, schedule.size())) {
            Pairwise.reduce(schedule, top, partition.even(bytes, schedule.size(), unit));
        } else {
            Trees.reduce(schedule, top, Schedule.OUTPUT, bytes);
        }
    }

    public void allReduce(Schedule schedule, @Nullable Islands islands, long bytes, int unit) {
        if (islands == null || TwoLevels.reduceToLeader(schedule, islands, 0, bytes)) {
            if (choices.allReducesByHalving(bytes)) {
                Butterfly.halving(schedule, bytes, unit);
            } else {
                Butterfly.doubling(schedule, bytes);
            }
        }
        spread(schedule, islands, 0, bytes);
    }

    /** With islands, the blocks must be regular. */
    public void allGather(Schedule schedule, @Nullable Islands islands, Partition blocks) {
        long bytes = blocks.bytes(0, schedule.size());
        if (islands == null || TwoLevels.gatherToLeader(schedule, islands, blocks.bytes(0))) {
            Partition parts = islands == null ? blocks : islands.parts(partition, blocks.bytes(0));
            if (choices.allGathersByRing(bytes, schedule.size())) {
                Ring.allGather(schedule, parts);
            } else {
                Bruck.allGather(schedule, parts);
            }
        }
        spread(schedule, islands, 0, bytes);
    }

    private static void spread(Schedule schedule, @Nullable Islands islands, int root, long bytes) {
        if (islands != null) {
            TwoLevels.spread(schedule, islands, root, bytes);
        }
    }

    public void reduceScatter(Schedule schedule, Partition blocks, long bytes) {
        if (choices.reduceScattersPairwise(bytes, schedule.size())) {
            Pairwise.reduceScatter(schedule, blocks, Schedule.OUTPUT);
        } else {
            long whole = schedule.scratch(schedule.rank() == 0 ? bytes : 0);
            Trees.reduce(schedule, 0, whole, bytes);
            schedule.await();
            Trees.scatter(schedule, 0, whole, blocks);
        }
    }

    public void gather(Schedule schedule, int root, Partition blocks, long ownBytes) {
        if (!blocks.isRegular() || choices.gathersLinearly(ownBytes, schedule.size())) {
            Linear.gather(schedule, root, Schedule.INPUT, ownBytes, blocks);
        } else {
            Trees.gather(schedule, root, blocks);
        }
    }

    public void scatter(Schedule schedule, int root, Partition blocks, long ownBytes) {
        if (!blocks.isRegular() || choices.scattersLinearly(ownBytes, schedule.size())) {
            Linear.scatter(schedule, root, ownBytes, blocks);
        } else {
            Trees.scatter(schedule, root, Schedule.INPUT, blocks);
        }
    }

    public void allToAll(Schedule schedule, Partition sent, Partition received) {
        if (!sent.isRegular() || choices.exchangesPairwise(sent.bytes(0), schedule.size())) {
            Pairwise.allToAll(schedule, sent, received);
        } else {
            Bruck.allToAll(schedule, sent.bytes(0));
        }
    }
}
