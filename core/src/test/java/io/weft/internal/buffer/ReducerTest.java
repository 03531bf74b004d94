package io.weft.internal.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ReducerTest {
    private static final List<Integer> COUNTS = List.of(1, 3, 17, 63, 64, 1031, 5000);

    static Stream<Arguments> reductions() {
        return Arrays.stream(Op.Builtin.values())
                .flatMap(op -> Arrays.stream(ElementType.values())
                        .filter(type -> Reducer.supports(op, type))
                        .map(type -> Arguments.of(op, type)));
    }

    @Test
    void theDefinedReductionsAreThoseOfTheStandard() {
        int integers = 5;
        assertThat(reductions()).hasSize(4 * (integers + 2) + 6 * (integers + 1));
    }

    /** The operands cover the whole range, so sums and products wrap. */
    @ParameterizedTest
    @MethodSource("reductions")
    void aKernelAgreesWithScalarCodeAtEveryLength(Op.Builtin op, ElementType type) {
        SplittableRandom random = new SplittableRandom(1);
        for (int count : COUNTS) {
            Object left = Array.newInstance(type.javaType(), count);
            Object right = Array.newInstance(type.javaType(), count);
            Object expected = Array.newInstance(type.javaType(), count);
            for (int i = 0; i < count; i++) {
                Array.set(left, i, draw(random, type));
                Array.set(right, i, draw(random, type));
                Array.set(expected, i, scalar(op, type, Array.get(left, i), Array.get(right, i)));
            }
            long bytes = (long) count * type.byteSize();
            Span target = new Span().wrap(right, 0, bytes);
            new Reducer().select(op, type).combine(new Span().wrap(left, 0, bytes), 0, target, 0, target, 0, bytes);
            assertThat(right).isEqualTo(expected);
        }
    }

    @Test
    void anyOperandsAndTargetAtAnyOffsetsGiveTheSameSums() {
        int count = 700;
        for (int shape = 0; shape < 3 * 3 * 3 * 3; shape++) {
            long[][] arrays = new long[3][count + 2];
            Arrays.setAll(arrays[0], i -> i);
            Arrays.setAll(arrays[1], i -> 1000L * i);
            int left = shape % 3;
            int right = shape / 3 % 3;
            int target = shape / 27;
            int at = target == 0 ? left : target == 1 ? right : shape / 9 % 3;
            long[] expected = arrays[target].clone();
            for (int i = 0; i < count; i++) {
                expected[at + i] = left + i + 1000L * (right + i);
            }
            new Reducer()
                    .select(Op.SUM, ElementType.LONG)
                    .combine(
                            Span.of(Buf.of(arrays[0])),
                            8L * left,
                            Span.of(Buf.of(arrays[1])),
                            8L * right,
                            Span.of(Buf.of(arrays[target])),
                            8L * at,
                            8L * count);
            assertThat(arrays[target]).as("shape " + shape).isEqualTo(expected);
        }
    }

    private static Object draw(SplittableRandom random, ElementType type) {
        double[] special = {Double.NaN, -0.0, 0.0, Double.POSITIVE_INFINITY};
        double real = random.nextInt(8) == 0 ? special[random.nextInt(special.length)] : random.nextGaussian();
        return narrow(type, random.nextInt(3) == 0 ? 0 : random.nextLong(), real);
    }

    private static Object scalar(Op.Builtin op, ElementType type, Object left, Object right) {
        if (left instanceof Float || left instanceof Double) {
            double x = ((Number) left).doubleValue();
            double y = ((Number) right).doubleValue();
            return narrow(
                    type,
                    0,
                    switch (op) {
                        case SUM -> x + y;
                        case PRODUCT -> x * y;
                        case MIN -> Math.min(x, y);
                        default -> Math.max(x, y);
                    });
        }
        long x = widen(left);
        long y = widen(right);
        return narrow(
                type,
                switch (op) {
                    case SUM -> x + y;
                    case PRODUCT -> x * y;
                    case MIN -> Math.min(x, y);
                    case MAX -> Math.max(x, y);
                    case AND -> x != 0 && y != 0 ? 1 : 0;
                    case OR -> x != 0 || y != 0 ? 1 : 0;
                    case XOR -> (x != 0) != (y != 0) ? 1 : 0;
                    case BIT_AND -> x & y;
                    case BIT_OR -> x | y;
                    case BIT_XOR -> x ^ y;
                },
                0);
    }

    private static long widen(Object value) {
        return switch (value) {
            case Boolean flag -> flag ? 1 : 0;
            case Character letter -> letter;
            default -> ((Number) value).longValue();
        };
    }

    private static Object narrow(ElementType type, long whole, double real) {
        return switch (type) {
            case BOOLEAN -> whole != 0;
            case BYTE -> (byte) whole;
            case CHAR -> (char) whole;
            case SHORT -> (short) whole;
            case INT -> (int) whole;
            case LONG -> whole;
            case FLOAT -> (float) real;
            case DOUBLE -> real;
        };
    }
}
