package io.weft.internal.transport;

import java.io.IOException;

/** Local memory that is registered with an RDMA device, so that peers can reach it through {@link DeviceAccess}. */
public interface DeviceRegistration extends ExposedBuffer {
    /** What the device's atomics on a word are safe against. */
    enum Atomicity {
        NONE,
        DEVICE,
        DEVICE_AND_PROCESSORS
    }

    Atomicity atomicity();

    /** Has the device replace the 64-bit word at an address if that is as expected, and returns the word as it was. */
    long compareAndSwap(long address, long expected, long value) throws IOException;
}
