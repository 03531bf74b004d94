package io.weft.internal.buffer;

import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * The loops of the reductions: {@code right[i] = left[i] op right[i]}. Each is written out, with one index and no
 * branch, because that is the shape that the compiler turns into vector instructions.
 */
final class Kernels {
    private Kernels() {}

    static void combine(Op.Builtin op, ElementType type, Object left, Object right, int from, int to) {
        if (to - from <= ShortKernels.MOST_ELEMENTS) {
            ShortKernels.combine(op, left, right, from, to);
        } else {
            combineMany(op, type, left, right, from, to);
        }
    }

    private static void combineMany(Op.Builtin op, ElementType type, Object left, Object right, int from, int to) {
        switch (type) {
            case BYTE -> combine(op, (byte[]) left, (byte[]) right, from, to);
            case BOOLEAN -> combine(op, (boolean[]) left, (boolean[]) right, from, to);
            case CHAR -> combine(op, (char[]) left, (char[]) right, from, to);
            case SHORT -> combine(op, (short[]) left, (short[]) right, from, to);
            case INT -> combine(op, (int[]) left, (int[]) right, from, to);
            case LONG -> combine(op, (long[]) left, (long[]) right, from, to);
            case FLOAT -> combine(op, (float[]) left, (float[]) right, from, to);
            case DOUBLE -> combine(op, (double[]) left, (double[]) right, from, to);
        }
    }

    static void combine(IntBinaryOperator function, int[] left, int[] right, int count) {
        for (int i = 0; i < count; i++) {
            right[i] = function.applyAsInt(left[i], right[i]);
        }
    }

    static void combine(LongBinaryOperator function, long[] left, long[] right, int count) {
        for (int i = 0; i < count; i++) {
            right[i] = function.applyAsLong(left[i], right[i]);
        }
    }

    static void combine(DoubleBinaryOperator function, double[] left, double[] right, int count) {
        for (int i = 0; i < count; i++) {
            right[i] = function.applyAsDouble(left[i], right[i]);
        }
    }

    private static void combine(Op.Builtin op, byte[] left, byte[] right, int from, int to) {
        switch (op) {
            case SUM -> {
                for (int i = from; i < to; i++) {
                    right[i] = (byte) (left[i] + right[i]);
                }
            }
            case PRODUCT -> {
                for (int i = from; i < to; i++) {
                    right[i] = (byte) (left[i] * right[i]);
                }
            }
            case MIN -> {
                for (int i = from; i < to; i++) {
                    right[i] = (byte) Math.min(left[i], right[i]);
                }
            }
            case MAX -> {
                for (int i = from; i < to; i++) {
                    right[i] = (byte) Math.max(left[i], right[i]);
                }
            }
            case AND -> {
                for (int i = from; i < to; i++) {
                    right[i] = (byte) (truth(left[i]) & truth(right[i]));
                }
            }
            case OR -> {
                for (int i = from; i < to; i++) {
                    right[i] = (byte) (truth(left[i]) | truth(right[i]));
                }
            }
            case XOR -> {
                for (int i = from; i < to; i++) {
                    right[i] = (byte) (truth(left[i]) ^ truth(right[i]));
                }
            }
            case BIT_AND -> {
                for (int i = from; i < to; i++) {
                    right[i] = (byte) (left[i] & right[i]);
                }
            }
            case BIT_OR -> {
                for (int i = from; i < to; i++) {
                    right[i] = (byte) (left[i] | right[i]);
                }
            }
            case BIT_XOR -> {
                for (int i = from; i < to; i++) {
                    right[i] = (byte) (left[i] ^ right[i]);
                }
            }
        }
    }

    @SuppressWarnings("ShortCircuitBoolean")
    private static void combine(Op.Builtin op, boolean[] left, boolean[] right, int from, int to) {
        switch (op) {
            case AND, BIT_AND -> {
                for (int i = from; i < to; i++) {
                    right[i] = left[i] & right[i];
                }
            }
            case OR, BIT_OR -> {
                for (int i = from; i < to; i++) {
                    right[i] = left[i] | right[i];
                }
            }
            case XOR, BIT_XOR -> {
                for (int i = from; i < to; i++) {
                    right[i] = left[i] ^ right[i];
                }
            }
            default -> throw new IllegalArgumentException(op + " of booleans");
        }
    }

