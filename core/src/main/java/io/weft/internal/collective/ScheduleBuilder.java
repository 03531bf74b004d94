package io.weft.internal.collective;

import io.weft.internal.collective.algorithm.Bruck;
import io.weft.internal.collective.algorithm.Butterfly;
import io.weft.internal.collective.algorithm.Dissemination;
import io.weft.internal.collective.algorithm.Linear;
import io.weft.internal.collective.algorithm.Pairwise;
import io.weft.internal.collective.algorithm.Ring;
import io.weft.internal.collective.algorithm.Trees;
import io.weft.internal.collective.algorithm.TwoLevels;
import io.weft.internal.collective.schedule.NodeTopology;
import io.weft.internal.collective.schedule.Partition;
import io.weft.internal.collective.schedule.Schedule;
import io.weft.internal.config.Settings;
import org.jspecify.annotations.Nullable;

/** Writes the schedule of each collective by the algorithm that suits it. Where it is given nodes, it goes in two levels. */
public final class ScheduleBuilder {
    final DecisionTable decisions;
    private final Partition partition = new Partition();

    public ScheduleBuilder(Settings settings) {
        this.decisions = new DecisionTable(settings);
    }

    public void barrier(Schedule schedule, @Nullable NodeTopology nodes) {
        if (nodes == null || TwoLevels.reduceToLeader(schedule, nodes, 0, 0)) {
            Dissemination.barrier(schedule);
        }
        broadcastInNode(schedule, nodes, 0, 0);
    }

    public void broadcast(Schedule schedule, @Nullable NodeTopology nodes, int root, long bytes) {
        if (nodes == null) {
            broadcast(schedule, root, bytes);
        } else if (nodes.leads(root)) {
            nodes.selectLeaders(schedule, root);
            broadcast(schedule, nodes.of(root), bytes);
        }
        broadcastInNode(schedule, nodes, root, bytes);
    }

    private void broadcast(Schedule schedule, int root, long bytes) {
        if (decisions.broadcastsByRing(bytes, schedule.size())) {
            Ring.broadcast(schedule, root, partition.even(bytes, schedule.size(), Long.BYTES));
        } else {
            Trees.broadcast(schedule, root, bytes);
        }
    }

    /** The unit is the bytes that must stay together. */
    public void reduce(Schedule schedule, @Nullable NodeTopology nodes, int root, long bytes, int unit) {
        if (nodes != null && !TwoLevels.reduceToLeader(schedule, nodes, root, bytes)) {
            return;
        }
        int top = nodes == null ? root : nodes.of(root);
        if (decisions.reducesPairwise(bytes, schedule.size())) {
            Pairwise.reduce(schedule, top, partition.even(bytes, schedule.size(), unit));
        } else {
            Trees.reduce(schedule, top, Schedule.OUTPUT, bytes);
        }
    }

    public void allReduce(Schedule schedule, @Nullable NodeTopology nodes, long bytes, int unit) {
        if (nodes == null || TwoLevels.reduceToLeader(schedule, nodes, 0, bytes)) {
            if (decisions.allReducesByHalving(bytes)) {
                Butterfly.halving(schedule, bytes, unit);
            } else {
                Butterfly.doubling(schedule, bytes);
            }
        }
        broadcastInNode(schedule, nodes, 0, bytes);
    }

    /** With nodes, the blocks must be regular. */
    public void allGather(Schedule schedule, @Nullable NodeTopology nodes, Partition blocks) {
        long bytes = blocks.bytes(0, schedule.size());
        if (nodes == null || TwoLevels.gatherToLeader(schedule, nodes, blocks.bytes(0))) {
            Partition parts = nodes == null ? blocks : nodes.parts(partition, blocks.bytes(0));
            if (decisions.allGathersByRing(bytes, schedule.size())) {
                Ring.allGather(schedule, parts);
            } else {
                Bruck.allGather(schedule, parts);
            }
        }
        broadcastInNode(schedule, nodes, 0, bytes);
    }

    private static void broadcastInNode(Schedule schedule, @Nullable NodeTopology nodes, int root, long bytes) {
        if (nodes != null) {
            TwoLevels.broadcastInNode(schedule, nodes, root, bytes);
        }
    }

    public void reduceScatter(Schedule schedule, Partition blocks, long bytes) {
        if (decisions.reduceScattersPairwise(bytes, schedule.size())) {
            Pairwise.reduceScatter(schedule, blocks, Schedule.OUTPUT);
        } else {
            long whole = schedule.scratch(schedule.rank() == 0 ? bytes : 0);
            Trees.reduce(schedule, 0, whole, bytes);
            schedule.await();
            Trees.scatter(schedule, 0, whole, blocks);
        }
    }

    public void gather(Schedule schedule, int root, Partition blocks, long ownBytes) {
        if (!blocks.isRegular() || decisions.gathersLinearly(ownBytes, schedule.size())) {
            Linear.gather(schedule, root, Schedule.INPUT, ownBytes, blocks);
        } else {
            Trees.gather(schedule, root, blocks);
        }
    }

    public void scatter(Schedule schedule, int root, Partition blocks, long ownBytes) {
        if (!blocks.isRegular() || decisions.scattersLinearly(ownBytes, schedule.size())) {
            Linear.scatter(schedule, root, ownBytes, blocks);
        } else {
            Trees.scatter(schedule, root, Schedule.INPUT, blocks);
        }
    }

    public void allToAll(Schedule schedule, Partition sent, Partition received) {
        if (!sent.isRegular() || decisions.exchangesPairwise(sent.bytes(0), schedule.size())) {
            Pairwise.allToAll(schedule, sent, received);
        } else {
            Bruck.allToAll(schedule, sent.bytes(0));
        }
    }
}
