package io.weft.c.shmem;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.c.C;
import java.lang.foreign.MemorySegment;

/** The symmetric heap, pointers into peers' memory, and locks. */
final class MemoryCalls {
    private MemoryCalls() {}

    /** Returns null after a failure, and says why, since few programs check. */
    static long allocate(long count, long size, long alignment) {
        Pe self = Pe.current();
        if (count == 0 || size == 0) {
            return 0;
        }
        if (alignment <= 0 || Long.bitCount(alignment) != 1) {
            return refuse(self, "an alignment of " + Long.toUnsignedString(alignment) + " is no power of two");
        }
        boolean overflows = count < 0 || size < 0 || count > Long.MAX_VALUE / size;
        try {
            return self.memory.allocate(overflows ? Long.MAX_VALUE : count * size, alignment);
        } catch (WeftException e) {
            if (e.errorClass() != ErrorClass.NO_MEMORY) {
                throw e;
            }
            return refuse(self, String.valueOf(e.getMessage()));
        }
    }

    private static long refuse(Pe self, String reason) {
        if (self.shmem.pe() == 0) {
            System.err.println("weft: a symmetric allocation returns NULL: " + reason);
        }
        return 0;
    }

    static long realloc(long address, long size) {
        if (address == 0) {
            return allocate(1, size, 1);
        }
        SymmetricMemory memory = Pe.current().memory;
        SymmetricObject old = memory.allocation(address);
        long fresh = allocate(1, size, 1);
        if (fresh != 0) {
            MemorySegment.copy(C.MEMORY, address, C.MEMORY, fresh, Math.min(size, old.array.length()));
        }
        if (fresh != 0 || size == 0) {
            memory.free(old);
        }
        return fresh;
    }

    static void free(long address) {
        if (address != 0) {
            SymmetricMemory memory = Pe.current().memory;
            memory.free(memory.allocation(address));
        }
    }

    static long ptr(long address, int pe) {
        Pe self = Pe.current();
        SymmetricObject object = self.memory.find(address);
        if (object == null || !self.shmem.isAccessible(pe)) {
            return 0;
        }
        long copy = object.map(self, pe);
        return copy == 0 ? 0 : copy + address - object.start;
    }

    static boolean isSymmetric(long address) {
        return Pe.current().memory.find(address) != null;
    }

    static void setLock(long lock) {
        SymmetricObject object = holding(lock);
        object.locks().lock(indexOf(lock, object));
    }

    /** Tells whether the lock was held. */
    static boolean testLock(long lock) {
        SymmetricObject object = holding(lock);
        return !object.locks().tryLock(indexOf(lock, object));
    }

    static void clearLock(long lock) {
        SymmetricObject object = holding(lock);
        object.locks().unlock(indexOf(lock, object));
    }

    private static SymmetricObject holding(long lock) {
        if (lock % Long.BYTES != 0) {
            throw Pe.current().error("the lock is not aligned to " + Long.BYTES + " bytes");
        }
        return Pe.current().memory.holding(lock, Long.BYTES);
    }

    private static long indexOf(long lock, SymmetricObject object) {
        return (lock - object.start) / Long.BYTES;
    }
}
