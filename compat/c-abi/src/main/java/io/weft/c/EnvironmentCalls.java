package io.weft.c;

import io.weft.mpi.Mpi;
import java.util.Map;

/** What a process may ask at any time. */
final class EnvironmentCalls {
    private static final double SECONDS_PER_NANOSECOND = 1e-9;

    /** That of the widest vector registers. */
    private static final long ALIGNMENT = 64;

    private EnvironmentCalls() {}

    static void getVersion(Cell version, Cell subversion) {
        version.set(Abi.VERSION);
        subversion.set(Abi.SUBVERSION);
    }

    static void abiGetVersion(Cell major, Cell minor) {
        major.set(Abi.ABI_VERSION);
        minor.set(Abi.ABI_SUBVERSION);
    }

    static Info abiGetInfo() {
        String size = Integer.toString(Long.BYTES);
        return new Info(Map.of("mpi_aint_size", size, "mpi_count_size", size, "mpi_offset_size", size));
    }

    static void getLibraryVersion(Text version) {
        version.set("Weft " + Mpi.version() + " on Java " + Runtime.version(), Abi.MAX_LIBRARY_VERSION_STRING);
    }

    static void getProcessorName(Text name) {
        name.set(Mpi.hostName(), Abi.MAX_PROCESSOR_NAME);
    }

    static Info getHwResourceInfo() {
        return new Info(Map.of());
    }

    static double wtime() {
        return System.nanoTime() * SECONDS_PER_NANOSECOND;
    }

    static double wtick() {
        return SECONDS_PER_NANOSECOND;
    }

    /** The standard leaves it to profiling libraries. */
    static void pcontrol() {}

    static long allocMem(long bytes, Map<String, String> hints) {
        String asked = hints.getOrDefault("mpi_minimum_memory_alignment", "");
        long alignment =
                Math.max(ALIGNMENT, asked.matches("\\d{1,10}") ? Long.highestOneBit(Long.parseLong(asked)) : 0);
        long memory = bytes < 0 ? 0 : C.libc("memalign", alignment, Math.max(1, bytes));
        if (memory == 0) {
            throw new Failure(bytes < 0 ? Abi.ERR_SIZE : Abi.ERR_NO_MEM, "cannot allocate " + bytes + " bytes");
        }
        return memory;
    }

    static void freeMem(long memory) {
        C.libc("free", memory);
    }

    /** An address is its own distance from {@code MPI_BOTTOM}, and a handle its own integer. */
    static long same(long value) {
        return value;
    }

    static long aintAdd(long base, long distance) {
        return base + distance;
    }

    static long aintDiff(long first, long second) {
        return first - second;
    }
}
