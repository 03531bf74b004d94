package io.weft.c;

import io.weft.mpi.Status;
import io.weft.mpi.io.Place;
import java.util.function.Supplier;

/** Reads and writes. A split collective does all its work when it begins. */
final class FileAccessCalls {
    private FileAccessCalls() {}

    static Status fileRead(FileHandle open, Region buffer) {
        return open.file.read(open.view(buffer), Place.OWN);
    }

    static RequestHandle fileIread(FileHandle open, Region buffer) {
        return new RequestHandle(open.file.readAsync(open.view(buffer), Place.OWN), open);
    }

    static Status fileReadAt(FileHandle open, long offset, Region buffer) {
        return open.file.read(open.view(buffer), Place.at(offset));
    }

    static RequestHandle fileIreadAt(FileHandle open, long offset, Region buffer) {
        return new RequestHandle(open.file.readAsync(open.view(buffer), Place.at(offset)), open);
    }

    static Status fileReadShared(FileHandle open, Region buffer) {
        return open.file.read(open.view(buffer), Place.SHARED);
    }

    static RequestHandle fileIreadShared(FileHandle open, Region buffer) {
        return new RequestHandle(open.file.readAsync(open.view(buffer), Place.SHARED), open);
    }

    static Status fileReadAll(FileHandle open, Region buffer) {
        return open.file.readAll(open.view(buffer), Place.OWN);
    }

    static RequestHandle fileIreadAll(FileHandle open, Region buffer) {
        return new RequestHandle(open.file.readAllAsync(open.view(buffer), Place.OWN), open);
    }

    static void fileReadAllBegin(FileHandle open, Region buffer) {
        begin(open, () -> fileReadAll(open, buffer));
    }

    static Status fileReadAtAll(FileHandle open, long offset, Region buffer) {
        return open.file.readAll(open.view(buffer), Place.at(offset));
    }

    static RequestHandle fileIreadAtAll(FileHandle open, long offset, Region buffer) {
        return new RequestHandle(open.file.readAllAsync(open.view(buffer), Place.at(offset)), open);
    }

    static void fileReadAtAllBegin(FileHandle open, long offset, Region buffer) {
        begin(open, () -> fileReadAtAll(open, offset, buffer));
    }

    static Status fileReadOrdered(FileHandle open, Region buffer) {
        return open.file.readAll(open.view(buffer), Place.SHARED);
    }

    static void fileReadOrderedBegin(FileHandle open, Region buffer) {
        begin(open, () -> fileReadOrdered(open, buffer));
    }

    static Status fileWrite(FileHandle open, Region data) {
        return open.file.write(open.view(data), Place.OWN);
    }

    static RequestHandle fileIwrite(FileHandle open, Region data) {
        return new RequestHandle(open.file.writeAsync(open.view(data), Place.OWN), open);
    }

    static Status fileWriteAt(FileHandle open, long offset, Region data) {
        return open.file.write(open.view(data), Place.at(offset));
    }

    static RequestHandle fileIwriteAt(FileHandle open, long offset, Region data) {
        return new RequestHandle(open.file.writeAsync(open.view(data), Place.at(offset)), open);
    }

    static Status fileWriteShared(FileHandle open, Region data) {
        return open.file.write(open.view(data), Place.SHARED);
    }

    static RequestHandle fileIwriteShared(FileHandle open, Region data) {
        return new RequestHandle(open.file.writeAsync(open.view(data), Place.SHARED), open);
    }

    static Status fileWriteAll(FileHandle open, Region data) {
        return open.file.writeAll(open.view(data), Place.OWN);
    }

    static RequestHandle fileIwriteAll(FileHandle open, Region data) {
        return new RequestHandle(open.file.writeAllAsync(open.view(data), Place.OWN), open);
    }

    static void fileWriteAllBegin(FileHandle open, Region data) {
        begin(open, () -> fileWriteAll(open, data));
    }

    static Status fileWriteAtAll(FileHandle open, long offset, Region data) {
        return open.file.writeAll(open.view(data), Place.at(offset));
    }

    static RequestHandle fileIwriteAtAll(FileHandle open, long offset, Region data) {
        return new RequestHandle(open.file.writeAllAsync(open.view(data), Place.at(offset)), open);
    }

    static void fileWriteAtAllBegin(FileHandle open, long offset, Region data) {
        begin(open, () -> fileWriteAtAll(open, offset, data));
    }

    static Status fileWriteOrdered(FileHandle open, Region data) {
        return open.file.writeAll(open.view(data), Place.SHARED);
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
