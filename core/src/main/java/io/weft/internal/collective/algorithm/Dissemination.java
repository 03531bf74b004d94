package io.weft.internal.collective.algorithm;

import io.weft.internal.collective.schedule.Schedule;

/** A barrier in log n rounds: each rank signals the ranks 1, 2, 4, ... places after it. */
public final class Dissemination {
    private Dissemination() {}

    public static void barrier(Schedule schedule) {
        for (int distance = 1; distance < schedule.size(); distance *= 2) {
            schedule.send(schedule.around(distance), Schedule.INPUT, 0);
            schedule.receive(schedule.around(-distance), Schedule.OUTPUT, 0);
            schedule.await();
        }
    }
}
