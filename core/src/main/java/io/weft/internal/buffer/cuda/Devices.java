package io.weft.internal.buffer.cuda;

import io.weft.internal.util.Secret;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** An initialized driver, with the contexts and the allocations that Weft has met through it. Any thread may use it. */
public final class Devices {
    static final String CLOSED = "the Cuda object of its device memory is closed";

    private static final int FIRST_SWEEP = 256;

    final Driver driver;

    /** Tells its allocations from those of any other exporter. */
    final long identity = Secret.randomLong();

    /** Grows when an exported allocation is found to be freed. */
    final AtomicLong generation = new AtomicLong();

    private final int count;

    /** By their ids, since a context that has been reset keeps its handle and loses all that was made in it. */
    private final Map<Long, DeviceContext> contexts = new HashMap<>();

    /** The handles of the devices whose primary contexts have been retained, by their numbers. */
    private final Map<Integer, Long> retained = new HashMap<>();

    private final Map<Long, Allocation> allocations = new ConcurrentHashMap<>();
    private volatile int nextSweep = FIRST_SWEEP;
    private boolean closed;

    /** The exception says why there is no device. */
    public Devices() throws IOException {
        this.driver = new Driver();
        try {
            driver.call(DriverFunction.INIT, 0);
            this.count = (int) driver.get(DriverFunction.DEVICE_COUNT);
        } catch (CudaException e) {
            throw new IOException(e.getMessage(), e);
        }
        if (count == 0) {
            throw new IOException("the driver has found no device");
        }
    }

    public int count() {
        return count;
    }

    public String describe(int device) {
        long handle = driver.get(DriverFunction.DEVICE, device);
        return driver.nameOfDevice(handle) + ", " + (driver.get(DriverFunction.DEVICE_BYTES, handle) >> 20) + " MiB";
    }

    /** Makes zeroed memory in a device's primary context, which is the one that CUDA's runtime uses. */
    public DeviceStorage allocate(int device, long bytes) {
        DeviceContext context = contextOf(0, device);
        Allocation made = context.allocate(bytes);
        try {
            context.complete(stream -> stream.zero(made.base, made.bytes), made);
        } catch (CudaException e) {
            context.free(made);
            throw e;
        }
        return new DeviceStorage(made);
    }

    /** Returns the whole allocation that holds an address, or null if that is not in device memory. */
    public @Nullable DeviceStorage find(long address) {
        Allocation found = allocationAt(address);
        return found == null ? null : new DeviceStorage(found);
    }

    @Nullable
    Allocation allocationAt(long address) {
        PointerAttributes attributes = driver.attributesOf(address);
        if (!attributes.isOnDevice()) {
            return null;
        }
        Allocation known = allocations.get(attributes.id());
        if (known != null) {
            if (!known.isOutdated()) {
                return known;
            }
            forget(known);
        }
        Allocation met = Allocation.adopt(contextOf(attributes.context(), attributes.device()), address, attributes);
        return remember(met);
    }

    Allocation remember(Allocation allocation) {
        if (allocations.size() >= nextSweep) {
            forgetFreed();
        }
        Allocation earlier = allocations.putIfAbsent(allocation.id, allocation);
        return earlier != null ? earlier : allocation;
    }

    void forgetFreed() {
        for (Allocation allocation : allocations.values()) {
            if (allocation.obstacle() != null) {
                forget(allocation);
            }
        }
        nextSweep = Math.max(FIRST_SWEEP, 2 * allocations.size());
    }

    void forget(Allocation allocation) {
        if (allocation.isExported()) {
            generation.incrementAndGet();
        }
        allocations.remove(allocation.id);
    }

    /** A handle of zero stands for the device's primary context. */
    private synchronized DeviceContext contextOf(long given, int device) {
        if (closed) {
            throw new IllegalStateException(CLOSED);
        }
        long handle = given != 0 ? given : primaryContext(device);
        return contexts.computeIfAbsent(driver.idOfContext(handle), _ -> new DeviceContext(this, handle, device));
    }

    /** Retains it anew each time, which brings it back after a reset, and keeps one reference. */
    private long primaryContext(int device) {
        long deviceHandle = driver.get(DriverFunction.DEVICE, device);
        long handle = driver.get(DriverFunction.RETAIN_PRIMARY_CONTEXT, deviceHandle);
        if (retained.put(device, deviceHandle) != null) {
            driver.call(DriverFunction.RELEASE_PRIMARY_CONTEXT, deviceHandle);
        }
        return handle;
    }

    /** Frees all that Weft has made on the devices. */
    public void close() {
        List<DeviceContext> open;
        List<Long> primary;
        synchronized (this) {
            closed = true;
            open = new ArrayList<>(contexts.values());
            primary = new ArrayList<>(retained.values());
            contexts.clear();
            retained.clear();
        }
        open.forEach(DeviceContext::close);
        allocations.clear();
        primary.forEach(device -> driver.tryCall(DriverFunction.RELEASE_PRIMARY_CONTEXT, device));
    }
}
