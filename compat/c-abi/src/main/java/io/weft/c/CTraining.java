package io.weft.c;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.weft.internal.aot.AotTraining;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;

/** Makes the common calls as a C program does, so that the JVM can make an ahead-of-time cache for C ranks without a C compiler. */
final class CTraining {
    /** The ABI's handles of MPI_INT and MPI_SUM. */
    private static final long INT = 0x209;

    private static final long SUM = 0x21;

    /** Enough of OpenSHMEM's {@code struct state} for one allocation. */
    private static final int STATE_WORDS = 32;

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
        runOpenShmem(in, out);
        call("Finalize");
    }

    /** Its PE has no variables to share. The call of libc stands for the one that would share them. */
    private void runOpenShmem(long in, long out) throws ReflectiveOperationException {
        long world = 1;
        long context = 1;
        shmem("init", arena.allocate(JAVA_LONG, STATE_WORDS).address(), 0, 1);
        long word = shmem("allocate", 1, Long.BYTES, 1);
        shmem("put", context, word, in, 1, Long.BYTES, 0, 0);
        shmem("get", context, out, word, 1, Long.BYTES, 0, 0);
        shmem("atomic", context, 0, word, Long.BYTES, 0, 0, out, 0, 0);
        shmem("wait_until", word, Long.BYTES, 1, 0, 0);
        shmem("barrier_all");
        shmem("reduce", world, out, in, 1, INT, SUM);
        shmem("free", word);
        shmem("finalize");
        C.libc("getpid");
    }

    private void call(String function, long... arguments) throws ReflectiveOperationException {
        invoke("", "MPI_" + function, arguments);
    }

    private long shmem(String function, long... arguments) throws ReflectiveOperationException {
        return invoke("shmem.", "shmem_" + function, arguments);
    }

    private long invoke(String subpackage, String name, long... arguments) throws ReflectiveOperationException {
        String wrapper = getClass().getPackageName() + "." + subpackage + name;
        var _ = Binder.bind(arena.allocateFrom(wrapper).address());
        // The word before the arguments names the calling thread.
        MemorySegment words = arena.allocate(JAVA_LONG, 1L + arguments.length).asSlice(Long.BYTES);
        words.copyFrom(MemorySegment.ofArray(arguments));
        Method method = Class.forName(wrapper).getDeclaredMethod(name, long.class);
        method.setAccessible(true);
        return (long) method.invoke(null, words.address());
    }
}
