package io.weft.collective.algorithm;

import static io.weft.collective.schedule.Schedule.INPUT;
import static io.weft.collective.schedule.Schedule.OUTPUT;

import io.weft.collective.schedule.Islands;
import io.weft.collective.schedule.Schedule;

/**
 * The steps inside an island that come before and after those among the islands' leaders. Only a leader's messages cross
 * the network.
 */
public final class TwoLevels {
    private TwoLevels() {}

    /** Reduces an island's inputs. For its leader it returns true, and the following steps are among the leaders, on that result. */
    public static boolean reduceToLeader(Schedule schedule, Islands islands, int root, long bytes) {
        long partial = schedule.scratch(islands.leads(root) ? bytes : 0);
        Trees.reduce(schedule, islands.enter(schedule, root), partial, bytes);
        return rise(schedule, islands, root, partial);
    }

    /** Is {@link #reduceToLeader} that collects equal blocks in their place in the output. The islands must be runs. */
    public static boolean gatherToLeader(Schedule schedule, Islands islands, long block) {
        long part = OUTPUT + islands.leader(0) * block;
        int leader = islands.enter(schedule, 0);
        if (islands.leads(0)) {
            schedule.copy(INPUT, part, block);
            for (int member = 1; member < schedule.size(); member++) {
                schedule.receive(member, part + member * block, block);
            }
        } else {
            schedule.send(leader, INPUT, block);
        }
        return rise(schedule, islands, 0, part);
    }

    private static boolean rise(Schedule schedule, Islands islands, int root, long input) {
        schedule.await();
        if (islands.leads(root)) {
            islands.meet(schedule, root);
            schedule.takeInputFrom(input);
        }
        return islands.leads(root);
    }

    /** Passes the leader's output on to its island. */
    public static void spread(Schedule schedule, Islands islands, int root, long bytes) {
        schedule.await();
        Trees.broadcast(schedule, islands.enter(schedule, root), bytes);
    }
}
