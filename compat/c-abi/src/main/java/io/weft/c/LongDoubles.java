package io.weft.c;

import io.weft.memory.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The predefined reductions of C's {@code long double}, for which the shim does the arithmetic. */
final class LongDoubles {
    static final int BYTES = 16;

    /** The address of the shim's {@code arithmetic}. */
    static volatile long arithmetic;

    private LongDoubles() {}

    private interface Step {
        /** Combines the left item into the right one. There is room for two more after that. */
        void combine(long left, long right);
    }

    static Op reduction(NamedOp op, NamedType type) {
        long size = type.datatype.byteSize();
        Step step = step(op, type);
        return Op.ofItems(type.datatype, (left, right, count) -> {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment first = arena.allocate(size, BYTES);
                MemorySegment second = arena.allocate(3 * size, BYTES);
                for (long at = 0; at < count * size; at += size) {
                    MemorySegment.copy(left, at, first, 0, size);
                    MemorySegment.copy(right, at, second, 0, size);
                    step.combine(first.address(), second.address());
                    MemorySegment.copy(second, 0, right, at, size);
                }
            }
        });
    }

    private static Step step(NamedOp op, NamedType type) {
        boolean real = type == NamedType.LONG_DOUBLE;
        boolean complex = type == NamedType.C_LONG_DOUBLE_COMPLEX || type == NamedType.CXX_LONG_DOUBLE_COMPLEX;
        if (real && (op == NamedOp.SUM || op == NamedOp.PROD)) {
            return (left, right) -> compute(op == NamedOp.SUM ? '+' : '*', left, right, right);
        } else if (complex && op == NamedOp.SUM) {
            return (left, right) -> {
                compute('+', left, right, right);
                compute('+', left + BYTES, right + BYTES, right + BYTES);
            };
        } else if (complex && op == NamedOp.PROD) {
            return LongDoubles::multiplyComplex;
        } else if ((real && (op == NamedOp.MIN || op == NamedOp.MAX))
                || (type == NamedType.LONG_DOUBLE_INT && (op == NamedOp.MINLOC || op == NamedOp.MAXLOC))) {
            return (left, right) -> choose(left, right, op == NamedOp.MIN || op == NamedOp.MINLOC, type);
        }
        throw real || complex || type.isPair()
                ? new Failure(Abi.ERR_OP, "MPI_" + op + " is not defined for " + type)
                : Failure.unsupported("reductions of " + type);
    }

    private static void multiplyComplex(long left, long right) {
        long imaginaryProduct = right + 2 * BYTES;
        long crossProduct = right + 3 * BYTES;
        compute('*', left + BYTES, right + BYTES, imaginaryProduct);
        compute('*', left + BYTES, right, crossProduct);
        compute('*', left, right, right);
        compute('-', right, imaginaryProduct, right);
        compute('*', left, right + BYTES, right + BYTES);
        compute('+', right + BYTES, crossProduct, right + BYTES);
    }

    private static void choose(long left, long right, boolean least, NamedType type) {
        int order = (int) C.call(arithmetic, '<', left, right, 0);
        boolean leftWins = order == 0
                ? type.isPair()
                        && Cell.ofInts(left + BYTES).get()
                                < Cell.ofInts(right + BYTES).get()
                : (order < 0) == least;
        if (leftWins) {
            MemorySegment.copy(C.MEMORY, left, C.MEMORY, right, type.datatype.byteSize());
        }
    }

    private static void compute(char operation, long left, long right, long result) {
        C.call(arithmetic, operation, left, right, result);
    }
}