    private static void combine(Op.Builtin op, char[] left, char[] right, int from, int to) {
        switch (op) {
            case SUM -> {
                for (int i = from; i < to; i++) {
                    right[i] = (char) (left[i] + right[i]);
                }
            }
            case PRODUCT -> {
                for (int i = from; i < to; i++) {
                    right[i] = (char) (left[i] * right[i]);
                }
            }
            case MIN -> {
                for (int i = from; i < to; i++) {
                    right[i] = (char) Math.min(left[i], right[i]);
                }
            }
            case MAX -> {
                for (int i = from; i < to; i++) {
                    right[i] = (char) Math.max(left[i], right[i]);
                }
            }
            case AND -> {
                for (int i = from; i < to; i++) {
                    right[i] = (char) (truth(left[i]) & truth(right[i]));
                }
            }
            case OR -> {
                for (int i = from; i < to; i++) {
                    right[i] = (char) (truth(left[i]) | truth(right[i]));
                }
            }
            case XOR -> {
                for (int i = from; i < to; i++) {
                    right[i] = (char) (truth(left[i]) ^ truth(right[i]));
                }
            }
            case BIT_AND -> {
                for (int i = from; i < to; i++) {
                    right[i] = (char) (left[i] & right[i]);
                }
            }
            case BIT_OR -> {
                for (int i = from; i < to; i++) {
                    right[i] = (char) (left[i] | right[i]);
                }
            }
            case BIT_XOR -> {
                for (int i = from; i < to; i++) {
                    right[i] = (char) (left[i] ^ right[i]);
                }
            }
        }
    }

    private static void combine(Op.Builtin op, short[] left, short[] right, int from, int to) {
        switch (op) {
            case SUM -> {
                for (int i = from; i < to; i++) {
                    right[i] = (short) (left[i] + right[i]);
                }
            }
            case PRODUCT -> {
                for (int i = from; i < to; i++) {
                    right[i] = (short) (left[i] * right[i]);
                }
            }
            case MIN -> {
                for (int i = from; i < to; i++) {
                    right[i] = (short) Math.min(left[i], right[i]);
                }
            }
            case MAX -> {
                for (int i = from; i < to; i++) {
                    right[i] = (short) Math.max(left[i], right[i]);
                }
            }
            case AND -> {
                for (int i = from; i < to; i++) {
                    right[i] = (short) (truth(left[i]) & truth(right[i]));
                }
            }
            case OR -> {
                for (int i = from; i < to; i++) {
                    right[i] = (short) (truth(left[i]) | truth(right[i]));
                }
            }
            case XOR -> {
                for (int i = from; i < to; i++) {
                    right[i] = (short) (truth(left[i]) ^ truth(right[i]));
                }
            }
            case BIT_AND -> {
                for (int i = from; i < to; i++) {
                    right[i] = (short) (left[i] & right[i]);
                }
            }
            case BIT_OR -> {
                for (int i = from; i < to; i++) {
                    right[i] = (short) (left[i] | right[i]);
                }
            }
            case BIT_XOR -> {
                for (int i = from; i < to; i++) {
                    right[i] = (short) (left[i] ^ right[i]);
                }
            }
        }
    }

