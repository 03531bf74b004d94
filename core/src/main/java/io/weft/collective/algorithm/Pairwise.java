package io.weft.collective.algorithm;

import static io.weft.collective.schedule.Schedule.INPUT;
import static io.weft.collective.schedule.Schedule.OUTPUT;

import io.weft.collective.schedule.Partition;
import io.weft.collective.schedule.Schedule;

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
     * lower ranks and then from the higher, so two partial results keep rank order.
     */
    public static void reduceScatter(Schedule schedule, Partition blocks, long result) {
        int rank = schedule.rank();
        int last = schedule.size() - 1;
        long bytes = blocks.bytes(rank);
        long theirs = schedule.scratch(bytes);
        long lowRoom = schedule.scratch(bytes);
        long high = schedule.scratch(bytes);
        long low = INPUT + blocks.offset(rank);
        for (int distance = 1; distance <= last; distance++) {
            int from = schedule.around(-distance);
            int to = schedule.around(distance);
            schedule.receive(from, from == last ? high : theirs, bytes);
            schedule.send(to, INPUT + blocks.offset(to), blocks.bytes(to));
            schedule.await();
            if (from < rank) {
                schedule.reduce(theirs, low, lowRoom, bytes);
                low = lowRoom;
            } else if (from != last) {
                schedule.reduce(theirs, high, high, bytes);
            }
        }
        if (rank == last) {
            schedule.copy(low, result, bytes);
        } else {
            schedule.reduce(low, high, result, bytes);
        }
    }

    /** Each rank reduces one block, and the root gathers them. */
    public static void reduce(Schedule schedule, int root, Partition blocks) {
        long bytes = blocks.bytes(schedule.rank());
        long own = schedule.rank() == root ? OUTPUT + blocks.offset(root) : schedule.scratch(bytes);
        reduceScatter(schedule, blocks, own);
        Linear.gather(schedule, root, own, bytes, blocks);
    }
}
