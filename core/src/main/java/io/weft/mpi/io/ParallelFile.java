package io.weft.mpi.io;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.mpi.Communicator;
import io.weft.mpi.Group;
import io.weft.mpi.common.Together;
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
    private ParallelFile(Communicator ranks, Path path, Set<FileMode> modes, Disk disk) {
        super(ranks, path, modes, disk);
    }

    /** Opens a file that all the ranks see at their paths. This is a collective call, with the same modes everywhere. */
    public static ParallelFile open(Communicator communicator, Path path, FileMode... modes) {
        Set<FileMode> set = Set.copyOf(Arrays.asList(modes));
        Communicator ranks = Together.privateCopy(communicator, "a file");
        Disk disk = new Disk(path, set);
        try {
            Together.run(ranks, () -> {
                requireConsistent(set);
                if (ranks.rank() == 0 && set.contains(FileMode.CREATE)) {
                    disk.create(set.contains(FileMode.EXCLUSIVE));
                }
            });
            Together.run(ranks, disk::open);
            ParallelFile file = new ParallelFile(ranks, path, set, disk);
            if (set.contains(FileMode.APPEND)) {
                file.setPointers(disk.size());
            }
            return file;
        } catch (WeftException e) {
            disk.close();
            ranks.close();
            throw e;
        }
    }

    /** Deletes a file. This needs no other rank. */
    public static void delete(Path path) {
        Disk.delete(path);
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
        settle();
        List<Geometry> checked = new ArrayList<>();
        Together.run(ranks, () -> checked.add(new Geometry(view)));
        geometry = checked.getFirst();
        setPointers(0);
    }

    /** Returns this rank's view. */
    public View view() {
        return geometry.view;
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
            settle();
            ranks.barrier();
        }
        long position = offset
                + switch (origin) {
                    case START -> 0;
                    case CURRENT -> position(pointer);
                    case END -> geometry.itemsIn(byteSize());
                };
        long _ = geometry.position(position, 0);
        pointers.set(pointer, position);
        return position;
    }

    /** Returns where in the file, in bytes, the item at an offset of the view lies. */
    public long byteOffset(long offset) {
        return geometry.offset(geometry.position(offset, 0));
    }

    /** Returns the size of the file in bytes. */
    public long byteSize() {
        return disk.size();
    }

    /** Cuts the file, or lengthens it with zeros. This is a collective call. */
    public void resize(long bytes) {
        change("resize", bytes, () -> disk.resize(bytes));
    }

    /** Makes the file system find room for the first bytes of the file, which keep their values. This is a collective call. */
    public void preallocate(long bytes) {
        change("preallocate", bytes, () -> disk.reserve(bytes));
    }

    /**
     * Returns when all that the ranks have written is on the device. It throws if a non-blocking write has failed and no wait has
     * reported that. This is a collective call.
     */
    public void sync() {
        settle();
        Together.run(ranks, () -> {
            requireNoLostWrite();
            disk.force();
        });
    }

    /** Sets whether each access takes effect as a whole, which they then do one at a time. This is a collective call. */
    public void setAtomic(boolean newAtomic) {
        settle();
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
        settle();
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
                disk.forceIfDirty();
            }
        } finally {
            disk.close();
        }
    }

    private void setPointers(long offset) {
        pointers.set(Place.OWN, offset);
        pointers.set(Place.SHARED, offset);
    }

    private void change(String call, long bytes, Runnable step) {
        settle();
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
