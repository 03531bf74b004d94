package io.weft.internal.collective.algorithm;

import static io.weft.internal.collective.schedule.Schedule.INPUT;
import static io.weft.internal.collective.schedule.Schedule.OUTPUT;

import io.weft.internal.collective.schedule.NodeTopology;
import io.weft.internal.collective.schedule.Schedule;

/**
 * The steps inside a node that come before and after those among the nodes' leaders. Only a leader's messages cross
 * the network.
 */
public final class TwoLevels {
    private TwoLevels() {}

    /** Reduces a node's inputs. For its leader it returns true, and the following steps are among the leaders, on that result. */
    public static boolean reduceToLeader(Schedule schedule, NodeTopology nodes, int root, long bytes) {
        long partial = schedule.scratch(nodes.leads(root) ? bytes : 0);
        Trees.reduce(schedule, nodes.selectOwnNode(schedule, root), partial, bytes);
        return continueAmongLeaders(schedule, nodes, root, partial);
    }

    /** Is {@link #reduceToLeader} that collects equal blocks in their place in the output. The members of each node must be consecutive. */
    public static boolean gatherToLeader(Schedule schedule, NodeTopology nodes, long block) {
        long part = OUTPUT + nodes.leader(0) * block;
        int leader = nodes.selectOwnNode(schedule, 0);
        if (nodes.leads(0)) {
            schedule.copy(INPUT, part, block);
            for (int member = 1; member < schedule.size(); member++) {
                schedule.receive(member, part + member * block, block);
            }
        } else {
            schedule.send(leader, INPUT, block);
        }
        return continueAmongLeaders(schedule, nodes, 0, part);
    }

    private static boolean continueAmongLeaders(Schedule schedule, NodeTopology nodes, int root, long input) {
        schedule.await();
        if (nodes.leads(root)) {
            nodes.selectLeaders(schedule, root);
            schedule.takeInputFrom(input);
        }
        return nodes.leads(root);
    }

    /** Passes the leader's output on to its node. */
    public static void broadcastInNode(Schedule schedule, NodeTopology nodes, int root, long bytes) {
        schedule.await();
        Trees.broadcast(schedule, nodes.selectOwnNode(schedule, root), bytes);
    }
}
