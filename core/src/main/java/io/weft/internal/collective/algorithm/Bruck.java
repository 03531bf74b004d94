package io.weft.internal.collective.algorithm;

import io.weft.internal.collective.schedule.Partition;
import io.weft.internal.collective.schedule.Schedule;

/** Bruck's algorithms, which take log n rounds at the price of copying and forwarding. They suit short messages. */
public final class Bruck {
    private Bruck() {}

    /** Each rank collects the blocks of the ranks after it, twice as many in each round. */
    public static void allGather(Schedule schedule, Partition blocks) {
        int size = schedule.size();
        long collected = schedule.scratch(blocks.bytes(0, size));
        schedule.copy(Schedule.INPUT, collected, blocks.bytes(schedule.rank()));
        for (int distance = 1; distance < size; distance *= 2) {
            int count = Math.min(distance, size - distance);
            long held = run(schedule, blocks, schedule.rank(), distance);
            int from = schedule.around(distance);
            schedule.receive(from, collected + held, run(schedule, blocks, from, count));
            schedule.send(schedule.around(-distance), collected, run(schedule, blocks, schedule.rank(), count));
            schedule.await();
        }
        for (int i = 0; i < size; i++) {
            int member = schedule.around(i);
            schedule.copy(collected, Schedule.OUTPUT + blocks.offset(member), blocks.bytes(member));
            collected += blocks.bytes(member);
        }
    }

    /** Returns the size of {@code count} blocks from {@code first} on, around the ring. */
    private static long run(Schedule schedule, Partition blocks, int first, int count) {
        int end = Math.min(first + count, schedule.size());
        return blocks.bytes(first, end) + blocks.bytes(0, first + count - end);
    }

    /** The block in slot i has i places to travel, and does so one binary digit of i per round. */
    public static void allToAll(Schedule schedule, long block) {
        int size = schedule.size();
        int rank = schedule.rank();
        long slots = schedule.scratch(size * block);
        long outgoing = schedule.scratch(size / 2 * block);
        long incoming = schedule.scratch(size / 2 * block);
        schedule.copy(Schedule.INPUT + rank * block, slots, (size - rank) * block);
        schedule.copy(Schedule.INPUT, slots + (size - rank) * block, rank * block);
        for (int bit = 1; bit < size; bit *= 2) {
            long bytes = move(schedule, slots, bit, block, outgoing, true);
            schedule.receive(schedule.around(-bit), incoming, bytes);
            schedule.send(schedule.around(bit), outgoing, bytes);
            schedule.await();
            move(schedule, slots, bit, block, incoming, false);
        }
        for (int slot = 0; slot < size; slot++) {
            schedule.copy(slots + slot * block, Schedule.OUTPUT + schedule.around(-slot) * block, block);
        }
    }

    /** Packs or unpacks the slots whose number has a bit, and returns their size. */
    private static long move(Schedule schedule, long slots, int bit, long block, long packed, boolean pack) {
        long done = 0;
        for (int slot = bit; slot < schedule.size(); slot += 2 * bit) {
            long bytes = Math.min(bit, schedule.size() - slot) * block;
            if (pack) {
                schedule.copy(slots + slot * block, packed + done, bytes);
            } else {
                schedule.copy(packed + done, slots + slot * block, bytes);
            }
            done += bytes;
        }
        return done;
    }
}
