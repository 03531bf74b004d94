package io.weft.c.shmem;

import io.weft.c.C;
import io.weft.c.Cell;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The C side's {@code struct state}, in words.
 *
 * <pre>
 *    0  pe, size
 *    2  has_gone_far
 *    3  version        odd while the mappings change. C reads them without a lock, and checks that this has stayed the same.
 *    4  mapping_count
 *    5  share, page_bytes
 *    7  data           start and bytes of each segment of the program's variables
 *   15  mappings       start, bytes and the address of an array of the PEs' copies, in the order of their starts
 * </pre>
 */
final class SharedState {
    private static final int PE = 0;
    private static final int SIZE = 1;
    private static final int HAS_GONE_FAR = 2;
    private static final int VERSION = 3;
    private static final int MAPPING_COUNT = 4;
    private static final int SHARE = 5;
    private static final int PAGE_BYTES = 6;
    private static final int DATA = 7;
    private static final int MOST_DATA_SEGMENTS = 4;
    private static final int MAPPINGS = DATA + 2 * MOST_DATA_SEGMENTS;
    private static final int MAPPING_WORDS = 3;
    private static final int MOST_MAPPINGS = 1 << 16;

    private final Cell words;

    SharedState(long address) {
        this.words = Cell.ofLongs(address);
    }

    void setPlace(int pe, int size) {
        words.set(PE, pe);
        words.set(SIZE, size);
    }

    /** From now on C leaves each fence and quiet to Java. */
    void noteFarAccess() {
        if (words.get(HAS_GONE_FAR) == 0) {
            words.set(HAS_GONE_FAR, 1);
        }
    }

    void forgetFarAccesses() {
        words.set(HAS_GONE_FAR, 0);
    }

    long pageBytes() {
        return words.get(PAGE_BYTES);
    }

    /** Returns the pages of the program's global and static variables. */
    List<MemorySegment> variables() {
        return IntStream.range(0, MOST_DATA_SEGMENTS)
                .mapToObj(i -> C.MEMORY.asSlice(words.get(DATA + 2L * i), words.get(DATA + 2L * i + 1)))
                .filter(pages -> pages.byteSize() > 0)
                .toList();
    }

    /** Copies pages to shared memory and maps that in their place. Tells whether the system has allowed it. */
    boolean share(MemorySegment pages, MemorySegment shared) {
        return (byte) C.call(words.get(SHARE), pages.address(), pages.byteSize(), shared.address()) != 0;
    }

    /** An object for which the table has no room stays with Java. */
    synchronized void addMapping(long start, long bytes, long copies) {
        long count = words.get(MAPPING_COUNT);
        if (count == MOST_MAPPINGS) {
            return;
        }
        long index = indexOf(start);
        advanceVersion();
        move(index, index + 1, count - index);
        words.set(wordOf(index), start);
        words.set(wordOf(index) + 1, bytes);
        words.set(wordOf(index) + 2, copies);
        words.set(MAPPING_COUNT, count + 1);
        advanceVersion();
    }

    synchronized void removeMapping(long start) {
        long count = words.get(MAPPING_COUNT);
        long index = indexOf(start);
        if (index < count && words.get(wordOf(index)) == start) {
            advanceVersion();
            move(index + 1, index, count - index - 1);
            words.set(MAPPING_COUNT, count - 1);
            advanceVersion();
        }
    }

    /** Returns the index of the first mapping that does not start before an address. */
    private long indexOf(long start) {
        long index = words.get(MAPPING_COUNT);
        while (index > 0 && words.get(wordOf(index - 1)) >= start) {
            index--;
        }
        return index;
    }

    private void advanceVersion() {
        VarHandle.releaseFence();
        words.set(VERSION, words.get(VERSION) + 1);
        VarHandle.releaseFence();
    }

    private void move(long from, long to, long count) {
        long base = words.address();
        MemorySegment.copy(
                C.MEMORY,
                base + wordOf(from) * Long.BYTES,
                C.MEMORY,
                base + wordOf(to) * Long.BYTES,
                count * MAPPING_WORDS * Long.BYTES);
    }

    private static long wordOf(long mapping) {
        return MAPPINGS + mapping * MAPPING_WORDS;
    }
}
