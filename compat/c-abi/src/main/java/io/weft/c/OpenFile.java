package io.weft.c;

import io.weft.memory.Buf;
import io.weft.mpi.Status;
import io.weft.mpi.io.FileMode;
import io.weft.mpi.io.ParallelFile;
import io.weft.mpi.io.Place;
import io.weft.mpi.io.View;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A file, and the functions on one that neither read nor write it. */
@SuppressWarnings("DoNotCallSuggester")
final class OpenFile extends Holder {
    /** Has the error handler that files start with, and that gets the errors of no file. */
    static final Holder NONE = new Holder(Handler.RETURN, Map.of());

    private static final Map<Integer, Set<FileMode>> MODES = Map.of(
            Abi.MODE_RDONLY,
            Set.of(FileMode.READ),
            Abi.MODE_WRONLY,
            Set.of(FileMode.WRITE),
            Abi.MODE_RDWR,
            Set.of(FileMode.READ, FileMode.WRITE),
            Abi.MODE_CREATE,
            Set.of(FileMode.CREATE),
            Abi.MODE_EXCL,
            Set.of(FileMode.EXCLUSIVE),
            Abi.MODE_APPEND,
            Set.of(FileMode.APPEND),
            Abi.MODE_DELETE_ON_CLOSE,
            Set.of(FileMode.DELETE_ON_CLOSE),
            Abi.MODE_SEQUENTIAL,
            Set.of(FileMode.SEQUENTIAL));
    private static final String PORTABLE = "external32";

    static {
        NONE.define(Abi.FILE_NULL);
    }

    final ParallelFile file;

    /** The outcome of a split collective that has begun. */
    @Nullable
    Status split;

    private final int mode;
    private Type item = Type.of(NamedType.BYTE.handle);
    private Type pattern = item;
    private String form = "native";

    private OpenFile(ParallelFile file, String name, int mode) {
        super(NONE.handler, Map.of("filename", name, "mpi_memory_alloc_kinds", "mpi,system"));
        this.file = file;
        this.mode = mode;
    }

    static OpenFile of(long number) {
        return find(number, OpenFile.class, Abi.ERR_FILE, "file");
    }

    static Holder orNone(long number) {
        return number == Abi.FILE_NULL ? NONE : of(number);
    }

    /** Views the items of an access. */
    Buf view(Region region) {
        return checked(Type.of(region.type()), form).at(region.address(), region.count());
    }

    static OpenFile fileOpen(Comm comm, String name, int mode) {
        if (Integer.bitCount(mode & (Abi.MODE_RDONLY | Abi.MODE_WRONLY | Abi.MODE_RDWR)) != 1) {
            throw new Failure(
                    Abi.ERR_AMODE, "a file is opened with one of MPI_MODE_RDONLY, MPI_MODE_WRONLY and MPI_MODE_RDWR");
        }
        FileMode[] modes = MODES.entrySet().stream()
                .filter(entry -> (mode & entry.getKey()) != 0)
                .flatMap(entry -> entry.getValue().stream())
                .toArray(FileMode[]::new);
        return new OpenFile(ParallelFile.open(comm.communicator(), C.folder().resolve(name), modes), name, mode);
    }

    static void fileClose(Cell variable) {
        OpenFile open = of(variable.get());
        open.file.close();
        open.free(variable, Abi.FILE_NULL);
    }

    static void fileDelete(String name) {
        ParallelFile.delete(C.folder().resolve(name));
    }

    static void fileSetView(OpenFile open, long displacement, Type item, Type pattern, String form) {
        if (!Set.of("native", "internal", PORTABLE).contains(form)) {
            throw new Failure(
                    Abi.ERR_UNSUPPORTED_DATAREP,
                    "the forms of data are native, internal and external32, and not " + form);
        }
        ParallelFile file = open.file;
        if (displacement == Abi.DISPLACEMENT_CURRENT) {
            // The other ranks may still be moving the pointer.
            file.sync();
        }
        long start =
                displacement == Abi.DISPLACEMENT_CURRENT ? file.byteOffset(file.position(Place.SHARED)) : displacement;
        file.setView(
                new View(start, checked(item, form).datatype, checked(pattern, form).datatype, form.equals(PORTABLE)));
        open.item = item;
        open.pattern = pattern;
        open.form = form;
    }

    static void fileGetView(OpenFile open, Cell displacement, Cell item, Cell pattern, long form) {
        displacement.set(open.file.view().displacement());
        item.set(open.item.retain());
        pattern.set(open.pattern.retain());
        C.setText(form, open.form, Abi.MAX_DATAREP_STRING);
    }

    static long fileGetTypeExtent(OpenFile open, Type type) {
        return checked(type, open.form).datatype.extent();
    }

    static void registerDatarep() {
        throw Failure.unsupported("data representations of the program's own");
    }

    static int fileGetAmode(OpenFile open) {
        return open.mode;
    }

    static Ranks fileGetGroup(OpenFile open) {
        return Ranks.holding(open.file.group());
    }

    static long fileGetSize(OpenFile open) {
        return open.file.size();
    }

    static void fileSetSize(OpenFile open, long bytes) {
        open.file.setSize(bytes);
    }

    static void filePreallocate(OpenFile open, long bytes) {
        open.file.preallocate(bytes);
    }

    static void fileSync(OpenFile open) {
        open.file.sync();
    }

    static boolean fileGetAtomicity(OpenFile open) {
        return open.file.isAtomic();
    }

    static void fileSetAtomicity(OpenFile open, boolean atomic) {
        open.file.setAtomic(atomic);
    }

    static long fileGetByteOffset(OpenFile open, long offset) {
        return open.file.byteOffset(offset);
    }

    static long fileGetPosition(OpenFile open) {
        return open.file.position(Place.OWN);
    }

    static long fileGetPositionShared(OpenFile open) {
        return open.file.position(Place.SHARED);
    }

    static void fileSeek(OpenFile open, long offset, int whence) {
        open.seek(Place.OWN, offset, whence);
    }

    static void fileSeekShared(OpenFile open, long offset, int whence) {
        if (whence != Abi.SEEK_SET) {
            open.file.sync();
        }
        open.seek(Place.SHARED, offset, whence);
    }

    private void seek(Place.Pointer pointer, long offset, int whence) {
        long origin = switch (whence) {
            case Abi.SEEK_SET -> 0;
            case Abi.SEEK_CUR -> file.position(pointer);
            case Abi.SEEK_END -> file.end();
            default -> throw new Failure(Abi.ERR_ARG, whence + " is no origin of a seek");
        };
        file.seek(pointer, origin + offset);
    }

    private static Type checked(Type type, String form) {
        if (form.equals(PORTABLE)) {
            type.requirePortable();
        }
        return type;
    }
}
