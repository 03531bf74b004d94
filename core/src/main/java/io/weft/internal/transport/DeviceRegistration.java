package io.weft.internal.transport;

import java.io.IOException;

/** Memory in which this side's device serves the {@link DeviceAccess}s of peers. */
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
