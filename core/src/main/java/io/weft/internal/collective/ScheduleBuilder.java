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
import io.weft.internal.config.Algorithm;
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
            switch (decisions.forBarrier()) {
                case DISSEMINATION -> Dissemination.barrier(schedule);
                default -> throw missing("barrier");
            }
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
        switch (decisions.forBroadcast(bytes, schedule.size())) {
            case SCATTER_ALLGATHER ->
                Ring.broadcast(schedule, root, partition.even(bytes, schedule.size(), Long.BYTES));
            case TREE -> Trees.broadcast(schedule, root, bytes);
            default -> throw missing("broadcast");
        }
    }

    /** The unit is the bytes that must stay together. */
    public void reduce(Schedule schedule, @Nullable NodeTopology nodes, int root, long bytes, int unit) {
        if (nodes != null && !TwoLevels.reduceToLeader(schedule, nodes, root, bytes)) {
            return;
        }
        int top = nodes == null ? root : nodes.of(root);
        switch (decisions.forReduce(bytes, schedule.size())) {
            case SCATTER_GATHER -> Pairwise.reduce(schedule, top, partition.even(bytes, schedule.size(), unit));
            case TREE -> Trees.reduce(schedule, top, Schedule.OUTPUT, bytes);
            default -> throw missing("reduce");
        }
    }

    public void allReduce(Schedule schedule, @Nullable NodeTopology nodes, long bytes, int unit) {
        if (nodes == null || TwoLevels.reduceToLeader(schedule, nodes, 0, bytes)) {
            switch (decisions.forAllReduce(bytes)) {
                case HALVING -> Butterfly.halving(schedule, bytes, unit);
                case DOUBLING -> Butterfly.doubling(schedule, bytes);
                default -> throw missing("allreduce");
            }
        }
        broadcastInNode(schedule, nodes, 0, bytes);
    }

    /** With nodes, the blocks must be regular. */
    public void allGather(Schedule schedule, @Nullable NodeTopology nodes, Partition blocks) {
        long bytes = blocks.bytes(0, schedule.size());
        if (nodes == null || TwoLevels.gatherToLeader(schedule, nodes, blocks.bytes(0))) {
            Partition parts = nodes == null ? blocks : nodes.parts(partition, blocks.bytes(0));
            switch (decisions.forAllGather(bytes, schedule.size())) {
                case RING -> Ring.allGather(schedule, parts);
                case BRUCK -> Bruck.allGather(schedule, parts);
                default -> throw missing("allgather");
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
        switch (decisions.forReduceScatter(bytes, schedule.size())) {
            case PAIRWISE -> Pairwise.reduceScatter(schedule, blocks, Schedule.OUTPUT);
            case TREE -> {
                long whole = schedule.scratch(schedule.rank() == 0 ? bytes : 0);
                Trees.reduce(schedule, 0, whole, bytes);
                schedule.await();
                Trees.scatter(schedule, 0, whole, blocks);
            }
            default -> throw missing("reduce-scatter");
        }
    }

    public void gather(Schedule schedule, int root, Partition blocks, long ownBytes) {
        switch (blocks.isRegular() ? decisions.forGather(ownBytes, schedule.size()) : Algorithm.LINEAR) {
            case LINEAR -> Linear.gather(schedule, root, Schedule.INPUT, ownBytes, blocks);
            case TREE -> Trees.gather(schedule, root, blocks);
            default -> throw missing("gather");
        }
    }

    public void scatter(Schedule schedule, int root, Partition blocks, long ownBytes) {
        switch (blocks.isRegular() ? decisions.forScatter(ownBytes, schedule.size()) : Algorithm.LINEAR) {
            case LINEAR -> Linear.scatter(schedule, root, ownBytes, blocks);
            case TREE -> Trees.scatter(schedule, root, Schedule.INPUT, blocks);
            default -> throw missing("scatter");
        }
    }

    public void allToAll(Schedule schedule, Partition sent, Partition received) {
        switch (sent.isRegular() ? decisions.forAllToAll(sent.bytes(0), schedule.size()) : Algorithm.PAIRWISE) {
            case PAIRWISE -> Pairwise.allToAll(schedule, sent, received);
            case BRUCK -> Bruck.allToAll(schedule, sent.bytes(0));
            default -> throw missing("all-to-all");
        }
    }

    private static IllegalStateException missing(String collective) {
        return new IllegalStateException("the setting of " + collective + " allows an algorithm that has no schedule");
    }
}
