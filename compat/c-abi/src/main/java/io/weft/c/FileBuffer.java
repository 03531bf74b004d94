package io.weft.c;

import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.mpi.Status;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The items of one read or write. If the file has another form of data, the engine gets a copy in that form. */
final class FileBuffer {
    private static final int ALIGNMENT = 16;

    private final FileHandle open;
    private final Region items;
    private final boolean writing;
    private final @Nullable Representation form;
    private MemorySegment encoded = MemorySegment.NULL;
    private @Nullable Status outcome;

    private FileBuffer(FileHandle open, Region items, boolean writing) {
        this.open = open;
        this.items = items;
        this.writing = writing;
        this.form = open.representation;
    }

    static FileBuffer reading(FileHandle open, Region buffer) {
        return new FileBuffer(open, buffer, false);
    }

    static FileBuffer writing(FileHandle open, Region data) {
        return new FileBuffer(open, data, true);
    }

    /** A rank that cannot convert its data still takes part, since the others may wait for it. */
    Status run(Function<Buf, Status> access) {
        Buf buffer;
        try {
            buffer = prepare();
        } catch (Failure e) {
            if (e.code == Abi.ERR_CONVERSION) {
                var _ = access.apply(Buf.EMPTY);
            }
            throw e;
        }
        return finish(access.apply(buffer));
    }

    /** The program may free the datatype before the request ends. */
    RequestHandle start(Function<Buf, Request> access) {
        Request request = access.apply(prepare());
        Type type = items.items();
        type.retain();
        return new RequestHandle(request, open) {
            @Override
            void describe(Status ended, long status) {
                super.describe(finish(ended), status);
            }

            @Override
            void dispose() {
                super.dispose();
                type.release();
            }
        };
    }

    private Buf prepare() {
        Buf own = items.buf();
        if (form == null) {
            return own;
        }
        encoded = Arena.ofAuto().allocate(form.bytesOf(items.items(), items.count()), ALIGNMENT);
        if (writing) {
            form.encode(items, encoded);
        }
        return Buf.of(encoded);
    }

    /** The program's status counts bytes of memory. */
    private Status finish(Status ofFile) {
        if (form == null) {
            return ofFile;
        }
        if (outcome == null) {
            if (!writing) {
                form.decode(encoded.asSlice(0, ofFile.byteSize()), items);
            }
            long bytes = form.prefixOf(items, ofFile.byteSize()).memoryBytes();
            outcome = Status.of(Mpi.ANY_SOURCE, Mpi.ANY_TAG, ElementType.BYTE, bytes);
        }
        return outcome;
    }
}
