package io.weft.internal.rma;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** An operation on a word of 4 or 8 bytes that returns the word's old value. Frames carry the ordinal. */
public enum Atomic {
    ADD,
    AND,
    OR,
    XOR,
    SWAP,
    COMPARE_AND_SWAP;

    private static final VarHandle INT = ValueLayout.JAVA_INT.varHandle();
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();

    /** An atomic with its arguments. Only a compare-and-swap has an expected value. */
    public record Request(Atomic atomic, int width, long operand, long expected) {
        long applyTo(MemorySegment memory, long offset) {
            return atomic.apply(memory, offset, width, operand, expected);
        }
    }

    public Request of(int width, long operand, long expected) {
        return new Request(this, width, operand, expected);
    }

    /** Throws {@link IllegalArgumentException} if the word is not aligned. */
    public long apply(MemorySegment memory, long offset, int width, long operand, long expected) {
        return width == Long.BYTES
                ? applyToLong(memory, offset, operand, expected)
                : applyToInt(memory, offset, (int) operand, (int) expected);
    }

    /** Returns what a 64-bit word is to become. */
    long next(long old, long operand, long expected) {
        return switch (this) {
            case ADD -> old + operand;
            case AND -> old & operand;
            case OR -> old | operand;
            case XOR -> old ^ operand;
            case SWAP -> operand;
            case COMPARE_AND_SWAP -> old == expected ? operand : old;
        };
    }

    private long applyToLong(MemorySegment memory, long offset, long operand, long expected) {
        return switch (this) {
            case ADD -> (long) LONG.getAndAdd(memory, offset, operand);
            case AND -> (long) LONG.getAndBitwiseAnd(memory, offset, operand);
            case OR -> (long) LONG.getAndBitwiseOr(memory, offset, operand);
            case XOR -> (long) LONG.getAndBitwiseXor(memory, offset, operand);
            case SWAP -> (long) LONG.getAndSet(memory, offset, operand);
            case COMPARE_AND_SWAP -> (long) LONG.compareAndExchange(memory, offset, expected, operand);
        };
    }

    private int applyToInt(MemorySegment memory, long offset, int operand, int expected) {
        return switch (this) {
            case ADD -> (int) INT.getAndAdd(memory, offset, operand);
            case AND -> (int) INT.getAndBitwiseAnd(memory, offset, operand);
            case OR -> (int) INT.getAndBitwiseOr(memory, offset, operand);
            case XOR -> (int) INT.getAndBitwiseXor(memory, offset, operand);
            case SWAP -> (int) INT.getAndSet(memory, offset, operand);
            case COMPARE_AND_SWAP -> (int) INT.compareAndExchange(memory, offset, expected, operand);
        };
    }
}
