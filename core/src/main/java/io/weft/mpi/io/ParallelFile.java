package io.weft.mpi.io;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.mpi.CollectiveSteps;
import io.weft.memory.Buf;
import io.weft.mpi.Communicator;
import io.weft.mpi.Group;
import io.weft.mpi.Request;
import io.weft.mpi.Status;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A file that the ranks of a communicator have open together. Each sees it through a {@link View} of its own.
 *
 * {@snippet :
 * try (ParallelFile file = ParallelFile.open(world, path, FileMode.WRITE, FileMode.CREATE)) {
 *     Datatype box = Datatype.DOUBLE.subarray(sizes, boxSizes, starts, Datatype.Order.ROW_MAJOR);
 *     file.setView(View.of(0, Datatype.DOUBLE, box));
 *     file.writeAll(Buf.of(values), Place.OWN);
 * }
 * }
 *
 * <p>A collective call that fails on one rank throws on all, with the same error class. A rank is sure to read what
 * another has written after a {@link #sync} of all, or once the file is {@linkplain #setAtomic atomic}.
 */
public final class ParallelFile implements AutoCloseable {
    private final Communicator ranks;
    private final Path path;
    private final Set<FileMode> modes;
    private final FileHandle handle;
    private final FileAccesses accesses;
    private final FilePointers pointers;

    private ParallelFile(Communicator ranks, Path path, Set<FileMode> modes, FileHandle handle) {
        this.ranks = ranks;
        this.path = path;
        this.modes = modes;
        this.handle = handle;
        this.accesses = new FileAccesses(ranks, path, modes, handle);
        this.pointers = accesses.pointers;
    }

    /** Opens a file that all the ranks see at their paths. This is a collective call, with the same modes everywhere. */
    public static ParallelFile open(Communicator communicator, Path path, FileMode... modes) {
        Set<FileMode> set = Set.copyOf(Arrays.asList(modes));
        Communicator ranks = CollectiveSteps.privateCopy(communicator, "a file");
        FileHandle handle = new FileHandle(path, set);
        try {
            CollectiveSteps.run(ranks, () -> {
                requireConsistent(set);
                if (ranks.rank() == 0 && set.contains(FileMode.CREATE)) {
                    handle.create(set.contains(FileMode.EXCLUSIVE));
                }
            });
            CollectiveSteps.run(ranks, handle::open);
            if (set.contains(FileMode.TRUNCATE)) {
                // Only now, so that an open that fails on some rank leaves the contents.
                byRankZero(ranks, () -> handle.resize(0));
            }
            ParallelFile file = new ParallelFile(ranks, path, set, handle);
            if (set.contains(FileMode.APPEND)) {
                file.setPointers(handle.size());
            }
            return file;
        } catch (WeftException e) {
            handle.close();
            ranks.close();
            throw e;
        }
    }

    /** Deletes a file. This needs no other rank. */
    public static void delete(Path path) {
        FileHandle.delete(path);
    }

    private static void requireConsistent(Set<FileMode> modes) {
        boolean reads = modes.contains(FileMode.READ);
        boolean writes = modes.contains(FileMode.WRITE);
        if (!reads && !writes) {
            throw new WeftException(ErrorClass.FILE_MODE, "a file is opened with READ, WRITE or both");
        }
        if (!writes && (modes.contains(FileMode.CREATE) || modes.contains(FileMode.EXCLUSIVE))) {
            throw new WeftException(ErrorClass.FILE_MODE, "CREATE and EXCLUSIVE need WRITE");
        }
        if (!writes && modes.contains(FileMode.TRUNCATE)) {
            throw new WeftException(ErrorClass.FILE_MODE, "TRUNCATE needs WRITE");
        }
        if (reads && writes && modes.contains(FileMode.SEQUENTIAL)) {
            throw new WeftException(ErrorClass.FILE_MODE, "a SEQUENTIAL file is opened with READ or WRITE, not both");
        }
    }

    /** Fills a buffer. The status counts what was read, which is less at the end of the file. */
    public Status read(Buf buffer, Place place) {
        return accesses.access(buffer, place, false);
    }

    /** Writes data. */
    public Status write(Buf data, Place place) {
        return accesses.access(data, place, true);
    }

    /** Starts a {@link #read}. The buffer belongs to Weft until the request has ended. */
    public Request readAsync(Buf buffer, Place place) {
        return accesses.start(buffer, place, false);
    }

    /** Starts a {@link #write}. The data belongs to Weft until the request has ended. */
    public Request writeAsync(Buf data, Place place) {
        return accesses.start(data, place, true);
    }

    /** Is {@link #read} as a collective call, which is much faster when the ranks' bytes interleave. */
    public Status readAll(Buf buffer, Place place) {
        return accesses.accessAll(buffer, place, false);
    }

    /** Is {@link #write} as a collective call, which is much faster when the ranks' bytes interleave. */
    public Status writeAll(Buf data, Place place) {
        return accesses.accessAll(data, place, true);
    }

    /** Starts a {@link #readAll}. Each rank reads its own bytes. It waits for the others only to move the shared pointer. */
    public Request readAllAsync(Buf buffer, Place place) {
        return accesses.startAll(buffer, place, false);
    }

    /** Starts a {@link #writeAll}. Each rank writes its own bytes. It waits for the others only to move the shared pointer. */
    public Request writeAllAsync(Buf data, Place place) {
        return accesses.startAll(data, place, true);
    }

    /** Gives this rank a view, and sets both pointers to its start. This is a collective call. */
    public void setView(View view) {
        accesses.awaitNonBlocking();
        List<FlatView> checked = new ArrayList<>();
        CollectiveSteps.run(ranks, () -> checked.add(new FlatView(view)));
        accesses.flatView = checked.getFirst();
        setPointers(0);
    }

    /** Returns this rank's view. */
    public View view() {
        return accesses.flatView.view;
    }

    /** Returns where a pointer is, in items of the view. */
    public long position(Place.Pointer pointer) {
        accesses.requireOpen();
        return pointers.advance(pointer, 0);
    }

    /** Moves a pointer by some items of the view from an origin, and returns where it is then. For the shared one, this is a collective call. */
    public long seek(Place.Pointer pointer, Place.Origin origin, long offset) {
        accesses.requireOpen();
        if (origin != Place.Origin.CURRENT || offset != 0) {
            accesses.requireRandomAccess("seek");
        }
        if (pointer == Place.SHARED) {
            // The other ranks may still be moving the pointer, or lengthening the file.
            accesses.awaitNonBlocking();
            ranks.barrier();
        }
        long position = offset
                + switch (origin) {
                    case START -> 0;
                    case CURRENT -> position(pointer);
                    case END -> accesses.flatView.itemsIn(byteSize());
                };
        long _ = accesses.flatView.position(position, 0);
        pointers.set(pointer, position);
        return position;
    }

    /** Returns where in the file, in bytes, the item at an offset of the view lies. */
    public long byteOffset(long offset) {
        return accesses.flatView.offset(accesses.flatView.position(offset, 0));
    }

    /** Returns the size of the file in bytes. */
    public long byteSize() {
        return handle.size();
    }

    /** Cuts the file, or lengthens it with zeros. This is a collective call. */
    public void resize(long bytes) {
        change("resize", bytes, () -> handle.resize(bytes));
    }

    /** Makes the file system find room for the first bytes of the file, which keep their values. This is a collective call. */
    public void preallocate(long bytes) {
        change("preallocate", bytes, () -> handle.reserve(bytes));
    }

    /**
     * Returns when all that the ranks have written is on the device. It throws if a non-blocking write has failed and no wait has
     * reported that. This is a collective call.
     */
    public void sync() {
        accesses.awaitNonBlocking();
        CollectiveSteps.run(ranks, () -> {
            accesses.requireNoLostWrite();
            handle.force();
        });
    }

    /** Sets whether each access takes effect as a whole, which they then do one at a time. This is a collective call. */
    public void setAtomic(boolean newAtomic) {
        accesses.awaitNonBlocking();
        accesses.atomic = newAtomic;
        ranks.barrier();
    }

    /** Tells whether each access takes effect as a whole. */
    public boolean isAtomic() {
        return accesses.atomic;
    }

    /** Returns how the file was opened. */
    public Set<FileMode> modes() {
        return modes;
    }

    /** Returns the ranks that opened it. */
    public Group group() {
        return ranks.group();
    }

    /** Returns the hints that it was given. Weft keeps them, and needs none. */
    public Map<String, String> info() {
        return ranks.info();
    }

    /** Adds hints, which replace those of the same keys. */
    public void setInfo(Map<String, String> hints) {
        ranks.setInfo(hints);
    }

    /** Does what {@link #sync} does, and closes the file even if that fails. This is a collective call. */
    @Override
    public void close() {
        if (accesses.closed) {
            return;
        }
        accesses.awaitNonBlocking();
        accesses.closed = true;
        try (ranks) {
            pointers.close();
            CollectiveSteps.runToClose(ranks, this::syncAndClose);
            if (modes.contains(FileMode.DELETE_ON_CLOSE)) {
                CollectiveSteps.runToClose(ranks, ranks.rank() == 0 ? () -> delete(path) : () -> {});
            }
        } finally {
            accesses.release();
        }
    }

    private void syncAndClose() {
        try {
            if (!modes.contains(FileMode.DELETE_ON_CLOSE)) {
                accesses.requireNoLostWrite();
                handle.forceIfDirty();
            }
        } finally {
            handle.close();
        }
    }

    private void setPointers(long offset) {
        pointers.set(Place.OWN, offset);
        pointers.set(Place.SHARED, offset);
    }

    private void change(String call, long bytes, Runnable step) {
        accesses.awaitNonBlocking();
        CollectiveSteps.run(ranks, () -> {
            accesses.requireMode(call, FileMode.WRITE);
            accesses.requireRandomAccess(call);
            if (bytes < 0) {
                throw new WeftException(ErrorClass.ARGUMENT, call + " to " + bytes + " bytes");
            }
        });
        byRankZero(ranks, step);
    }

    private static void byRankZero(Communicator ranks, Runnable step) {
        CollectiveSteps.run(ranks, ranks.rank() == 0 ? step : () -> {});
    }
}
