package io.weft.memory;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.buffer.cuda.CudaException;
import io.weft.internal.buffer.cuda.DeviceStorage;
import io.weft.internal.buffer.cuda.Devices;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The NVIDIA devices of this machine, as a source of {@link DeviceMemory}. It needs a driver of CUDA 12 or newer, and no toolkit. Open one
 * and keep it, since it owns the streams, the pinned buffers and the compiled kernels. Any thread may use it, and so may several ranks.
 *
 * {@snippet :
 * try (Cuda cuda = Cuda.open()) {
 *     Buf gradient = Buf.of(cuda.allocate(0, 1_000_000 * Float.BYTES)).as(ElementType.FLOAT);
 *     world.allReduce(gradient, Op.SUM);
 * }
 * }
 */
public final class Cuda implements AutoCloseable {
    private final Devices devices;

    private Cuda(Devices devices) {
        this.devices = devices;
    }

    /**
     * Loads and initializes the driver.
     *
     * @throws WeftException of the class {@link ErrorClass#UNSUPPORTED} if there is no driver or no device, with the reason
     */
    public static Cuda open() {
        try {
            return new Cuda(new Devices());
        } catch (IOException e) {
            throw new WeftException(ErrorClass.UNSUPPORTED, "cuda is absent: " + e.getMessage(), e);
        }
    }

    /** Returns how many devices there are, which is at least one. They are numbered from 0, as CUDA numbers them. */
    public int deviceCount() {
        return devices.count();
    }

    /** Returns the name of a device and the size of its memory. */
    public String describe(int device) {
        requireDevice(device);
        return call("describe", () -> devices.describe(device));
    }

    /**
     * Allocates zeroed memory on a device. It lies in the device's primary context, so the kernels of CUDA's runtime can use it.
     *
     * @throws WeftException of the class {@link ErrorClass#NO_MEMORY} if the device has no room
     */
    public DeviceMemory allocate(int device, long bytes) {
        requireDevice(device);
        requireSize(bytes);
        DeviceStorage storage = call("allocate of " + bytes + " bytes", () -> devices.allocate(device, bytes));
        return new DeviceMemory(storage, storage.address(), bytes, true);
    }

    /**
     * Views device or managed memory that another library has allocated in this process. It stays that library's to free, and using it
     * after that is an error. Pinned memory is host memory, and is viewed through a {@code MemorySegment}.
     *
     * @throws WeftException of the class {@link ErrorClass#BUFFER} if the bytes do not lie in one such allocation
     */
    public DeviceMemory wrap(long address, long bytes) {
        requireSize(bytes);
        DeviceStorage storage = call("wrap", () -> Optional.ofNullable(devices.find(address)))
                .orElseThrow(
                        () -> new WeftException(
                                ErrorClass.BUFFER,
                                "0x" + Long.toHexString(address)
                                        + " is not in device memory of this process: it has been freed, is another process's, or is host memory"));
        long room = storage.roomAt(address, bytes);
        if (room < bytes) {
            throw new WeftException(
                    ErrorClass.BUFFER,
                    "a buffer of " + bytes + " bytes at 0x" + Long.toHexString(address)
                            + " reaches beyond its device allocation"
                            + (room > 0 ? ", which ends after " + room : ""));
        }
        return new DeviceMemory(storage, address, bytes, false);
    }

    /** Frees all memory that {@link #allocate} has made, and what Weft itself holds on the devices. None of its buffers can be used after this. */
    @Override
    public void close() {
        devices.close();
    }

    private void requireDevice(int device) {
        if (device < 0 || device >= devices.count()) {
            throw new WeftException(
                    ErrorClass.ARGUMENT,
                    "there is no CUDA device " + device + "; they are 0 to " + (devices.count() - 1));
        }
    }

    private static void requireSize(long bytes) {
        if (bytes < 0) {
            throw new WeftException(ErrorClass.COUNT, "device memory of " + bytes + " bytes");
        }
    }

    private static <T> T call(String name, Supplier<T> work) {
        try {
            return work.get();
        } catch (IllegalStateException e) {
            boolean full = e instanceof CudaException cuda && cuda.isOutOfMemory();
            throw new WeftException(full ? ErrorClass.NO_MEMORY : ErrorClass.STATE, name + ": " + e.getMessage(), e);
        }
    }
}
