package io.weft.internal.buffer;

import io.weft.memory.Datatype;
import io.weft.memory.Op;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The predefined reductions of the numbers that C and Fortran have and Java lacks. They lie in little-endian order. */
public final class WideNumbers {
    private static final Map<Datatype, FloatFormat> FORMATS = Map.of(
            Datatype.HALF, FloatFormat.HALF,
            Datatype.HALF_COMPLEX, FloatFormat.HALF,
            Datatype.QUAD, FloatFormat.QUAD,
            Datatype.QUAD_COMPLEX, FloatFormat.QUAD,
            Datatype.QUAD_QUAD, FloatFormat.QUAD,
            Datatype.LONG_DOUBLE, FloatFormat.LONG_DOUBLE,
            Datatype.LONG_DOUBLE_COMPLEX, FloatFormat.LONG_DOUBLE,
            Datatype.LONG_DOUBLE_INT, FloatFormat.LONG_DOUBLE);

    private WideNumbers() {}

    /** Combines the left item into the right one. Both lie at the same offset. */
    private interface Step {
        void combine(MemorySegment left, MemorySegment right, long at);
    }

    static boolean includes(Datatype named) {
        return FORMATS.containsKey(named) || named.equals(Datatype.INT128);
    }

    /** Tells whether a datatype has a number that spans several elements. */
    public static boolean occurIn(Datatype type) {
        return (includes(type) && FORMATS.get(type) != FloatFormat.HALF)
                || type.types().stream().anyMatch(WideNumbers::occurIn);
    }

    /** Returns the format of a real or complex number of any size, or null for an integer. */
    public static @Nullable FloatFormat formatOf(Datatype named) {
        return switch (named.elementType()) {
            case FLOAT -> FloatFormat.SINGLE;
            case DOUBLE -> FloatFormat.DOUBLE;
            default -> FORMATS.get(named);
        };
    }

    /** Returns null if the reduction is not defined for the type. */
    static @Nullable Op resolve(Op op, Datatype type) {
        FloatFormat format = FORMATS.get(type);
        Step step;
        if (format == null) {
            step = op instanceof Op.Builtin builtin ? ofIntegers(builtin) : null;
        } else if (type.equals(Datatype.LONG_DOUBLE_INT) || type.equals(Datatype.QUAD_QUAD)) {
            step = op instanceof Op.Located ? choosing(type, format, op.equals(Op.MIN_LOCATION)) : null;
        } else if (type.byteSize() > format.bytes) {
            step = ofComplex(op, format);
        } else {
            step = ofReals(op, type, format);
        }
        return step == null
                ? null
                : Op.ofItems(type, (left, right, count) -> {
                    for (long item = 0; item < count; item++) {
                        step.combine(left, right, item * type.byteSize());
                    }
                });
    }

    private static Step ofIntegers(Op.Builtin op) {
        BinaryOperator<BigInteger> function = switch (op) {
            case SUM -> BigInteger::add;
            case PRODUCT -> BigInteger::multiply;
            case MIN -> BigInteger::min;
            case MAX -> BigInteger::max;
            case BIT_AND -> BigInteger::and;
            case BIT_OR -> BigInteger::or;
            case BIT_XOR -> BigInteger::xor;
            case AND -> (left, right) -> truth(left).and(truth(right));
            case OR -> (left, right) -> truth(left).or(truth(right));
            case XOR -> (left, right) -> truth(left).xor(truth(right));
        };
        int bytes = (int) Datatype.INT128.byteSize();
        return (left, right, at) -> writeInteger(
                function.apply(readInteger(left, at, bytes), readInteger(right, at, bytes)), right, at, bytes);
    }

    private static BigInteger truth(BigInteger value) {
        return value.signum() == 0 ? BigInteger.ZERO : BigInteger.ONE;
    }

    private static @Nullable Step ofReals(Op op, Datatype type, FloatFormat format) {
        if (op.equals(Op.MIN) || op.equals(Op.MAX)) {
            return choosing(type, format, op.equals(Op.MIN));
        } else if (op.equals(Op.SUM) || op.equals(Op.PRODUCT)) {
            return computing(format, op.equals(Op.SUM) ? ExactNumber::plus : ExactNumber::times);
        }
        return null;
    }

    private static Step computing(FloatFormat format, BinaryOperator<ExactNumber> function) {
        return (left, right, at) ->
                format.write(function.apply(format.read(left, at), format.read(right, at)), right, at);
    }

    private static @Nullable Step ofComplex(Op op, FloatFormat format) {
        if (op.equals(Op.SUM)) {
            Step sum = computing(format, ExactNumber::plus);
            return (left, right, at) -> {
                sum.combine(left, right, at);
                sum.combine(left, right, at + format.bytes);
            };
        }
        return op.equals(Op.PRODUCT) ? (left, right, at) -> multiplyComplex(format, left, right, at) : null;
    }

    private static void multiplyComplex(FloatFormat format, MemorySegment left, MemorySegment right, long at) {
        ExactNumber a = format.read(left, at);
        ExactNumber b = format.read(left, at + format.bytes);
        ExactNumber c = format.read(right, at);
        ExactNumber d = format.read(right, at + format.bytes);
        format.write(format.round(a.times(c)).plus(format.round(b.times(d)).negated()), right, at);
        format.write(format.round(a.times(d)).plus(format.round(b.times(c))), right, at + format.bytes);
    }

    /** NaN wins, as it does among doubles. Of equal values, the one with the lower location does. */
    private static Step choosing(Datatype type, FloatFormat format, boolean least) {
        return (left, right, at) -> {
            ExactNumber value = format.read(left, at);
            double order = (least ? 1 : -1) * value.order(format.read(right, at));
            long location = at + format.bytes;
            if (order == 0 && type.equals(Datatype.QUAD_QUAD)) {
                order = format.read(left, location).order(format.read(right, location));
            } else if (order == 0 && type.equals(Datatype.LONG_DOUBLE_INT)) {
                order = readInteger(left, location, Integer.BYTES)
                        .compareTo(readInteger(right, location, Integer.BYTES));
            }
            if (order < 0 || Double.isNaN(value.kind())) {
                MemorySegment.copy(left, at, right, at, type.byteSize());
            }
        };
    }

    static BigInteger readInteger(MemorySegment memory, long at, int bytes) {
        byte[] bigEndian = new byte[bytes];
        for (int i = 0; i < bytes; i++) {
            bigEndian[bytes - 1 - i] = memory.get(ValueLayout.JAVA_BYTE, at + i);
        }
        return new BigInteger(bigEndian);
    }

    /** Higher bits are dropped. */
    static void writeInteger(BigInteger value, MemorySegment memory, long at, int bytes) {
        byte[] bigEndian = value.toByteArray();
        byte extension = (byte) (value.signum() < 0 ? -1 : 0);
        for (int i = 0; i < bytes; i++) {
            memory.set(
                    ValueLayout.JAVA_BYTE,
                    at + i,
                    i < bigEndian.length ? bigEndian[bigEndian.length - 1 - i] : extension);
        }
    }
}
