package mpi;

import static mpi.Buffers.typed;

import io.weft.ErrorClass;
import io.weft.mpi.io.ParallelFile;
import io.weft.mpi.io.Place;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The layer of {@link File} that reads and writes it. A split access does its work in its first half. */
abstract class FileAccesses extends Handle {
    final ParallelFile file;
    private @Nullable Begun begun;

    private record Begun(String call, Status status) {}

    FileAccesses(ParallelFile file) {
        this.file = file;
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

    /** Is the first half of a {@link #readAtAll}. */
    public void readAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        begin("readAtAll", () -> readAtAll(offset, buf, count, type));
    }

    /** Is the second half of a {@link #readAtAll}. */
    public Status readAtAllEnd(@Nullable Object buf) throws MPIException {
        return end("readAtAll");
    }

    /** Is the first half of a {@link #readAll}. */
    public void readAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begin("readAll", () -> readAll(buf, count, type));
    }

    /** Is the second half of a {@link #readAll}. */
    public Status readAllEnd(@Nullable Object buf) throws MPIException {
        return end("readAll");
    }

    /** Is the first half of a {@link #readOrdered}. */
    public void readOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begin("readOrdered", () -> readOrdered(buf, count, type));
    }

    /** Is the second half of a {@link #readOrdered}. */
    public Status readOrderedEnd(@Nullable Object buf) throws MPIException {
        return end("readOrdered");
    }

    /** Is the first half of a {@link #writeAtAll}. */
    public void writeAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        begin("writeAtAll", () -> writeAtAll(offset, buf, count, type));
    }

    /** Is the second half of a {@link #writeAtAll}. */
    public Status writeAtAllEnd(@Nullable Object buf) throws MPIException {
        return end("writeAtAll");
    }

    /** Is the first half of a {@link #writeAll}. */
    public void writeAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begin("writeAll", () -> writeAll(buf, count, type));
    }

    /** Is the second half of a {@link #writeAll}. */
    public Status writeAllEnd(@Nullable Object buf) throws MPIException {
        return end("writeAll");
    }

    /** Is the first half of a {@link #writeOrdered}. */
    public void writeOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begin("writeOrdered", () -> writeOrdered(buf, count, type));
    }

    /** Is the second half of a {@link #writeOrdered}. */
    public Status writeOrderedEnd(@Nullable Object buf) throws MPIException {
        return end("writeOrdered");
    }

    private Status status(Session.Call<io.weft.mpi.Status> access) throws MPIException {
        return Status.of(get(access));
    }

    private Request request(Session.Call<io.weft.mpi.Request> access) throws MPIException {
        return new Request(this, get(access), null);
    }

    private void begin(String call, Session.Call<Status> access) throws MPIException {
        if (begun != null) {
            throw failure(
                    Session.error(ErrorClass.REQUEST, call + "Begin, but " + begun.call + "End has yet to be called"));
        }
        begun = new Begun(call, access.make());
    }

    private Status end(String call) throws MPIException {
        Begun ended = begun;
        if (ended == null || !ended.call.equals(call)) {
            throw failure(Session.error(ErrorClass.REQUEST, call + "End without " + call + "Begin"));
        }
        begun = null;
        return ended.status;
    }
}
