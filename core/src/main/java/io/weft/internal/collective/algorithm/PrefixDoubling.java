package io.weft.internal.collective.algorithm;

import static io.weft.internal.collective.schedule.Schedule.INPUT;
import static io.weft.internal.collective.schedule.Schedule.OUTPUT;

import io.weft.internal.collective.schedule.Schedule;

/** Scans in log n rounds: the range of ranks that a partial result covers doubles in each. */
public final class PrefixDoubling {
    private PrefixDoubling() {}

    /** An exclusive scan leaves the first rank's output alone. */
    public static void scan(Schedule schedule, long bytes, boolean exclusive) {
        int rank = schedule.rank();
        long theirs = schedule.scratch(bytes);
        long partial = exclusive ? schedule.scratch(bytes) : OUTPUT;
        schedule.copy(INPUT, partial, bytes);
        for (int distance = 1; distance < schedule.size(); distance *= 2) {
            if (rank + distance < schedule.size()) {
                schedule.send(rank + distance, partial, bytes);
            }
            if (rank < distance) {
                continue;
            }
            schedule.receive(rank - distance, theirs, bytes);
            schedule.await();
            schedule.reduce(theirs, partial, partial, bytes);
            if (exclusive && distance == 1) {
                schedule.copy(theirs, OUTPUT, bytes);
            } else if (exclusive) {
                schedule.reduce(theirs, OUTPUT, OUTPUT, bytes);
            }
        }
    }
}
