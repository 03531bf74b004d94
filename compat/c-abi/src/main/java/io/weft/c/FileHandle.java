package io.weft.c;

import io.weft.internal.binding.ModeBits;
import io.weft.memory.Datatype;
import io.weft.mpi.Status;
import io.weft.mpi.io.ParallelFile;
import io.weft.mpi.io.Place;
import io.weft.mpi.io.View;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file, and the functions on one that neither read nor write it. */
final class FileHandle extends Holder {
    /** Has the error handler that files start with, and that gets the errors of no file. */
    static final Holder NONE = new Holder(Handler.RETURN, Map.of());

    private static final ModeBits MODES = new ModeBits(
            Abi.MODE_RDONLY,
            Abi.MODE_WRONLY,
            Abi.MODE_RDWR,
            Abi.MODE_CREATE,
            Abi.MODE_EXCL,
            Abi.MODE_APPEND,
            Abi.MODE_DELETE_ON_CLOSE,
            Abi.MODE_SEQUENTIAL);

    static {
        NONE.define(Abi.FILE_NULL);
    }

    final ParallelFile file;

    /** The outcome of a split collective that has begun. */
    @Nullable
    Status split;

    /** Null while the file has the machine's own form. */
    @Nullable
    Representation representation;

    private final int mode;
    private Type item = Type.of(NamedType.BYTE.handle);
    private Type pattern = item;
    private String form = "native";

    private FileHandle(ParallelFile file, String name, int mode) {
        super(NONE.handler, Map.of("filename", name, "mpi_memory_alloc_kinds", "mpi,system"));
        this.file = file;
        this.mode = mode;
    }

    static FileHandle of(long number) {
        return find(number, FileHandle.class, Abi.ERR_FILE, "file");
    }

    static Holder orNone(long number) {
        return number == Abi.FILE_NULL ? NONE : of(number);
    }

    static FileHandle fileOpen(Comm comm, String name, int mode) {

        return new FileHandle(
                ParallelFile.open(comm.communicator(), C.folder().resolve(name), MODES.decode(mode)), name, mode);
    }

    static void fileClose(Cell variable) {
        FileHandle open = of(variable.get());
        open.file.close();
        open.free(variable, Abi.FILE_NULL);
    }

    static void fileDelete(String name) {
        ParallelFile.delete(C.folder().resolve(name));
    }

    static void fileSetView(FileHandle open, long displacement, Type item, Type pattern, String form) {
        Representation representation = UserRepresentation.lookUp(form);
        ParallelFile file = open.file;
        long start = displacement == Abi.DISPLACEMENT_CURRENT
                ? file.byteOffset(file.seek(Place.SHARED, Place.Origin.CURRENT, 0))
                : displacement;
        file.setView(View.of(start, layout(item, representation), layout(pattern, representation)));
        open.representation = representation;
        open.item = item;
        open.pattern = pattern;
        open.form = form;
    }

    static void fileGetView(FileHandle open, Cell displacement, Cell item, Cell pattern, long form) {
        displacement.set(open.file.view().displacement());
        item.set(open.item.retain());
        pattern.set(open.pattern.retain());
        C.setText(form, open.form, Abi.MAX_DATAREP_STRING);
    }

    static long fileGetTypeExtent(FileHandle open, Type type) {
        return layout(type, open.representation).extent();
    }

    static int fileGetAmode(FileHandle open) {
        return open.mode;
    }

    static GroupHandle fileGetGroup(FileHandle open) {
        return GroupHandle.holding(open.file.group());
    }

    static long fileGetSize(FileHandle open) {
        return open.file.byteSize();
    }

    static void fileSetSize(FileHandle open, long bytes) {
        open.file.resize(bytes);
    }

    static void filePreallocate(FileHandle open, long bytes) {
        open.file.preallocate(bytes);
    }

    static void fileSync(FileHandle open) {
        open.file.sync();
    }

    static boolean fileGetAtomicity(FileHandle open) {
        return open.file.isAtomic();
    }

    static void fileSetAtomicity(FileHandle open, boolean atomic) {
        open.file.setAtomic(atomic);
    }

    static long fileGetByteOffset(FileHandle open, long offset) {
        return open.file.byteOffset(offset);
    }

    static long fileGetPosition(FileHandle open) {
        return open.file.position(Place.OWN);
    }

    static long fileGetPositionShared(FileHandle open) {
        return open.file.position(Place.SHARED);
    }

    static void fileSeek(FileHandle open, long offset, int whence) {
        open.file.seek(Place.OWN, origin(whence), offset);
    }

    static void fileSeekShared(FileHandle open, long offset, int whence) {
        open.file.seek(Place.SHARED, origin(whence), offset);
    }

    private static Place.Origin origin(int whence) {
        return switch (whence) {
            case Abi.SEEK_SET -> Place.Origin.START;
            case Abi.SEEK_CUR -> Place.Origin.CURRENT;
            case Abi.SEEK_END -> Place.Origin.END;
            default -> throw new Failure(Abi.ERR_ARG, whence + " is no origin of a seek");
        };
    }

    private static Datatype layout(Type type, @Nullable Representation representation) {
        return representation == null ? type.datatype : representation.layoutOf(type);
    }
}
