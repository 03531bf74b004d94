package io.weft.memory;

import io.weft.internal.buffer.cuda.DeviceStorage;

/**
 * A range of memory on a GPU, which {@link Cuda} has allocated or wrapped. {@link Buf#of(DeviceMemory)} makes a buffer of it.
 *
 * <p>Weft does not wait for the program's streams. The kernels and asynchronous copies that use a buffer must have ended when a call is
 * given that buffer. When the call or its request has ended, so has all of Weft's work on the device.
 */
public final class DeviceMemory implements AutoCloseable {
    final DeviceStorage storage;

    private final long address;
    private final long bytes;
    private final boolean owned;

    DeviceMemory(DeviceStorage storage, long address, long bytes, boolean owned) {
        this.storage = storage;
        this.address = address;
        this.bytes = bytes;
        this.owned = owned;
    }

    /** Returns the device pointer, which other CUDA libraries take. The processor cannot read it. */
    public long address() {
        return address;
    }

    /** Returns the size in bytes. */
    public long byteSize() {
        return bytes;
    }

    /** Returns the number of the device that it lies on. */
    public int device() {
        return storage.device();
    }

    /** Frees memory that {@link Cuda#allocate} has made. A transfer that still needs it fails. For wrapped memory this does nothing. */
    @Override
    public void close() {
        if (owned) {
            storage.free();
        }
    }
}
