package io.weft.c;

import io.weft.memory.Buf;
import io.weft.mpi.Packing;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A form of data that the program has registered. A conversion function gets all the items of an access in one call. */
final class UserRepresentation extends Representation {
    private static final Set<String> NATIVE = Set.of("native", "internal");
    private static final Map<String, Representation> KNOWN =
            new ConcurrentHashMap<>(Map.of(External32.NAME, External32.INSTANCE));

    /** The program's functions, and the pointer that they get. */
    record Callbacks(CountWidth width, long reader, long writer, long extent, long state) {}

    private final String name;
    private final Callbacks callbacks;
    private final Map<Type, Long> sizes = new ConcurrentHashMap<>();

    private UserRepresentation(String name, Callbacks callbacks) {
        this.name = name;
        this.callbacks = callbacks;
    }

    static void registerDatarep(String name, Callbacks callbacks) {
        C.checked(callbacks.extent);
        if (name.isEmpty() || C.length(name) >= Abi.MAX_DATAREP_STRING) {
            throw new Failure(
                            Abi.ERR_ARG,
                            "the name of a data representation has 1 to " + (Abi.MAX_DATAREP_STRING - 1) + " bytes")
                    .in(FileHandle.NONE);
        }
        if (NATIVE.contains(name) || KNOWN.putIfAbsent(name, new UserRepresentation(name, callbacks)) != null) {
            throw new Failure(Abi.ERR_DUP_DATAREP, "there is a data representation " + name + " already")
                    .in(FileHandle.NONE);
        }
    }

    /** Returns null for the machine's own form. */
    static @Nullable Representation lookUp(String name) {
        if (!NATIVE.contains(name) && !KNOWN.containsKey(name)) {
            throw new Failure(
                    Abi.ERR_UNSUPPORTED_DATAREP,
                    "the data representation " + name + " is not native, internal or external32, and not registered");
        }
        return KNOWN.get(name);
    }

    @Override
    long bytesOfNumber(Type number) {
        return sizes.computeIfAbsent(number, this::askForSize);
    }

    @Override
    void encode(Region items, MemorySegment encoded) {
        if (callbacks.writer == Abi.CONVERSION_FN_NULL) {
            requireOwnSizes(items.items());
            Packing.pack(items.buf(), Buf.of(encoded));
        } else {
            convert(callbacks.writer, items, encoded);
        }
    }

    @Override
    void decode(MemorySegment encoded, Region items) {
        if (callbacks.reader == Abi.CONVERSION_FN_NULL) {
            requireOwnSizes(items.items());
            Packing.unpack(
                    Buf.of(encoded),
                    firstBytes(items, prefixOf(items, encoded.byteSize()).memoryBytes()));
        } else {
            convert(callbacks.reader, items, encoded);
        }
    }

    private long askForSize(Type number) {
        try (Arena arena = Arena.ofConfined()) {
            Cell size = Cell.ofLongs(arena.allocate(ValueLayout.JAVA_LONG).address());
            call("extent", callbacks.extent, number.number(), size.address(), callbacks.state);
            if (size.get() < 1) {
                throw new Failure(
                        size.get() == Abi.UNDEFINED ? Abi.ERR_VALUE_TOO_LARGE : Abi.ERR_CONVERSION,
                        name + " gives " + number.name() + " an extent of " + size.get());
            }
            return size.get();
        }
    }

    private void convert(long function, Region items, MemorySegment encoded) {
        long numbers = prefixOf(items, encoded.byteSize()).numbers();
        if (numbers > Integer.MAX_VALUE && callbacks.width == CountWidth.SMALL) {
            throw new Failure(
                    Abi.ERR_VALUE_TOO_LARGE,
                    "an access of " + numbers + " numbers needs " + name + " to come from MPI_Register_datarep_c");
        }
        long type = items.items().retain();
        try {
            if (numbers > 0) {
                call("conversion", function, items.address(), type, numbers, encoded.address(), 0, callbacks.state);
            }
        } finally {
            items.items().release();
            Reference.reachabilityFence(encoded);
        }
    }

    private void call(String kind, long function, long... arguments) {
        int code = (int) C.call(function, arguments);
        if (code != Abi.SUCCESS) {
            throw new Failure(Abi.ERR_CONVERSION, "the " + kind + " function of " + name + " has returned " + code);
        }
    }

    private void requireOwnSizes(Type type) {
        type.forEachNumberRun(1, (number, _) -> {
            if (bytesOfNumber(number) != number.datatype.byteSize()) {
                throw new Failure(
                        Abi.ERR_CONVERSION,
                        name + " changes the size of " + number.name() + ", but has no conversion function");
            }
        });
    }
}
