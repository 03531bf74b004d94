package io.weft.internal.buffer.cuda;

import io.weft.internal.os.SegmentLifetimes;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One CUDA context with Weft's streams, kernels and allocations in it. It is current on a thread only within {@link #run}, so any thread
 * may use it, and the program's own current context stays as it is.
 */
final class DeviceContext {
    private static final int MOST_PIPELINES = 16;

    final Devices devices;
    final Driver driver;
    final int device;
    final IpcCache imports = new IpcCache(this);
    final ScratchPool scratch = new ScratchPool(this);

    /** Bounds the pinned memory that transfers hold. */
    final Semaphore pipelines = new Semaphore(MOST_PIPELINES);

    private final long handle;

    /** Whoever starts work shares it, and whoever frees memory has it alone. */
    private final ReadWriteLock freeing = new ReentrantReadWriteLock();

    private final List<CudaStream> streams = new CopyOnWriteArrayList<>();
    private final Deque<CudaStream> idle = new ConcurrentLinkedDeque<>();
    private final Map<Ptx, Kernel> kernels = new ConcurrentHashMap<>();
    private final Set<Allocation> owned = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    private record Kernel(long module, long function) {}

    DeviceContext(Devices devices, long handle, int device) {
        this.devices = devices;
        this.driver = devices.driver;
        this.handle = handle;
        this.device = device;
        giveBack(borrow());
    }

    /** Runs calls of the driver in this context, once it is sure that the context and some allocations still exist. */
    void run(Runnable calls, Allocation... used) {
        run(freeing.readLock(), calls, used);
    }

    private void run(Lock lock, Runnable calls, Allocation... used) {
        lock.lock();
        try {
            requireAlive(used);
            if (Thread.currentThread().isVirtual()) {
                // The driver keeps the current context for the carrier thread. A native frame keeps this thread on
                // that.
                boolean _ = SegmentLifetimes.during(MemorySegment.NULL, () -> runAsCurrent(calls));
            } else {
                boolean _ = runAsCurrent(calls);
            }
        } finally {
            lock.unlock();
        }
    }

    /** Throws unless the context and some allocations exist. */
    void requireAlive(Allocation... used) {
        String obstacle = obstacle(used);
        if (obstacle != null) {
            throw new IllegalStateException(obstacle);
        }
    }

    /** Returns why the context or one of some allocations cannot be used, or null if all can. */
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    String obstacle(Allocation... used) {
        boolean proven = streams.isEmpty();
        for (Allocation allocation : used) {
            String obstacle = allocation.obstacle();
            if (obstacle != null) {
                return obstacle;
            }
            proven |= allocation.ordinary && allocation.context == this;
        }
        if (closed) {
            return Devices.CLOSED;
        }
        return proven ? null : streams.getFirst().obstacle();
    }

    private boolean runAsCurrent(Runnable calls) {
        driver.call(DriverFunction.PUSH_CONTEXT, handle);
        try {
            calls.run();
            return true;
        } finally {
            long _ = driver.get(DriverFunction.POP_CONTEXT);
        }
    }

    /** Starts work on a stream, and waits for its end. */
    void complete(Consumer<CudaStream> work, Allocation... used) {
        CudaStream stream = borrow();
        try {
            run(() -> stream.complete(() -> work.accept(stream)), used);
        } finally {
            giveBack(stream);
        }
    }

    CudaStream borrow() {
        CudaStream stream = idle.poll();
        while (stream == null) {
            run(() -> {
                CudaStream made = new CudaStream(this);
                streams.add(made);
                idle.push(made);
            });
            stream = idle.poll();
        }
        return stream;
    }

    /** The stream has no work under way. */
    void giveBack(CudaStream stream) {
        idle.push(stream);
    }

    /** Has the driver compile a kernel at its first use. Call it within {@link #run}. */
    long kernel(Ptx ptx) {
        return kernels.computeIfAbsent(ptx, this::compile).function;
    }

    private Kernel compile(Ptx ptx) {
        try (Arena arena = Arena.ofConfined()) {
            long module = driver.get(
                    DriverFunction.LOAD_MODULE, arena.allocateFrom(ptx.text()).address());
            return new Kernel(
                    module,
                    driver.get(
                            DriverFunction.MODULE_FUNCTION,
                            module,
                            arena.allocateFrom(Ptx.ENTRY).address()));
        }
    }

    Allocation allocate(long bytes) {
        Allocation[] made = new Allocation[1];
        run(() -> {
            long size = Math.max(1, bytes);
            long base = driver.get(DriverFunction.ALLOCATE, size);
            Allocation.makeCopiesSynchronous(driver, base);
            made[0] = new Allocation(this, base, size, base, driver.attributesOf(base));
            owned.add(made[0]);
        });
        return devices.remember(made[0]);
    }

    /** Frees what {@link #allocate} has made, unless it is gone already. */
    void free(Allocation allocation) {
        runLast(() -> {
            if (owned.remove(allocation) && allocation.obstacle() == null) {
                int _ = driver.tryCall(DriverFunction.FREE, allocation.base);
            }
        });
        devices.forget(allocation);
    }

    /** Runs calls that free something, when no work of Weft's is under way. */
    private void runLast(Runnable calls) {
        try {
            run(freeing.writeLock(), () -> {
                streams.forEach(CudaStream::drain);
                calls.run();
            });
        } catch (IllegalStateException gone) {
            // The context has taken all that was in it along.
        }
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        imports.close();
        runLast(() -> {
            owned.stream()
                    .filter(allocation -> allocation.obstacle() == null)
                    .forEach(allocation -> driver.tryCall(DriverFunction.FREE, allocation.base));
            closed = true;
            kernels.values().forEach(kernel -> driver.tryCall(DriverFunction.UNLOAD_MODULE, kernel.module));
            streams.forEach(CudaStream::destroy);
        });
        closed = true;
    }
}