    private static void combine(Op.Builtin op, int[] left, int[] right, int from, int to) {
        switch (op) {
            case SUM -> {
                for (int i = from; i < to; i++) {
                    right[i] = left[i] + right[i];
                }
            }
            case PRODUCT -> {
                for (int i = from; i < to; i++) {
                    right[i] = left[i] * right[i];
                }
            }
            case MIN -> {
                for (int i = from; i < to; i++) {
                    right[i] = Math.min(left[i], right[i]);
                }
            }
            case MAX -> {
                for (int i = from; i < to; i++) {
                    right[i] = Math.max(left[i], right[i]);
                }
            }
            case AND -> {
                for (int i = from; i < to; i++) {
                    right[i] = truth(left[i]) & truth(right[i]);
                }
            }
            case OR -> {
                for (int i = from; i < to; i++) {
                    right[i] = truth(left[i]) | truth(right[i]);
                }
            }
            case XOR -> {
                for (int i = from; i < to; i++) {
                    right[i] = truth(left[i]) ^ truth(right[i]);
                }
            }
            case BIT_AND -> {
                for (int i = from; i < to; i++) {
                    right[i] = left[i] & right[i];
                }
            }
            case BIT_OR -> {
                for (int i = from; i < to; i++) {
                    right[i] = left[i] | right[i];
                }
            }
            case BIT_XOR -> {
                for (int i = from; i < to; i++) {
                    right[i] = left[i] ^ right[i];
                }
            }
        }
    }

    private static void combine(Op.Builtin op, long[] left, long[] right, int from, int to) {
        switch (op) {
            case SUM -> {
                for (int i = from; i < to; i++) {
                    right[i] = left[i] + right[i];
                }
            }
            case PRODUCT -> {
                for (int i = from; i < to; i++) {
                    right[i] = left[i] * right[i];
                }
            }
            case MIN -> {
                for (int i = from; i < to; i++) {
                    right[i] = Math.min(left[i], right[i]);
                }
            }
            case MAX -> {
                for (int i = from; i < to; i++) {
                    right[i] = Math.max(left[i], right[i]);
                }
            }
            case AND -> {
                for (int i = from; i < to; i++) {
                    right[i] = truth(left[i]) & truth(right[i]);
                }
            }
            case OR -> {
                for (int i = from; i < to; i++) {
                    right[i] = truth(left[i]) | truth(right[i]);
                }
            }
            case XOR -> {
                for (int i = from; i < to; i++) {
                    right[i] = truth(left[i]) ^ truth(right[i]);
                }
            }
            case BIT_AND -> {
                for (int i = from; i < to; i++) {
                    right[i] = left[i] & right[i];
                }
            }
            case BIT_OR -> {
                for (int i = from; i < to; i++) {
                    right[i] = left[i] | right[i];
                }
            }
            case BIT_XOR -> {
                for (int i = from; i < to; i++) {
                    right[i] = left[i] ^ right[i];
                }
            }
        }
    }

    private static void combine(Op.Builtin op, float[] left, float[] right, int from, int to) {
        switch (op) {
            case SUM -> {
                for (int i = from; i < to; i++) {
                    right[i] = left[i] + right[i];
                }
            }
            case PRODUCT -> {
                for (int i = from; i < to; i++) {
                    right[i] = left[i] * right[i];
                }
            }
            case MIN -> {
                for (int i = from; i < to; i++) {
                    right[i] = Math.min(left[i], right[i]);
                }
            }
            case MAX -> {
                for (int i = from; i < to; i++) {
                    right[i] = Math.max(left[i], right[i]);
                }
            }
            default -> throw new IllegalArgumentException(op + " of floats");
        }
    }

    private static void combine(Op.Builtin op, double[] left, double[] right, int from, int to) {
        switch (op) {
            case SUM -> {
                for (int i = from; i < to; i++) {
                    right[i] = left[i] + right[i];
                }
            }
            case PRODUCT -> {
                for (int i = from; i < to; i++) {
                    right[i] = left[i] * right[i];
                }
            }
            case MIN -> {
                for (int i = from; i < to; i++) {
                    right[i] = Math.min(left[i], right[i]);
                }
            }
            case MAX -> {
                for (int i = from; i < to; i++) {
                    right[i] = Math.max(left[i], right[i]);
                }
            }
            default -> throw new IllegalArgumentException(op + " of doubles");
        }
    }

    /** Returns 0 for 0, and 1 for anything else. */
    private static int truth(int value) {
        return (value | -value) >>> (Integer.SIZE - 1);
    }

    private static long truth(long value) {
        return (value | -value) >>> (Long.SIZE - 1);
    }
}
