package io.weft.internal.collective.algorithm;

import static io.weft.internal.collective.schedule.Schedule.INPUT;
import static io.weft.internal.collective.schedule.Schedule.OUTPUT;

import io.weft.internal.collective.schedule.Partition;
import io.weft.internal.collective.schedule.Schedule;
import io.weft.internal.collective.schedule.Tree;

/** Collectives in which each rank sends each other its block directly. Each byte moves once. */
public final class Pairwise {
    /** So many exchanges are under way at once: enough to hide latency, and too few to flood a receiver. */
    private static final int WINDOW = 16;

    private Pairwise() {}

    /** Empty blocks are not sent, so ranks that have nothing for each other never connect. */
    public static void allToAll(Schedule schedule, Partition sent, Partition received) {
        for (int distance = 1; distance < schedule.size(); distance++) {
            int from = schedule.around(-distance);
            int to = schedule.around(distance);
            if (received.bytes(from) > 0) {
                schedule.receive(from, OUTPUT + received.offset(from), received.bytes(from));
            }
            if (sent.bytes(to) > 0) {
                schedule.send(to, INPUT + sent.offset(to), sent.bytes(to));
            }
            if (distance % WINDOW == 0) {
                schedule.await();
            }
        }
        int own = schedule.rank();
        schedule.copy(INPUT + sent.offset(own), OUTPUT + received.offset(own), sent.bytes(own));
    }

    /**
     * Reduces each rank's block of the inputs into a place of that rank. Operands come in falling order, first from the
     * lower ranks and then from the higher. Each range that {@link Tree#middle} cuts off on the way down to this rank is reduced
     * into a scratch block of its own, and those are combined on the way up.
     */
    public static void reduceScatter(Schedule schedule, Partition blocks, long result) {
        int size = schedule.size();
        long bytes = blocks.bytes(schedule.rank());
        int levels = Integer.SIZE - Integer.numberOfLeadingZeros(size - 1);
        long partials = schedule.scratch(levels * bytes);
        long spare = schedule.scratch(Math.max(0, levels - 1) * bytes);
        reduceLowerRanges(schedule, blocks, 0, size, partials, spare);
        // In place, the result may overlap the last rank's own operand, which can take part in the final step.
        long target = schedule.rank() == size - 1 ? partials : result;
        schedule.copy(reduceOwnRange(schedule, blocks, 0, size, partials, spare, target), result, bytes);
    }

    private static void reduceLowerRanges(
            Schedule schedule, Partition blocks, int low, int high, long partial, long spare) {
        if (high - low == 1) {
            return;
        }
        int middle = Tree.middle(low, high);
        long deeper = partial + blocks.bytes(schedule.rank());
        if (schedule.rank() < middle) {
            reduceLowerRanges(schedule, blocks, low, middle, deeper, spare);
        } else {
            reduceLowerRanges(schedule, blocks, middle, high, deeper, spare);
            reduceOtherRange(schedule, blocks, low, middle, partial, spare);
        }
    }

    /** Returns the place of the result, which is the target unless the range is this rank alone. */
    private static long reduceOwnRange(
            Schedule schedule, Partition blocks, int low, int high, long partial, long spare, long target) {
        if (high - low == 1) {
            return INPUT + blocks.offset(low);
        }
        int middle = Tree.middle(low, high);
        long bytes = blocks.bytes(schedule.rank());
        long deeper = partial + bytes;
        if (schedule.rank() < middle) {
            reduceOtherRange(schedule, blocks, middle, high, partial, spare);
            long own = reduceOwnRange(schedule, blocks, low, middle, deeper, spare, deeper);
            schedule.reduce(own, partial, target, bytes);
        } else {
            long own = reduceOwnRange(schedule, blocks, middle, high, deeper, spare, deeper);
            schedule.reduce(partial, own, target, bytes);
        }
        return target;
    }

    /** For each operand from some distance below, it sends one to the same distance above. */
    private static void reduceOtherRange(
            Schedule schedule, Partition blocks, int low, int high, long target, long spare) {
        long bytes = blocks.bytes(schedule.rank());
        if (high - low == 1) {
            int to = schedule.around(schedule.rank() - low);
            schedule.receive(low, target, bytes);
            schedule.send(to, INPUT + blocks.offset(to), blocks.bytes(to));
            schedule.await();
            return;
        }
        int middle = Tree.middle(low, high);
        reduceOtherRange(schedule, blocks, middle, high, target, spare);
        reduceOtherRange(schedule, blocks, low, middle, spare, spare + bytes);
        schedule.reduce(spare, target, target, bytes);
    }

    /** Each rank reduces one block, and the root gathers them. */
    public static void reduce(Schedule schedule, int root, Partition blocks) {
        long bytes = blocks.bytes(schedule.rank());
        long own = schedule.rank() == root ? OUTPUT + blocks.offset(root) : schedule.scratch(bytes);
        reduceScatter(schedule, blocks, own);
        Linear.gather(schedule, root, own, bytes, blocks);
    }
}
