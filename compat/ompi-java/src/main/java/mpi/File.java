package mpi;

import static mpi.Buffers.typed;

import io.weft.ErrorClass;
import io.weft.internal.binding.ModeBits;
import io.weft.mpi.io.ParallelFile;
import io.weft.mpi.io.Place;
import io.weft.mpi.io.View;
import java.nio.Buffer;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A file that the ranks of a communicator have open together. Offsets count the view's elementary items. */
public final class File {
    private static final ModeBits MODES = new ModeBits(
            MPI.MODE_RDONLY,
            MPI.MODE_WRONLY,
            MPI.MODE_RDWR,
            MPI.MODE_CREATE,
            MPI.MODE_EXCL,
            MPI.MODE_APPEND,
            MPI.MODE_DELETE_ON_CLOSE,
            MPI.MODE_SEQUENTIAL);

    private final ErrorHandling errors = new ErrorHandling();

    private final int amode;
    private FileView view = new FileView(0, MPI.BYTE, MPI.BYTE, "native");

    private final ParallelFile file;
    private @Nullable Begun begun;

    private record Begun(String call, Status status) {}

    /** Opens a file with a sum of the {@code MODE_} constants. This is a collective call. */
    public File(Comm comm, String filename, int amode) throws MPIException {
        this(comm, filename, amode, MPI.INFO_NULL);
    }

    /** Opens a file, with hints. */
    public File(Comm comm, String filename, int amode, Info info) throws MPIException {
        this.file = Session.get(() -> ParallelFile.open(comm.communicator(), path(filename), MODES.decode(amode)));
        this.amode = amode;
        setErrhandler(MPI.ERRORS_RETURN);
        setInfo(info);
    }

    /** Deletes a file. */
    public static void delete(String filename) throws MPIException {
        Session.run(() -> ParallelFile.delete(path(filename)));
    }

    /** Ignores the hints, and calls the overload without them. */
    public static void delete(String filename, Info info) throws MPIException {
        delete(filename);
    }

    /** Closes it. This is a collective call. */
    public void close() throws MPIException {
        errors.run(file::close);
    }

    /** Cuts or lengthens it. This is a collective call. */
    public void setSize(long size) throws MPIException {
        errors.run(() -> file.resize(size));
    }

    /** Reserves room for it. This is a collective call. */
    public void preallocate(long size) throws MPIException {
        errors.run(() -> file.preallocate(size));
    }

    /** Returns its size in bytes. */
    public long getSize() throws MPIException {
        return errors.get(file::byteSize);
    }

    /** Returns the ranks that opened it. */
    public Group getGroup() throws MPIException {
        return errors.get(() -> new Group(file.group()));
    }

    /** Returns how it was opened. */
    public int getAMode() throws MPIException {
        return amode;
    }

    /** Adds hints. */
    public void setInfo(Info info) throws MPIException {
        errors.run(() -> file.setInfo(Info.hints(info)));
    }

    /** Returns a copy of its hints. */
    public Info getInfo() throws MPIException {
        return errors.get(() -> new Info(file.info()));
    }

    /** Moves this rank's pointer. */
    public void seek(long offset, int whence) throws MPIException {
        errors.run(() -> file.seek(Place.OWN, origin(whence), offset));
    }

    /** Returns this rank's pointer. */
    public long getPosition() throws MPIException {
        return errors.get(() -> file.position(Place.OWN));
    }

    /** Moves the shared pointer. This is a collective call. */
    public void seekShared(long offset, int whence) throws MPIException {
        errors.run(() -> file.seek(Place.SHARED, origin(whence), offset));
    }

    /** Returns the shared pointer. */
    public long getPositionShared() throws MPIException {
        return errors.get(() -> file.position(Place.SHARED));
    }

    /** Returns where in the file an offset of the view lies, in bytes. */
    public long getByteOffset(long offset) throws MPIException {
        return errors.get(() -> file.byteOffset(offset));
    }

    /** Returns the extent that a datatype has in the file, which is the same as in memory. */
    public int getTypeExtent(Datatype type) throws MPIException {
        return type.getExtent();
    }

