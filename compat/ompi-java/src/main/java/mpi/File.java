package mpi;

import io.weft.ErrorClass;
import io.weft.internal.binding.ModeBits;
import io.weft.mpi.io.ParallelFile;
import io.weft.mpi.io.Place;
import io.weft.mpi.io.View;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Set;

/** A file that the ranks of a communicator have open together. Offsets count the view's elementary items. */
public final class File extends FileAccesses {
    private static final ModeBits MODES = new ModeBits(
            MPI.MODE_RDONLY,
            MPI.MODE_WRONLY,
            MPI.MODE_RDWR,
            MPI.MODE_CREATE,
            MPI.MODE_EXCL,
            MPI.MODE_APPEND,
            MPI.MODE_DELETE_ON_CLOSE,
            MPI.MODE_SEQUENTIAL);

    private final int amode;
    private FileView view = new FileView(0, MPI.BYTE, MPI.BYTE, "native");

    /** Opens a file with a sum of the {@code MODE_} constants. This is a collective call. */
    public File(Comm comm, String filename, int amode) throws MPIException {
        this(comm, filename, amode, MPI.INFO_NULL);
    }

    /** Opens a file, with hints. */
    public File(Comm comm, String filename, int amode, Info info) throws MPIException {
        super(Session.get(() -> ParallelFile.open(comm.communicator(), path(filename), MODES.decode(amode))));
        this.amode = amode;
        setErrhandler(MPI.ERRORS_RETURN);
        setInfo(info);
    }

    /** Deletes a file. */
    public static void delete(String filename) throws MPIException {
        Session.run(() -> ParallelFile.delete(path(filename)));
    }

    /** Is the form without hints, of which Weft needs none. */
    public static void delete(String filename, Info info) throws MPIException {
        delete(filename);
    }

    /** Closes it. This is a collective call. */
    public void close() throws MPIException {
        run(file::close);
    }

    /** Cuts or lengthens it. This is a collective call. */
    public void setSize(long size) throws MPIException {
        run(() -> file.resize(size));
    }

    /** Reserves room for it. This is a collective call. */
    public void preallocate(long size) throws MPIException {
        run(() -> file.preallocate(size));
    }

    /** Returns its size in bytes. */
    public long getSize() throws MPIException {
        return get(file::byteSize);
    }

    /** Returns the ranks that opened it. */
    public Group getGroup() throws MPIException {
        return get(() -> new Group(file.group()));
    }

    /** Returns how it was opened. */
    public int getAMode() throws MPIException {
        return amode;
    }

    /** Adds hints. */
    public void setInfo(Info info) throws MPIException {
        run(() -> file.setInfo(Info.hints(info)));
    }

    /** Returns a copy of its hints. */
    public Info getInfo() throws MPIException {
        return get(() -> new Info(file.info()));
    }

    /** Moves this rank's pointer. */
    public void seek(long offset, int whence) throws MPIException {
        run(() -> file.seek(Place.OWN, origin(whence), offset));
    }

    /** Returns this rank's pointer. */
    public long getPosition() throws MPIException {
        return get(() -> file.position(Place.OWN));
    }

    /** Moves the shared pointer. This is a collective call. */
    public void seekShared(long offset, int whence) throws MPIException {
        run(() -> file.seek(Place.SHARED, origin(whence), offset));
    }

    /** Returns the shared pointer. */
    public long getPositionShared() throws MPIException {
        return get(() -> file.position(Place.SHARED));
    }

    /** Returns where in the file an offset of the view lies, in bytes. */
    public long getByteOffset(long offset) throws MPIException {
        return get(() -> file.byteOffset(offset));
    }

    /** Returns the extent that a datatype has in the file, which is the same as in memory. */
    public int getTypeExtent(Datatype type) throws MPIException {
        return type.getExtent();
    }

    /** Sets whether each access takes effect as a whole. This is a collective call. */
    public void setAtomicity(boolean atomicity) throws MPIException {
        run(() -> file.setAtomic(atomicity));
    }

    /** Tells whether each access takes effect as a whole. */
    public boolean getAtomicity() throws MPIException {
        return file.isAtomic();
    }

    /** Returns when what was written is on the device. This is a collective call. */
    public void sync() throws MPIException {
        run(file::sync);
    }

    /** Gives this rank a view, in the form {@code native}, {@code internal} or {@code external32}. This is a collective call. */
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep) throws MPIException {
        if (!Set.of("native", "internal", "external32").contains(datarep)) {
            throw handled(new MPIException(MPI.ERR_UNSUPPORTED_DATAREP, "there is no data representation " + datarep));
        }
        long start = disp == MPI.DISPLACEMENT_CURRENT
                ? getByteOffset(get(() -> file.seek(Place.SHARED, Place.Origin.CURRENT, 0)))
                : disp;
        run(() -> file.setView(new View(start, etype.layout(), filetype.layout(), datarep.equals("external32"))));
        view = new FileView(start, etype, filetype, datarep);
    }

    /** Is the form without hints, of which Weft needs none. */
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info info) throws MPIException {
        setView(disp, etype, filetype, datarep);
    }

    /** Returns this rank's view. */
    public FileView getView() {
        return view;
    }

    private static Place.Origin origin(int whence) {
        return switch (whence) {
            case MPI.SEEK_SET -> Place.Origin.START;
            case MPI.SEEK_CUR -> Place.Origin.CURRENT;
            case MPI.SEEK_END -> Place.Origin.END;
            default -> throw Session.error(ErrorClass.ARGUMENT, whence + " is none of SEEK_SET, SEEK_CUR and SEEK_END");
        };
    }

    private static Path path(String filename) {
        try {
            return Path.of(filename);
        } catch (InvalidPathException e) {
            throw Session.error(ErrorClass.BAD_FILE, filename + " is no path: " + e.getReason());
        }
    }
}
