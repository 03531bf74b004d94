package io.weft.c;

import io.weft.WeftException;
import io.weft.internal.buffer.cuda.Driver;
import io.weft.memory.Buf;
import io.weft.memory.Cuda;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Tells the program's pointers to device memory from others. It is used only once the program has loaded libcuda. */
final class DevicePointers {
    /** Host and device memory never share a page, which has at least this many bits of address. */
    private static final int PAGE_BITS = 12;

    private static volatile @Nullable Driver driver;
    private static volatile String whyNoDriver = "";
    private static volatile long isReadable;

    /** Opening it initializes the driver, which must wait until the program has done so: it may yet fork, or choose its devices. */
    private static volatile @Nullable Cuda cuda;

    private DevicePointers() {}

    /** The run time calls this when it has found libcuda. The argument is a function that tells whether an address can be read. */
    static long enable(long arguments) {
        isReadable = Binder.argument(arguments, 0);
        try {
            driver = new Driver();
        } catch (IOException e) {
            whyNoDriver = String.valueOf(e.getMessage());
        }
        Type.mayBeOnDevice = true;
        return 0;
    }

    static boolean queryCudaSupport() {
        try {
            return cuda().deviceCount() > 0;
        } catch (WeftException absent) {
            return false;
        }
    }

    /** Views bytes that begin in device or managed memory, and returns null if they begin in the host's. */
    static @Nullable Buf view(long address, long bytes) {
        return isOnDevice(address) ? Buf.of(cuda().wrap(address, bytes)) : null;
    }

    /** Does the same for items. With {@code MPI_BOTTOM} their parts may lie anywhere. */
    static @Nullable Buf view(Type type, long address, long count) {
        long lowest = type.lowest(count);
        long span = type.span(count);
        Buf memory = view(address + lowest, span);
        if (memory != null) {
            return memory.as(type.datatype, count, -lowest);
        }
        // Displacements from a variable may lead to another one too, but a look at every run would slow each array with
        // gaps.
        boolean mixed = address == Abi.BOTTOM
                ? hasRunOnDevice(type, count)
                : span > count * type.datatype.byteSize() && isKnownToDriver(address + lowest + span - 1);
        if (mixed) {
            throw new Failure(
                    Abi.ERR_BUFFER, "the buffer lies partly in device memory; all of it must lie in one allocation");
        }
        return null;
    }

    private static boolean hasRunOnDevice(Type type, long count) {
        long[] checkedPage = {-1};
        boolean[] found = {false};
        type.datatype.forEachRun(0, count * type.datatype.byteSize(), (start, _) -> {
            if (start >>> PAGE_BITS != checkedPage[0]) {
                checkedPage[0] = start >>> PAGE_BITS;
                found[0] |= isOnDevice(start);
            }
        });
        return found[0];
    }

    private static boolean isKnownToDriver(long address) {
        Driver loaded = driver;
        return loaded != null && loaded.attributesOf(address).isOnDevice();
    }

    /** The processor would fault on device memory that the driver does not know, so that is refused here. */
    private static boolean isOnDevice(long address) {
        if (isKnownToDriver(address)) {
            return true;
        }
        if (C.call(isReadable, address) == 0) {
            Driver loaded = driver;
            String cause = loaded == null
                    ? whyNoDriver
                    : loaded.failureOf(loaded.attributesOf(address))
                            .orElse("it has been freed, or is another process's");
            throw new Failure(
                    Abi.ERR_BUFFER,
                    "the buffer at 0x" + Long.toHexString(address) + " is in neither host nor device memory: " + cause);
        }
        return false;
    }

    private static Cuda cuda() {
        Cuda open = cuda;
        return open != null ? open : open();
    }

    private static synchronized Cuda open() {
        Cuda open = cuda;
        if (open == null) {
            open = Cuda.open();
            cuda = open;
        }
        return open;
    }
}
