package io.weft.suite;

import io.weft.memory.Buf;
import io.weft.mpi.Blocks;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.LongBinaryOperator;

/** What the collectives should give, worked out by one rank with plain loops. */
final class Serial {
    private Serial() {}

    /** Combines the inputs of the first ranks, from the left. */
    static long[] reduce(int ranks, IntFunction<long[]> input, LongBinaryOperator op) {
        long[] result = input.apply(0);
        for (int rank = 1; rank < ranks; rank++) {
            long[] next = input.apply(rank);
            Arrays.setAll(result, i -> op.applyAsLong(result[i], next[i]));
        }
        return result;
    }

    /** Composes two maps {@code x -> a x + b}, each packed in a long. It is associative, and does not commute. */
    static long compose(long first, long second) {
        int scale = (int) (second >> 32) | 1;
        int a = ((int) (first >> 32) | 1) * scale;
        int b = (int) first * scale + (int) second;
        return (long) a << 32 | Integer.toUnsignedLong(b);
    }

    /** Puts each rank's block at its offset in an array that is otherwise -1. */
    static long[] place(int ranks, Blocks blocks, IntFunction<long[]> block) {
        long[] all = unwritten(blocks.extent());
        for (int rank = 0; rank < ranks; rank++) {
            if (blocks.count(rank) > 0) {
                System.arraycopy(block.apply(rank), 0, all, (int) blocks.offset(rank), (int) blocks.count(rank));
            }
        }
        return all;
    }

    static long[] unwritten(long count) {
        long[] array = new long[(int) count];
        Arrays.fill(array, -1);
        return array;
    }

    static Buf bufOf(Object array) {
        return switch (array) {
            case byte[] values -> Buf.of(values);
            case boolean[] values -> Buf.of(values);
            case char[] values -> Buf.of(values);
            case short[] values -> Buf.of(values);
            case int[] values -> Buf.of(values);
            case long[] values -> Buf.of(values);
            case float[] values -> Buf.of(values);
            default -> Buf.of((double[]) array);
        };
    }
}