    /** Sets whether each access takes effect as a whole. This is a collective call. */
    public void setAtomicity(boolean atomicity) throws MPIException {
        errors.run(() -> file.setAtomic(atomicity));
    }

    /** Tells whether each access takes effect as a whole. */
    public boolean getAtomicity() throws MPIException {
        return file.isAtomic();
    }

    /** Returns when what was written is on the device. This is a collective call. */
    public void sync() throws MPIException {
        errors.run(file::sync);
    }

    /** Gives this rank a view, in the form {@code native}, {@code internal} or {@code external32}. This is a collective call. */
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep) throws MPIException {
        if (!Set.of("native", "internal", "external32").contains(datarep)) {
            throw errors.handled(
                    new MPIException(MPI.ERR_UNSUPPORTED_DATAREP, "there is no data representation " + datarep));
        }
        long start = disp == MPI.DISPLACEMENT_CURRENT
                ? getByteOffset(errors.get(() -> file.seek(Place.SHARED, Place.Origin.CURRENT, 0)))
                : disp;
        errors.run(
                () -> file.setView(new View(start, etype.layout(), filetype.layout(), datarep.equals("external32"))));
        view = new FileView(start, etype, filetype, datarep);
    }

    /** Ignores the hints, and calls the overload without them. */
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info info) throws MPIException {
        setView(disp, etype, filetype, datarep);
    }

    /** Returns this rank's view. */
    public FileView getView() {
        return view;
    }

    /** Reads at an offset. */
    public Status readAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return status(() -> file.read(typed("readAt", buf, count, type), Place.at(offset)));
    }

    /** Starts a {@link #readAt}. */
    public Request iReadAt(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return request(() -> file.readAsync(typed("iReadAt", buf, count, type), Place.at(offset)));
    }

    /** Reads at an offset, as a collective call. */
    public Status readAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return status(() -> file.readAll(typed("readAtAll", buf, count, type), Place.at(offset)));
    }

    /** Starts a {@link #readAtAll}. */
    public Request iReadAtAll(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return request(() -> file.readAllAsync(typed("iReadAtAll", buf, count, type), Place.at(offset)));
    }

    /** Reads at this rank's pointer. */
    public Status read(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return status(() -> file.read(typed("read", buf, count, type), Place.OWN));
    }

    /** Starts a {@link #read}. */
    public Request iRead(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return request(() -> file.readAsync(typed("iRead", buf, count, type), Place.OWN));
    }

    /** Reads at this rank's pointer, as a collective call. */
    public Status readAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return status(() -> file.readAll(typed("readAll", buf, count, type), Place.OWN));
    }

    /** Starts a {@link #readAll}. */
    public Request iReadAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return request(() -> file.readAllAsync(typed("iReadAll", buf, count, type), Place.OWN));
    }

    /** Reads at the shared pointer. */
    public Status readShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return status(() -> file.read(typed("readShared", buf, count, type), Place.SHARED));
    }

    /** Starts a {@link #readShared}. */
    public Request iReadShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return request(() -> file.readAsync(typed("iReadShared", buf, count, type), Place.SHARED));
    }

    /** Reads at the shared pointer in rank order, as a collective call. */
    public Status readOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return status(() -> file.readAll(typed("readOrdered", buf, count, type), Place.SHARED));
    }

    /** Writes at an offset. */
    public Status writeAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return status(() -> file.write(typed("writeAt", buf, count, type), Place.at(offset)));
    }

    /** Starts a {@link #writeAt}. */
    public Request iWriteAt(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return request(() -> file.writeAsync(typed("iWriteAt", buf, count, type), Place.at(offset)));
    }

    /** Writes at an offset, as a collective call. */
    public Status writeAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return status(() -> file.writeAll(typed("writeAtAll", buf, count, type), Place.at(offset)));
    }

    /** Starts a {@link #writeAtAll}. */
    public Request iWriteAtAll(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return request(() -> file.writeAllAsync(typed("iWriteAtAll", buf, count, type), Place.at(offset)));
    }

    /** Writes at this rank's pointer. */
    public Status write(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return status(() -> file.write(typed("write", buf, count, type), Place.OWN));
    }

    /** Starts a {@link #write}. */
    public Request iWrite(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return request(() -> file.writeAsync(typed("iWrite", buf, count, type), Place.OWN));
    }

    /** Writes at this rank's pointer, as a collective call. */
    public Status writeAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return status(() -> file.writeAll(typed("writeAll", buf, count, type), Place.OWN));
    }

    /** Starts a {@link #writeAll}. */
    public Request iWriteAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return request(() -> file.writeAllAsync(typed("iWriteAll", buf, count, type), Place.OWN));
    }

    /** Writes at the shared pointer. */
    public Status writeShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return status(() -> file.write(typed("writeShared", buf, count, type), Place.SHARED));
    }

    /** Starts a {@link #writeShared}. */
    public Request iWriteShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return request(() -> file.writeAsync(typed("iWriteShared", buf, count, type), Place.SHARED));
    }

    /** Writes at the shared pointer in rank order, as a collective call. */
    public Status writeOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return status(() -> file.writeAll(typed("writeOrdered", buf, count, type), Place.SHARED));
    }

    /** Begins a split {@link #readAtAll}. */
    public void readAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        begin("readAtAll", () -> readAtAll(offset, buf, count, type));
    }

    /** Ends a split {@link #readAtAll}. */
    public Status readAtAllEnd(@Nullable Object buf) throws MPIException {
        return end("readAtAll");
    }

    /** Begins a split {@link #readAll}. */
    public void readAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begin("readAll", () -> readAll(buf, count, type));
    }

    /** Ends a split {@link #readAll}. */
    public Status readAllEnd(@Nullable Object buf) throws MPIException {
        return end("readAll");
    }

    /** Begins a split {@link #readOrdered}. */
    public void readOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begin("readOrdered", () -> readOrdered(buf, count, type));
    }

    /** Ends a split {@link #readOrdered}. */
    public Status readOrderedEnd(@Nullable Object buf) throws MPIException {
        return end("readOrdered");
    }

    /** Begins a split {@link #writeAtAll}. */
    public void writeAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        begin("writeAtAll", () -> writeAtAll(offset, buf, count, type));
    }

    /** Ends a split {@link #writeAtAll}. */
    public Status writeAtAllEnd(@Nullable Object buf) throws MPIException {
        return end("writeAtAll");
    }

    /** Begins a split {@link #writeAll}. */
    public void writeAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begin("writeAll", () -> writeAll(buf, count, type));
    }

    /** Ends a split {@link #writeAll}. */
    public Status writeAllEnd(@Nullable Object buf) throws MPIException {
        return end("writeAll");
    }

    /** Begins a split {@link #writeOrdered}. */
    public void writeOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begin("writeOrdered", () -> writeOrdered(buf, count, type));
    }

    /** Ends a split {@link #writeOrdered}. */
    public Status writeOrderedEnd(@Nullable Object buf) throws MPIException {
        return end("writeOrdered");
    }

    /** Sets what an error does. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        errors.setHandler(errhandler);
    }

    /** Returns what an error does. */
    public Errhandler getErrhandler() throws MPIException {
        return errors.handler();
    }

    /** Ends the job, unless the error handler is {@link MPI#ERRORS_RETURN}. */
    public void callErrhandler(int errorCode) throws MPIException {
        errors.callHandler(errorCode);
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

    private Status status(Session.Call<io.weft.mpi.Status> access) throws MPIException {
        return Status.of(errors.get(access));
    }

    private Request request(Session.Call<io.weft.mpi.Request> access) throws MPIException {
        return new Request(errors, errors.get(access), null);
    }

    /** A split access does its work in its first half. */
    private void begin(String call, Session.Call<Status> access) throws MPIException {
        if (begun != null) {
            throw errors.failure(
                    Session.error(ErrorClass.REQUEST, call + "Begin, but " + begun.call + "End has yet to be called"));
        }
        begun = new Begun(call, access.make());
    }

    private Status end(String call) throws MPIException {
        Begun ended = begun;
        if (ended == null || !ended.call.equals(call)) {
            throw errors.failure(Session.error(ErrorClass.REQUEST, call + "End without " + call + "Begin"));
        }
        begun = null;
        return ended.status;
    }
}
