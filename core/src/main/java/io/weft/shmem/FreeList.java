package io.weft.shmem;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The free ranges of a chunk. It depends on nothing but the order of its calls, so all PEs place a block alike. */
final class FreeList {
    static final long NO_ROOM = -1;

    /** Maps the start of each range to its end. No two ranges are adjacent. */
    private final NavigableMap<Long, Long> ends = new TreeMap<>();

    private final long capacity;

    FreeList(long capacity) {
        this.capacity = capacity;
        ends.put(0L, capacity);
    }

    /** Takes the first range that fits, and whose start plus the skew is a multiple of the alignment. */
    long take(long bytes, long alignment, long skew) {
        for (Map.Entry<Long, Long> gap : ends.entrySet()) {
            long first = gap.getKey();
            long end = gap.getValue();
            long start = first + Math.floorMod(-(first + skew), alignment);
            if (bytes <= end - start) {
                ends.remove(first);
                keep(first, start);
                keep(start + bytes, end);
                return start;
            }
        }
        return NO_ROOM;
    }

    void giveBack(long start, long bytes) {
        Map.Entry<Long, Long> before = ends.floorEntry(start);
        Long laterEnd = ends.remove(start + bytes);
        keep(
                before != null && before.getValue() == start ? before.getKey() : start,
                laterEnd != null ? laterEnd : start + bytes);
    }

    private void keep(long start, long end) {
        if (start < end) {
            ends.put(start, end);
        }
    }

    boolean isAllFree() {
        return ends.getOrDefault(0L, 0L) == capacity;
    }
}
