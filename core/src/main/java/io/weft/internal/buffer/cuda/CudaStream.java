package io.weft.internal.buffer.cuda;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A stream with pinned host memory of its own. One thread at a time borrows it, and calls its methods within {@link DeviceContext#run}. It
 * does not wait for the default stream, so the program's kernels do not hold messages up.
 */
final class CudaStream {
    static final int BUFFER_BYTES = 512 * 1024;

    /** Where data passes between the device and other host memory. */
    final MemorySegment buffer;

    /** Holds a {@link RunTable}, which a kernel reads until the stream has been synchronized. */
    final MemorySegment table;

    private final DeviceContext context;
    private final Driver driver;
    private final long handle;
    private final PointerAttributes pinnedAttributes;

    /** Closing it makes a late access to the pinned memory an exception and not a crash. */
    private final Arena pinned = Arena.ofShared();

    @SuppressWarnings("restricted")
    CudaStream(DeviceContext context) {
        this.context = context;
        this.driver = context.driver;
        long bytes = BUFFER_BYTES + RunTable.BYTES;
        long address = driver.get(DriverFunction.ALLOCATE_PINNED, bytes, CudaHeader.CU_MEMHOSTALLOC_DEVICEMAP);
        try {
            this.handle = driver.get(DriverFunction.CREATE_STREAM, CudaHeader.CU_STREAM_NON_BLOCKING);
        } catch (CudaException e) {
            int _ = driver.tryCall(DriverFunction.FREE_PINNED, address);
            throw e;
        }
        MemorySegment memory = MemorySegment.ofAddress(address).reinterpret(bytes, pinned, null);
        this.buffer = memory.asSlice(0, BUFFER_BYTES);
        this.table = memory.asSlice(BUFFER_BYTES);
        this.pinnedAttributes = driver.attributesOf(address);
    }

    /** Returns null while its context has it. Unlike a handle, an address can be asked about when it is stale. Needs no context. */
    @Nullable
    String obstacle() {
        PointerAttributes now = driver.attributesOf(buffer.address());
        return now.type() == pinnedAttributes.type() && now.id() == pinnedAttributes.id()
                ? null
                : driver.failureOf(now).orElse("its CUDA context has been destroyed or reset");
    }

    void copy(long target, long source, long bytes) {
        driver.call(DriverFunction.COPY, target, source, bytes, handle);
    }

    void zero(long target, long bytes) {
        driver.call(DriverFunction.FILL, target, 0, bytes, handle);
    }

    void launch(Ptx kernel, int blocks, long... parameters) {
        driver.launch(context.kernel(kernel), blocks, Ptx.THREADS, handle, parameters);
    }

    void synchronize() {
        driver.call(DriverFunction.SYNCHRONIZE_STREAM, handle);
    }

    /** Starts work, and leaves none of it under way even if that fails. */
    void complete(Runnable work) {
        try {
            work.run();
        } finally {
            synchronize();
        }
    }

    /** Waits for work whose outcome no longer matters. */
    void drain() {
        int _ = driver.tryCall(DriverFunction.SYNCHRONIZE_STREAM, handle);
    }

    void destroy() {
        pinned.close();
        int _ = driver.tryCall(DriverFunction.DESTROY_STREAM, handle);
        int _ = driver.tryCall(DriverFunction.FREE_PINNED, buffer.address());
    }
}
