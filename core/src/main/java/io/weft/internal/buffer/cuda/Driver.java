package io.weft.internal.buffer.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.weft.internal.os.Libc;
import io.weft.internal.os.Library;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** Calls {@code libcuda}. A result of under 64 bits is read from a word that was zero, which is right on little-endian machines. */
@SuppressWarnings("restricted")
public final class Driver {
    private static final String LIBRARY = "libcuda.so.1";
    private static final int LONGEST_NAME = 256;

    private final Map<DriverFunction, MemorySegment> functions = new EnumMap<>(DriverFunction.class);

    /** The two calls that do not fit in six registers. Each is linked on its first use. */
    private static final class Launch {
        static final MethodHandle CALL = Linker.nativeLinker()
                .downcallHandle(FunctionDescriptor.of(
                        JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT,
                        JAVA_LONG, ADDRESS, ADDRESS));
    }

    private static final class IpcOpen {
        static final MemoryLayout HANDLE =
                MemoryLayout.structLayout(MemoryLayout.sequenceLayout(CudaHeader.CU_IPC_HANDLE_SIZE, JAVA_BYTE));
        static final MethodHandle CALL =
                Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, ADDRESS, HANDLE, JAVA_INT));
    }

    /** Loads the library for good, and does not initialize it. The exception says why there is none. */
    public Driver() throws IOException {
        if (!Libc.isAvailable()) {
            throw new IOException("it needs Linux, --enable-native-access and linux_calls=on");
        }
        SymbolLookup symbols;
        try {
            symbols = SymbolLookup.libraryLookup(LIBRARY, Arena.global());
        } catch (IllegalArgumentException e) {
            throw new IOException(LIBRARY + " cannot be loaded; it comes with NVIDIA's driver", e);
        }
        for (DriverFunction function : DriverFunction.values()) {
            functions.put(
                    function,
                    symbols.find(function.symbol)
                            .orElseThrow(() -> new IOException(
                                    "the driver is older than CUDA 12: " + LIBRARY + " has no " + function.symbol)));
        }
    }

    /** Needs no current context, and is safe for any address. */
    public PointerAttributes attributesOf(long address) {
        int[] names = PointerAttributes.names();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment values = arena.allocate(JAVA_LONG, names.length);
            int status = tryCall(
                    DriverFunction.POINTER_ATTRIBUTES,
                    names.length,
                    arena.allocateFrom(JAVA_INT, names).address(),
                    pointersTo(values, arena).address(),
                    address);
            return PointerAttributes.of(status, values.toArray(JAVA_LONG));
        }
    }

    /** Names the error, if the driver could not answer. */
    public Optional<String> failureOf(PointerAttributes attributes) {
        return attributes.status() == CudaHeader.CUDA_SUCCESS
                ? Optional.empty()
                : Optional.of(describe(DriverFunction.POINTER_ATTRIBUTES, attributes.status()));
    }

    private static MemorySegment pointersTo(MemorySegment words, Arena arena) {
        MemorySegment pointers = arena.allocate(words.byteSize(), Long.BYTES);
        for (long at = 0; at < words.byteSize(); at += Long.BYTES) {
            pointers.set(JAVA_LONG, at, words.address() + at);
        }
        return pointers;
    }

    int tryCall(DriverFunction function, long... arguments) {
        return (int) Library.word(codeOf(function), arguments);
    }

    void call(DriverFunction function, long... arguments) {
        check(function, tryCall(function, arguments));
    }

    /** Calls a function whose first parameter points to its result. */
    long get(DriverFunction function, long... others) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(JAVA_LONG);
            long[] arguments = new long[others.length + 1];
            arguments[0] = result.address();
            System.arraycopy(others, 0, arguments, 1, others.length);
            call(function, arguments);
            return result.get(JAVA_LONG, 0);
        }
    }

    long idOfContext(long context) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment id = arena.allocate(JAVA_LONG);
            call(DriverFunction.CONTEXT_ID, context, id.address());
            return id.get(JAVA_LONG, 0);
        }
    }

    String nameOfDevice(long device) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(LONGEST_NAME + 1);
            call(DriverFunction.DEVICE_NAME, name.address(), LONGEST_NAME, device);
            return name.getString(0);
        }
    }

    /** Starts a kernel whose parameters all have 64 bits. */
    void launch(long kernel, int blocks, int threads, long stream, long... parameters) {
        int status;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment pointers = pointersTo(arena.allocateFrom(JAVA_LONG, parameters), arena);
            status = (int) Launch.CALL.invokeExact(
                    codeOf(DriverFunction.LAUNCH),
                    kernel,
                    blocks,
                    1,
                    1,
                    threads,
                    1,
                    1,
                    0,
                    stream,
                    pointers,
                    MemorySegment.NULL);
        } catch (Throwable e) {
            throw Libc.rethrow(e);
        }
        check(DriverFunction.LAUNCH, status);
    }

    long openIpcHandle(MemorySegment handle) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(JAVA_LONG);
            check(DriverFunction.IPC_OPEN, (int) IpcOpen.CALL.invokeExact(
                    codeOf(DriverFunction.IPC_OPEN),
                    address,
                    arena.allocate(IpcOpen.HANDLE).copyFrom(handle),
                    CudaHeader.CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
            return address.get(JAVA_LONG, 0);
        } catch (Throwable e) {
            throw Libc.rethrow(e);
        }
    }

    private MemorySegment codeOf(DriverFunction function) {
        return requireNonNull(functions.get(function));
    }

    private void check(DriverFunction function, int status) {
        if (status != CudaHeader.CUDA_SUCCESS) {
            throw new CudaException(describe(function, status), status);
        }
    }

    private String describe(DriverFunction function, int status) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(JAVA_LONG);
            return function.symbol + " failed with "
                    + (tryCall(DriverFunction.ERROR_NAME, status, name.address()) == CudaHeader.CUDA_SUCCESS
                            ? Library.at(name.get(JAVA_LONG, 0), LONGEST_NAME).getString(0)
                            : "CUDA error " + status);
        }
    }
}
