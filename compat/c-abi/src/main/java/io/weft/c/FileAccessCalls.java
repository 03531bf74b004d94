package io.weft.c;

import io.weft.mpi.Status;
import io.weft.mpi.io.Place;
import java.util.function.Supplier;

/** Reads and writes. A split collective does all its work when it begins. */
final class FileAccessCalls {
    private FileAccessCalls() {}

    static Status fileRead(OpenFile open, Region buffer) {
        return open.file.read(open.view(buffer), Place.OWN);
    }

    static Pending fileIread(OpenFile open, Region buffer) {
        return new Pending(open.file.readAsync(open.view(buffer), Place.OWN), open);
    }

    static Status fileReadAt(OpenFile open, long offset, Region buffer) {
        return open.file.read(open.view(buffer), Place.at(offset));
    }

    static Pending fileIreadAt(OpenFile open, long offset, Region buffer) {
        return new Pending(open.file.readAsync(open.view(buffer), Place.at(offset)), open);
    }

    static Status fileReadShared(OpenFile open, Region buffer) {
        return open.file.read(open.view(buffer), Place.SHARED);
    }

    static Pending fileIreadShared(OpenFile open, Region buffer) {
        return new Pending(open.file.readAsync(open.view(buffer), Place.SHARED), open);
    }

    static Status fileReadAll(OpenFile open, Region buffer) {
        return open.file.readAll(open.view(buffer), Place.OWN);
    }

    static Pending fileIreadAll(OpenFile open, Region buffer) {
        return new Pending(open.file.readAllAsync(open.view(buffer), Place.OWN), open);
    }

    static void fileReadAllBegin(OpenFile open, Region buffer) {
        begin(open, () -> fileReadAll(open, buffer));
    }

    static Status fileReadAtAll(OpenFile open, long offset, Region buffer) {
        return open.file.readAll(open.view(buffer), Place.at(offset));
    }

    static Pending fileIreadAtAll(OpenFile open, long offset, Region buffer) {
        return new Pending(open.file.readAllAsync(open.view(buffer), Place.at(offset)), open);
    }

    static void fileReadAtAllBegin(OpenFile open, long offset, Region buffer) {
        begin(open, () -> fileReadAtAll(open, offset, buffer));
    }

    static Status fileReadOrdered(OpenFile open, Region buffer) {
        return open.file.readAll(open.view(buffer), Place.SHARED);
    }

    static void fileReadOrderedBegin(OpenFile open, Region buffer) {
        begin(open, () -> fileReadOrdered(open, buffer));
    }

    static Status fileWrite(OpenFile open, Region data) {
        return open.file.write(open.view(data), Place.OWN);
    }

    static Pending fileIwrite(OpenFile open, Region data) {
        return new Pending(open.file.writeAsync(open.view(data), Place.OWN), open);
    }

    static Status fileWriteAt(OpenFile open, long offset, Region data) {
        return open.file.write(open.view(data), Place.at(offset));
    }

    static Pending fileIwriteAt(OpenFile open, long offset, Region data) {
        return new Pending(open.file.writeAsync(open.view(data), Place.at(offset)), open);
    }

    static Status fileWriteShared(OpenFile open, Region data) {
        return open.file.write(open.view(data), Place.SHARED);
    }

    static Pending fileIwriteShared(OpenFile open, Region data) {
        return new Pending(open.file.writeAsync(open.view(data), Place.SHARED), open);
    }

    static Status fileWriteAll(OpenFile open, Region data) {
        return open.file.writeAll(open.view(data), Place.OWN);
    }

    static Pending fileIwriteAll(OpenFile open, Region data) {
        return new Pending(open.file.writeAllAsync(open.view(data), Place.OWN), open);
    }

    static void fileWriteAllBegin(OpenFile open, Region data) {
        begin(open, () -> fileWriteAll(open, data));
    }

    static Status fileWriteAtAll(OpenFile open, long offset, Region data) {
        return open.file.writeAll(open.view(data), Place.at(offset));
    }

    static Pending fileIwriteAtAll(OpenFile open, long offset, Region data) {
        return new Pending(open.file.writeAllAsync(open.view(data), Place.at(offset)), open);
    }

    static void fileWriteAtAllBegin(OpenFile open, long offset, Region data) {
        begin(open, () -> fileWriteAtAll(open, offset, data));
    }

    static Status fileWriteOrdered(OpenFile open, Region data) {
        return open.file.writeAll(open.view(data), Place.SHARED);
    }

    static void fileWriteOrderedBegin(OpenFile open, Region data) {
        begin(open, () -> fileWriteOrdered(open, data));
    }

    static Status end(OpenFile open) {
        Status status = open.split;
        if (status == null) {
            throw new Failure(Abi.ERR_IO, "no split collective has begun");
        }
        open.split = null;
        return status;
    }

    private static void begin(OpenFile open, Supplier<Status> access) {
        if (open.split != null) {
            throw new Failure(Abi.ERR_IO, "the last split collective has not been ended");
        }
        open.split = access.get();
    }
}
