package io.weft.c;

import io.weft.mpi.Status;
import io.weft.mpi.io.Place;
import java.util.function.Supplier;

/** Reads and writes. A split collective does all its work when it begins. */
final class FileAccessCalls {
    private FileAccessCalls() {}

    static Status fileRead(FileHandle open, Region buffer) {
        return FileBuffer.reading(open, buffer).run(buf -> open.file.read(buf, Place.OWN));
    }

    static RequestHandle fileIread(FileHandle open, Region buffer) {
        return FileBuffer.reading(open, buffer).start(buf -> open.file.readAsync(buf, Place.OWN));
    }

    static Status fileReadAt(FileHandle open, long offset, Region buffer) {
        return FileBuffer.reading(open, buffer).run(buf -> open.file.read(buf, Place.at(offset)));
    }

    static RequestHandle fileIreadAt(FileHandle open, long offset, Region buffer) {
        return FileBuffer.reading(open, buffer).start(buf -> open.file.readAsync(buf, Place.at(offset)));
    }

    static Status fileReadShared(FileHandle open, Region buffer) {
        return FileBuffer.reading(open, buffer).run(buf -> open.file.read(buf, Place.SHARED));
    }

    static RequestHandle fileIreadShared(FileHandle open, Region buffer) {
        return FileBuffer.reading(open, buffer).start(buf -> open.file.readAsync(buf, Place.SHARED));
    }

    static Status fileReadAll(FileHandle open, Region buffer) {
        return FileBuffer.reading(open, buffer).run(buf -> open.file.readAll(buf, Place.OWN));
    }

    static RequestHandle fileIreadAll(FileHandle open, Region buffer) {
        return FileBuffer.reading(open, buffer).start(buf -> open.file.readAllAsync(buf, Place.OWN));
    }

    static void fileReadAllBegin(FileHandle open, Region buffer) {
        begin(open, () -> fileReadAll(open, buffer));
    }

    static Status fileReadAtAll(FileHandle open, long offset, Region buffer) {
        return FileBuffer.reading(open, buffer).run(buf -> open.file.readAll(buf, Place.at(offset)));
    }

    static RequestHandle fileIreadAtAll(FileHandle open, long offset, Region buffer) {
        return FileBuffer.reading(open, buffer).start(buf -> open.file.readAllAsync(buf, Place.at(offset)));
    }

    static void fileReadAtAllBegin(FileHandle open, long offset, Region buffer) {
        begin(open, () -> fileReadAtAll(open, offset, buffer));
    }

    static Status fileReadOrdered(FileHandle open, Region buffer) {
        return FileBuffer.reading(open, buffer).run(buf -> open.file.readAll(buf, Place.SHARED));
    }

    static void fileReadOrderedBegin(FileHandle open, Region buffer) {
        begin(open, () -> fileReadOrdered(open, buffer));
    }

    static Status fileWrite(FileHandle open, Region data) {
        return FileBuffer.writing(open, data).run(buf -> open.file.write(buf, Place.OWN));
    }

    static RequestHandle fileIwrite(FileHandle open, Region data) {
        return FileBuffer.writing(open, data).start(buf -> open.file.writeAsync(buf, Place.OWN));
    }

    static Status fileWriteAt(FileHandle open, long offset, Region data) {
        return FileBuffer.writing(open, data).run(buf -> open.file.write(buf, Place.at(offset)));
    }

    static RequestHandle fileIwriteAt(FileHandle open, long offset, Region data) {
        return FileBuffer.writing(open, data).start(buf -> open.file.writeAsync(buf, Place.at(offset)));
    }

    static Status fileWriteShared(FileHandle open, Region data) {
        return FileBuffer.writing(open, data).run(buf -> open.file.write(buf, Place.SHARED));
    }

    static RequestHandle fileIwriteShared(FileHandle open, Region data) {
        return FileBuffer.writing(open, data).start(buf -> open.file.writeAsync(buf, Place.SHARED));
    }

    static Status fileWriteAll(FileHandle open, Region data) {
        return FileBuffer.writing(open, data).run(buf -> open.file.writeAll(buf, Place.OWN));
    }

    static RequestHandle fileIwriteAll(FileHandle open, Region data) {
        return FileBuffer.writing(open, data).start(buf -> open.file.writeAllAsync(buf, Place.OWN));
    }

    static void fileWriteAllBegin(FileHandle open, Region data) {
        begin(open, () -> fileWriteAll(open, data));
    }

    static Status fileWriteAtAll(FileHandle open, long offset, Region data) {
        return FileBuffer.writing(open, data).run(buf -> open.file.writeAll(buf, Place.at(offset)));
    }

    static RequestHandle fileIwriteAtAll(FileHandle open, long offset, Region data) {
        return FileBuffer.writing(open, data).start(buf -> open.file.writeAllAsync(buf, Place.at(offset)));
    }

    static void fileWriteAtAllBegin(FileHandle open, long offset, Region data) {
        begin(open, () -> fileWriteAtAll(open, offset, data));
    }

    static Status fileWriteOrdered(FileHandle open, Region data) {
        return FileBuffer.writing(open, data).run(buf -> open.file.writeAll(buf, Place.SHARED));
    }

    static void fileWriteOrderedBegin(FileHandle open, Region data) {
        begin(open, () -> fileWriteOrdered(open, data));
    }

    static Status end(FileHandle open) {
        Status status = open.split;
        if (status == null) {
            throw new Failure(Abi.ERR_IO, "no split collective has begun");
        }
        open.split = null;
        return status;
    }

    private static void begin(FileHandle open, Supplier<Status> access) {
        if (open.split != null) {
            throw new Failure(Abi.ERR_IO, "the last split collective has not been ended");
        }
        open.split = access.get();
    }
}
