package io.weft.internal.buffer.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One allocation of the driver. Its id tells it from a later one at the same address, whoever has freed it. */
final class Allocation {
    final DeviceContext context;
    final long base;
    final long bytes;
    final long id;

    /** An address that has this id. The base of a reserved range need not be mapped. */
    private final long knownAddress;

    /** Whether it comes from {@code cuMemAlloc}, and so ends with its context. */
    final boolean ordinary;

    /** Null until it has been asked for, and empty if there is none. */
    private volatile @Nullable MemorySegment ipcHandle;

    Allocation(DeviceContext context, long base, long bytes, long knownAddress, PointerAttributes attributes) {
        this.context = context;
        this.base = base;
        this.bytes = bytes;
        this.id = attributes.id();
        this.knownAddress = knownAddress;
        this.ordinary = attributes.isOrdinary();
    }

    /** Describes an allocation that another library has made. */
    static Allocation adopt(DeviceContext context, long address, PointerAttributes attributes) {
        long[] range = {attributes.start(), attributes.bytes()};
        context.run(() -> {
            makeCopiesSynchronous(context.driver, address);
            if (attributes.isOrdinary()) {
                try (Arena arena = Arena.ofConfined()) {
                    MemorySegment size = arena.allocate(JAVA_LONG);
                    range[0] = context.driver.get(DriverFunction.ADDRESS_RANGE, size.address(), address);
                    range[1] = size.get(JAVA_LONG, 0);
                }
            }
        });
        return new Allocation(context, range[0], range[1], address, attributes);
    }

    /**
     * A program takes its data for ready when {@code cudaMemcpy} has returned, but that may leave the copy under way in the default stream.
     * This waits for such copies, and for no kernel, and later ones wait for themselves. The driver refuses it for a reserved range. The
     * flag that would do the same for a whole context is not set, since that can deadlock with the program's work.
     */
    static void makeCopiesSynchronous(Driver driver, long address) {
        try (Arena arena = Arena.ofConfined()) {
            int _ = driver.tryCall(
                    DriverFunction.SET_POINTER_ATTRIBUTE,
                    arena.allocateFrom(JAVA_INT, 1).address(),
                    CudaHeader.CU_POINTER_ATTRIBUTE_SYNC_MEMOPS,
                    address);
        }
    }

    /** Returns why it cannot be used, or null if it can. */
    @Nullable
    String obstacle() {
        if (context.isClosed()) {
            return Devices.CLOSED;
        }
        PointerAttributes now = context.driver.attributesOf(knownAddress);
        return now.isOnDevice() && now.id() == id
                ? null
                : context.driver.failureOf(now).orElse("its device memory has been freed");
    }

    /** Memory of a pool or of a reserved range outlives a context, and a range may lose the part that it was known by. */
    boolean isOutdated() {
        return !ordinary && context.obstacle(this) != null;
    }

    /** Tells whether there is memory at an address within it. A reserved range may have gaps. */
    boolean isMapped(long address) {
        return ordinary || context.driver.attributesOf(address).isOnDevice();
    }

    boolean isExported() {
        MemorySegment handle = ipcHandle;
        return handle != null && handle.byteSize() > 0;
    }

    /** Returns what lets another process map the whole allocation, or no bytes if the driver has nothing of the kind. */
    MemorySegment ipcHandle() {
        MemorySegment handle = ipcHandle;
        if (handle == null) {
            handle = ordinary ? export() : MemorySegment.NULL;
            ipcHandle = handle;
        }
        return handle;
    }

    private MemorySegment export() {
        // It may lie where an exported one lay, which the importers must then unmap first.
        context.devices.forgetFreed();
        MemorySegment handle = Arena.ofAuto().allocate(CudaHeader.CU_IPC_HANDLE_SIZE, Long.BYTES);
        try {
            context.run(() -> context.driver.call(DriverFunction.IPC_HANDLE, handle.address(), base), this);
            return handle;
        } catch (CudaException unsupported) {
            return MemorySegment.NULL;
        }
    }
}
