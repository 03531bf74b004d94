package io.weft.c.shmem;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.weft.shmem.SymmetricBytes;
import io.weft.shmem.SymmetricLocks;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** An allocation, or a segment of the program's variables: a symmetric array and the address at which the program sees it. */
final class SymmetricObject {
    final long start;
    final SymmetricBytes array;

    /** Frees the memory in a collective call. */
    final Runnable release;

    /** Where each PE's copy is mapped, or 0. The C side reads it. */
    private @Nullable MemorySegment copies;

    private @Nullable SymmetricLocks locks;

    SymmetricObject(long start, SymmetricBytes array, Runnable release) {
        this.start = start;
        this.array = array;
        this.release = release;
    }

    /** Returns the address of a PE's copy, or 0 if it cannot be mapped. Later accesses to a mapped one stay in C. */
    long map(Pe self, int worldPe) {
        long copy = worldPe == self.shmem.pe()
                ? start
                : array.segment(worldPe).map(MemorySegment::address).orElse(0L);
        if (copy == 0 || self.hasDeviceAtomics) {
            self.state.noteFarAccess();
        } else {
            publish(self).setAtIndex(JAVA_LONG, worldPe, copy);
        }
        return copy;
    }

    private synchronized MemorySegment publish(Pe self) {
        MemorySegment known = copies;
        if (known == null) {
            known = Arena.ofAuto().allocate(JAVA_LONG, self.shmem.size());
            copies = known;
            self.state.addMapping(start, array.length(), known.address());
        }
        return known;
    }

    synchronized void withdraw(SharedState state) {
        if (copies != null) {
            state.removeMapping(start);
        }
    }

    /** Returns its longs as locks. */
    synchronized SymmetricLocks locks() {
        if (locks == null) {
            locks = array.slice(0, array.length() / Long.BYTES * Long.BYTES)
                    .asLongs()
                    .asLocks();
        }
        return locks;
    }
}
