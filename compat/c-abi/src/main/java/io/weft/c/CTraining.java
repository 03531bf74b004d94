package io.weft.c;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.weft.internal.aot.AotTraining;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Makes the common calls as a C program does, so that the JVM can make an ahead-of-time cache for C ranks without a C compiler. */
final class CTraining {
    /** The ABI's handles of MPI_INT and MPI_SUM. */
    private static final long INT = 0x209;

    private static final long SUM = 0x21;

    private final Arena arena = Arena.global();

    private CTraining() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        new CTraining().run();
    }

    private void run() throws ReflectiveOperationException {
        long self = Abi.COMM_SELF;
        MemorySegment handles = arena.allocate(JAVA_LONG, 2);
        long handle = handles.address();
        long in = arena.allocate(JAVA_LONG).address();
        long out = arena.allocate(JAVA_LONG).address();
        long status = arena.allocate(JAVA_LONG, Abi.F_STATUS_SIZE).address();
        var _ = Binder.start(arena.allocate(JAVA_LONG, Binder.SHARED_WORDS).address());
        call("Init", 0, 0);
        AotTraining.exercise(World.mpi().world());
        call("Comm_rank", self, out);
        call("Comm_size", self, out);
        call("Sendrecv", in, 1, INT, 0, 0, out, 1, INT, 0, 0, self, status);
        call("Irecv", out, 1, INT, 0, 0, self, handle);
        call("Isend", in, 1, INT, 0, 0, self, handle + Long.BYTES);
        call("Waitall", 2, handle, status);
        call("Barrier", self);
        call("Bcast", in, 1, INT, 0, self);
        call("Reduce", in, out, 1, INT, SUM, 0, self);
        call("Allreduce", in, out, 1, INT, SUM, self);
        call("Gather", in, 1, INT, out, 1, INT, 0, self);
        call("Alltoall", in, 1, INT, out, 1, INT, self);
        call("Comm_split", self, 0, 0, handle);
        call("Comm_free", handle);
        long mode = Abi.MODE_CREATE | Abi.MODE_RDWR | Abi.MODE_DELETE_ON_CLOSE;
        call("File_open", self, arena.allocateFrom("training").address(), mode, Abi.INFO_NULL, handle);
        call("File_write_at", handles.get(JAVA_LONG, 0), 0, in, 1, INT, status);
        call("File_read_at_all", handles.get(JAVA_LONG, 0), 0, out, 1, INT, status);
        call("File_close", handle);
        call("Finalize");
    }

    private void call(String function, long... arguments) throws ReflectiveOperationException {
        String name = "MPI_" + function;
        String wrapper = getClass().getPackageName() + "." + name;
        var _ = Binder.bind(arena.allocateFrom(wrapper).address());
        // The word before the arguments names the calling thread.
        MemorySegment words = arena.allocate(JAVA_LONG, 1L + arguments.length).asSlice(Long.BYTES);
        words.copyFrom(MemorySegment.ofArray(arguments));
        Class.forName(wrapper).getDeclaredMethod(name, long.class).invoke(null, words.address());
    }
}
