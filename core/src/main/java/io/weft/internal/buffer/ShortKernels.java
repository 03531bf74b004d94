package io.weft.internal.buffer;

import io.weft.memory.ElementType;
import io.weft.memory.Op;

/**
 * Does what {@link Kernels} does, for a few elements. The compiler shapes a loop for the lengths that it has seen, so one
 * that mostly got one element would never be vectorised, and would take three times as long for many.
 */
public final class ShortKernels {
    static final int MOST_ELEMENTS = 63;

    private ShortKernels() {}

    static void combine(Op.Builtin op, Object left, Object right, int from, int to) {
        for (int i = from; i < to; i++) {
            if (right instanceof double[] results) {
                results[i] = apply(op, ((double[]) left)[i], results[i]);
            } else if (right instanceof long[] results) {
                results[i] = apply(op, ((long[]) left)[i], results[i]);
            } else if (right instanceof int[] results) {
                results[i] = (int) apply(op, ((int[]) left)[i], results[i]);
            } else if (right instanceof float[] results) {
                // A double has more than twice the digits, so rounding twice gives the same float.
                results[i] = (float) apply(op, ((float[]) left)[i], results[i]);
            } else {
                combineNarrow(op, left, right, i);
            }
        }
    }

    private static void combineNarrow(Op.Builtin op, Object left, Object right, int i) {
        if (right instanceof short[] results) {
            results[i] = (short) apply(op, ((short[]) left)[i], results[i]);
        } else if (right instanceof char[] results) {
            results[i] = (char) apply(op, ((char[]) left)[i], results[i]);
        } else if (right instanceof byte[] results) {
            results[i] = (byte) apply(op, ((byte[]) left)[i], results[i]);
        } else if (right instanceof boolean[] results) {
            results[i] = apply(op, ((boolean[]) left)[i] ? 1 : 0, results[i] ? 1 : 0) != 0;
        }
    }

    /** Combines two numbers of type int, long, float or double, each given by its bits. */
    public static long combineBits(Op.Builtin op, ElementType type, long left, long right) {
        if (type == ElementType.DOUBLE) {
            return Double.doubleToRawLongBits(apply(op, Double.longBitsToDouble(left), Double.longBitsToDouble(right)));
        }
        return type == ElementType.FLOAT
                ? Float.floatToRawIntBits(
                        (float) apply(op, Float.intBitsToFloat((int) left), Float.intBitsToFloat((int) right)))
                : apply(op, left, right);
    }

    private static long apply(Op.Builtin op, long left, long right) {
        return switch (op) {
            case SUM -> left + right;
            case PRODUCT -> left * right;
            case MIN -> Math.min(left, right);
            case MAX -> Math.max(left, right);
            case AND -> left != 0 && right != 0 ? 1 : 0;
            case OR -> left != 0 || right != 0 ? 1 : 0;
            case XOR -> (left != 0) != (right != 0) ? 1 : 0;
            case BIT_AND -> left & right;
            case BIT_OR -> left | right;
            case BIT_XOR -> left ^ right;
        };
    }

    private static double apply(Op.Builtin op, double left, double right) {
        return switch (op) {
            case SUM -> left + right;
            case PRODUCT -> left * right;
            case MIN -> Math.min(left, right);
            case MAX -> Math.max(left, right);
            default -> throw new IllegalArgumentException(op + " of floating-point numbers");
        };
    }
}
