package io.weft.mpi.io;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.mpi.Together;
import io.weft.mpi.Communicator;
import io.weft.mpi.Group;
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
public final class ParallelFile extends FileAccesses implements AutoCloseable {
    private ParallelFile(Communicator ranks, Path path, Set<FileMode> modes, FileHandle handle) {
        super(ranks, path, modes, handle);
    }

    /** Opens a file that all the ranks see at their paths. This is a collective call, with the same modes everywhere. */
    public static ParallelFile open(Communicator communicator, Path path, FileMode... modes) {
        Set<FileMode> set = Set.copyOf(Arrays.asList(modes));
        Communicator ranks = Together.privateCopy(communicator, "a file");
        FileHandle handle = new FileHandle(path, set);
        try {
            Together.run(ranks, () -> {
                requireConsistent(set);
                if (ranks.rank() == 0 && set.contains(FileMode.CREATE)) {
                    handle.create(set.contains(FileMode.EXCLUSIVE));
                }
            });
            Together.run(ranks, handle::open);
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
        if (reads && writes && modes.contains(FileMode.SEQUENTIAL)) {
            throw new WeftException(ErrorClass.FILE_MODE, "a SEQUENTIAL file is opened with READ or WRITE, not both");
        }
    }

    /** Gives this rank a view, and sets both pointers to its start. This is a collective call. */
    public void setView(View view) {
        awaitNonBlocking();
        List<FlatView> checked = new ArrayList<>();
        Together.run(ranks, () -> checked.add(new FlatView(view)));
        flatView = checked.getFirst();
        setPointers(0);
    }

    /** Returns this rank's view. */
    public View view() {
        return flatView.view;
    }

    /** Returns where a pointer is, in items of the view. */
    public long position(Place.Pointer pointer) {
        requireOpen();
        return pointers.advance(pointer, 0);
    }

    /** Moves a pointer by some items of the view from an origin, and returns where it is then. For the shared one, this is a collective call. */
    public long seek(Place.Pointer pointer, Place.Origin origin, long offset) {
        requireOpen();
        if (origin != Place.Origin.CURRENT || offset != 0) {
            requireRandomAccess("seek");
        }
        if (pointer == Place.SHARED) {
            // The other ranks may still be moving the pointer, or lengthening the file.
            awaitNonBlocking();
            ranks.barrier();
        }
        long position = offset
                + switch (origin) {
                    case START -> 0;
                    case CURRENT -> position(pointer);
                    case END -> flatView.itemsIn(byteSize());
                };
        long _ = flatView.position(position, 0);
        pointers.set(pointer, position);
        return position;
    }

    /** Returns where in the file, in bytes, the item at an offset of the view lies. */
    public long byteOffset(long offset) {
        return flatView.offset(flatView.position(offset, 0));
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
        awaitNonBlocking();
        Together.run(ranks, () -> {
            requireNoLostWrite();
            handle.force();
        });
    }

    /** Sets whether each access takes effect as a whole, which they then do one at a time. This is a collective call. */
    public void setAtomic(boolean newAtomic) {
        awaitNonBlocking();
        atomic = newAtomic;
        ranks.barrier();
    }

    /** Tells whether each access takes effect as a whole. */
    public boolean isAtomic() {
        return atomic;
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
        if (closed) {
            return;
        }
        awaitNonBlocking();
        closed = true;
        try (ranks) {
            pointers.close();
            Together.runToClose(ranks, this::syncAndClose);
            if (modes.contains(FileMode.DELETE_ON_CLOSE)) {
                Together.runToClose(ranks, ranks.rank() == 0 ? () -> delete(path) : () -> {});
            }
        }
    }

    private void syncAndClose() {
        try {
            if (!modes.contains(FileMode.DELETE_ON_CLOSE)) {
                requireNoLostWrite();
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
        awaitNonBlocking();
        Together.run(ranks, () -> {
            requireMode(call, FileMode.WRITE);
            requireRandomAccess(call);
            if (bytes < 0) {
                throw new WeftException(ErrorClass.ARGUMENT, call + " to " + bytes + " bytes");
            }
        });
        byRankZero(step);
    }

    private void byRankZero(Runnable step) {
        Together.run(ranks, ranks.rank() == 0 ? step : () -> {});
    }
}
