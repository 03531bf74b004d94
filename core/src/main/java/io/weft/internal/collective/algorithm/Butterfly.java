package io.weft.internal.collective.algorithm;

import static io.weft.internal.collective.schedule.Schedule.INPUT;
import static io.weft.internal.collective.schedule.Schedule.OUTPUT;

import io.weft.internal.collective.schedule.Schedule;

/**
 * Allreduce by exchanges between ranks whose numbers differ in one bit, from the lowest bit up. Partners compute the
 * same expression, so every rank gets the same bits.
 *
 * <p>If the ranks are no power of two, the first few fold in pairs: the even one hands its input to the odd one, and
 * gets the result back. The others are numbered anew as positions. This is the grouping of
 * {@link io.weft.internal.collective.schedule.Tree#middle}.
 */
public final class Butterfly {
    private Butterfly() {}

    /** Recursive doubling: the whole vector in each of log n rounds. It suits short messages. */
    public static void doubling(Schedule schedule, long bytes) {
        if (handsOver(schedule, bytes)) {
            return;
        }
        long theirs = schedule.scratch(bytes);
        long partial = foldIn(schedule, theirs, bytes);
        for (int bit = 1; bit < positions(schedule); bit *= 2) {
            int partner = partner(schedule, bit);
            schedule.receive(partner, theirs, bytes);
            schedule.send(partner, partial, bytes);
            schedule.await();
            schedule.reduceWith(partner, theirs, partial, OUTPUT, bytes);
            partial = OUTPUT;
        }
        schedule.copy(partial, OUTPUT, bytes);
        handBack(schedule, bytes);
    }

    /** Rabenseifner's: half as much in each round, and then the same way back. It suits long messages. */
    public static void halving(Schedule schedule, long bytes, int elementSize) {
        if (handsOver(schedule, bytes)) {
            return;
        }
        long theirs = schedule.scratch(isFolded(schedule) ? bytes : bytes / 2 + elementSize);
        halve(schedule, 1, foldIn(schedule, theirs, bytes), theirs, 0, bytes, elementSize);
        handBack(schedule, bytes);
    }

    private static void halve(
            Schedule schedule, int bit, long partial, long theirs, long offset, long bytes, int elementSize) {
        if (bit == positions(schedule)) {
            schedule.copy(partial + offset, OUTPUT + offset, bytes);
            return;
        }
        int partner = partner(schedule, bit);
        long half = bytes / elementSize / 2 * elementSize;
        boolean lower = schedule.rank() < partner;
        long kept = lower ? offset : offset + half;
        long given = lower ? offset + half : offset;
        long keptBytes = lower ? half : bytes - half;
        schedule.receive(partner, theirs, keptBytes);
        schedule.send(partner, partial + given, bytes - keptBytes);
        schedule.await();
        schedule.reduceWith(partner, theirs, partial + kept, OUTPUT + kept, keptBytes);
        halve(schedule, 2 * bit, OUTPUT, theirs, kept, keptBytes, elementSize);
        schedule.receive(partner, OUTPUT + given, bytes - keptBytes);
        schedule.send(partner, OUTPUT + kept, keptBytes);
        schedule.await();
    }

    private static boolean handsOver(Schedule schedule, long bytes) {
        boolean sitsOut = isFolded(schedule) && schedule.rank() % 2 == 0;
        if (sitsOut) {
            schedule.send(schedule.rank() + 1, INPUT, bytes);
            schedule.await();
            schedule.receive(schedule.rank() + 1, OUTPUT, bytes);
        }
        return sitsOut;
    }

    /** Returns the place of this position's operand. */
    private static long foldIn(Schedule schedule, long theirs, long bytes) {
        if (!isFolded(schedule)) {
            return INPUT;
        }
        schedule.receive(schedule.rank() - 1, theirs, bytes);
        schedule.await();
        schedule.reduce(theirs, INPUT, OUTPUT, bytes);
        return OUTPUT;
    }

    private static void handBack(Schedule schedule, long bytes) {
        if (isFolded(schedule)) {
            schedule.send(schedule.rank() - 1, OUTPUT, bytes);
        }
    }

    private static int positions(Schedule schedule) {
        return Integer.highestOneBit(schedule.size());
    }

    private static int pairs(Schedule schedule) {
        return schedule.size() - positions(schedule);
    }

    private static boolean isFolded(Schedule schedule) {
        return schedule.rank() < 2 * pairs(schedule);
    }

    private static int partner(Schedule schedule, int bit) {
        int pairs = pairs(schedule);
        int position = (isFolded(schedule) ? schedule.rank() / 2 : schedule.rank() - pairs) ^ bit;
        return position < pairs ? 2 * position + 1 : position + pairs;
    }
}
