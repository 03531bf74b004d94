package io.weft.internal.datatype;

import java.lang.foreign.MemorySegment;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The very bytes of memory that a buffer occupies, at the price of a list of its runs. */
public final class Footprint {
    private static final Object OFF_HEAP = new Object();

    /** For each array, and for all memory off the heap, the end of each run by its start. */
    private final IdentityHashMap<Object, NavigableMap<Long, Long>> runs = new IdentityHashMap<>();

    public Footprint(StorageRange piece) {
        piece.cover(0, piece.bytes(), this::add);
    }

    private void add(StorageRange run) {
        Object owner = run.storage();
        long start = run.offset();
        if (owner instanceof MemorySegment segment) {
            start += segment.address();
            owner = segment.isNative() ? OFF_HEAP : segment.heapBase().orElse(segment);
        }
        runs.computeIfAbsent(owner, _ -> new TreeMap<>()).merge(start, start + run.bytes(), Math::max);
    }

    public boolean meets(Footprint other) {
        return runs.entrySet().stream().anyMatch(own -> {
            NavigableMap<Long, Long> theirs = other.runs.get(own.getKey());
            return theirs != null
                    && own.getValue().entrySet().stream().anyMatch(run -> {
                        Map.Entry<Long, Long> before = theirs.lowerEntry(run.getValue());
                        return before != null && before.getValue() > run.getKey();
                    });
        });
    }
}
