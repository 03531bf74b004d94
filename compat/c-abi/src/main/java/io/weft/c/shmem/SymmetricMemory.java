package io.weft.c.shmem;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.c.C;
import io.weft.memory.Op;
import io.weft.shmem.Shmem;
import io.weft.shmem.SymmetricBytes;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** The symmetric objects of a PE by their addresses. */
final class SymmetricMemory {
    /** Shared memory is reserved at once, while a program may touch little of a huge static array. */
    private static final long MOST_SHARED_VARIABLE_BYTES = 256 << 20;

    /** That of {@link Shmem#allocateBytes(long, int)}. */
    private static final int MOST_HEAP_ALIGNMENT = 4096;

    private static final long PROT_READ_WRITE = 0x3;
    private static final long MAP_PRIVATE_ANONYMOUS = 0x22;
    private static final long MAP_FAILED = -1;

    private final Shmem shmem;
    private final SharedState state;
    private final NavigableMap<Long, SymmetricObject> objects = new ConcurrentSkipListMap<>();

    /** A collective call, which makes the program's variables symmetric. */
    SymmetricMemory(Shmem shmem, SharedState state) {
        this.shmem = shmem;
        this.state = state;
        for (MemorySegment pages : state.variables()) {
            add(expose(pages, tryAllocatingPages(shmem.world().allReduce(pages.byteSize(), Op.MAX)), () -> {}));
        }
    }

    private @Nullable SymmetricBytes tryAllocatingPages(long bytes) {
        try {
            return bytes > MOST_SHARED_VARIABLE_BYTES ? null : shmem.allocateOutsideHeap(bytes + state.pageBytes());
        } catch (WeftException e) {
            if (e.errorClass() != ErrorClass.NO_MEMORY) {
                throw e;
            }
            return null;
        }
    }

    /** Moves pages into an array that has a page to spare, where peers can map them. Failing that, it registers them where they are. */
    private SymmetricObject expose(MemorySegment pages, @Nullable SymmetricBytes room, Runnable unmap) {
        if (room != null) {
            SymmetricBytes aligned =
                    room.slice(Math.floorMod(-room.segment().address(), state.pageBytes()), pages.byteSize());
            if (shmem.world().allReduce(state.share(pages, aligned.segment()) ? 1 : 0, Op.MIN) == 1) {
                return new SymmetricObject(pages.address(), aligned, closing(room, unmap));
            }
            room.close();
        }
        SymmetricBytes registered = shmem.register(pages);
        return new SymmetricObject(pages.address(), registered, closing(registered, unmap));
    }

    private static Runnable closing(SymmetricBytes array, Runnable unmap) {
        return () -> {
            array.close();
            unmap.run();
        };
    }

    /** A collective call that returns an address. */
    long allocate(long bytes, long alignment) {
        if (alignment <= MOST_HEAP_ALIGNMENT) {
            SymmetricBytes array = shmem.allocateBytes(bytes, (int) alignment);
            return add(new SymmetricObject(array.segment().address(), array, array::close));
        }
        // The heap lies at another address in each process, so each maps the array again at one that is aligned.
        long page = state.pageBytes();
        SymmetricBytes room = shmem.allocateBytes(Math.min(bytes, Long.MAX_VALUE - 2 * page) + 2 * page);
        long rounded = Math.ceilDiv(bytes, page) * page;
        long reserved = C.libc("mmap", 0, rounded + alignment, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0);
        if (reserved == MAP_FAILED) {
            throw Pe.current().error("the address space has no room for " + bytes + " bytes aligned to " + alignment);
        }
        MemorySegment pages = C.MEMORY.asSlice(Math.ceilDiv(reserved, alignment) * alignment, rounded);
        return add(expose(pages, room, () -> C.libc("munmap", reserved, rounded + alignment)));
    }

    private long add(SymmetricObject object) {
        objects.put(object.start, object);
        return object.start;
    }

    /** Returns the object that an allocation has returned. */
    SymmetricObject allocation(long address) {
        SymmetricObject object = objects.get(address);
        if (object == null || state.variables().stream().anyMatch(pages -> pages.address() == address)) {
            throw Pe.current()
                    .error("0x%x is not the address of a symmetric allocation, or has been freed".formatted(address));
        }
        return object;
    }

    /** A collective call. */
    void free(SymmetricObject object) {
        objects.remove(object.start);
        object.withdraw(state);
        object.release.run();
    }

    @Nullable
    SymmetricObject find(long address) {
        Map.Entry<Long, SymmetricObject> entry = objects.floorEntry(address);
        return entry != null
                        && address - entry.getKey() < entry.getValue().array.length()
                ? entry.getValue()
                : null;
    }

    /** Returns the object that holds some bytes. */
    SymmetricObject holding(long address, long bytes) {
        SymmetricObject object = find(address);
        if (object == null) {
            throw Pe.current()
                    .error(
                            "0x%x is neither in the symmetric heap nor a writable global or static variable of the program"
                                    .formatted(address));
        }
        long offset = address - object.start;
        if (bytes > object.array.length() - offset) {
            throw Pe.current()
                    .error(bytes + " bytes at offset " + offset + " of a symmetric object that holds "
                            + object.array.length());
        }
        return object;
    }

    /** Returns this PE's view of some bytes. */
    SymmetricBytes view(long address, long bytes) {
        SymmetricObject object = holding(address, bytes);
        return object.array.slice(address - object.start, bytes);
    }

    /** Takes all objects out of the C side's reach. */
    void withdraw() {
        objects.descendingMap().values().forEach(object -> object.withdraw(state));
    }
}
