package io.weft.c;

import static java.util.Objects.requireNonNull;

import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Packing;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** A reduction, predefined or of the program's. */
final class OpHandle extends Handle {
    private static final long ALIGNMENT = 16;

    static {
        for (NamedOp named : NamedOp.values()) {
            new OpHandle(named, 0, CountWidth.SMALL, named.op != null).define(named.handle);
        }
    }

    /** Null if the program has made it. */
    final @Nullable NamedOp named;

    final boolean commutes;
    private final long function;
    private final CountWidth width;

    OpHandle(@Nullable NamedOp named, long function, CountWidth width, boolean commutes) {
        this.named = named;
        this.function = function;
        this.width = width;
        this.commutes = commutes;
    }

    static OpHandle of(long number) {
        return find(number, OpHandle.class, Abi.ERR_OP, "operation");
    }

    /** Returns what it is for the items of a collective. */
    Op on(Type type) {
        if (named == null) {
            return Op.ofItems(type.datatype, (left, right, count) -> apply(type, left, right, count));
        }
        return builtIn(type);
    }

    /** Returns what it is for items that the engine must combine by itself. */
    Op builtIn(Type type) {
        if (named == null || named.op == null) {
            throw new Failure(
                    Abi.ERR_OP,
                    (named == null ? "an operation of the program's" : "MPI_" + named)
                            + " is not defined for this call");
        }
        return type.base != null && type.base.isLogical() ? requireNonNull(FortranAbi.forLogicals(named).op) : named.op;
    }

    /** The engine has packed items, and the function wants them as the datatype lays them out. */
    private void apply(Type type, MemorySegment left, MemorySegment right, long count) {
        long handle = type.retain();
        try (Arena arena = Arena.ofConfined()) {
            long input = unpack(left, type, count, arena);
            long result = unpack(right, type, count, arena);
            Cell length = new Cell(arena.allocate(ValueLayout.JAVA_LONG).address(), width == CountWidth.LARGE);
            length.set(count);
            C.call(
                    function,
                    input,
                    result,
                    length.address(),
                    arena.allocateFrom(ValueLayout.JAVA_LONG, handle).address());
            Packing.pack(type.at(result, count), Buf.of(right));
        } finally {
            type.release();
        }
    }

    private static long unpack(MemorySegment packed, Type type, long count, Arena arena) {
        long first = Math.floorDiv(type.lowest(count), ALIGNMENT) * ALIGNMENT;
        long origin =
                arena.allocate(type.span(count) + 2 * ALIGNMENT, ALIGNMENT).address() - first;
        Packing.unpack(Buf.of(packed), type.at(origin, count));
        return origin;
    }
}
