package io.weft.c.shmem;

import io.weft.c.Cell;
import io.weft.shmem.Comparison;
import io.weft.shmem.Conditions;
import io.weft.shmem.SymmetricBytes;
import io.weft.shmem.SymmetricIntegers;
import java.util.Arrays;
import java.util.List;

/** The waits and tests for changes of this PE's memory. */
final class WaitCalls {
    /** In the order of {@code SHMEM_CMP_EQ} and the others. */
    private static final List<Comparison> SIGNED = List.of(
            Comparison.EQUAL,
            Comparison.NOT_EQUAL,
            Comparison.GREATER,
            Comparison.AT_LEAST,
            Comparison.LESS,
            Comparison.AT_MOST);

    private static final List<Comparison> UNSIGNED = List.of(
            Comparison.EQUAL,
            Comparison.NOT_EQUAL,
            Comparison.UNSIGNED_GREATER,
            Comparison.UNSIGNED_AT_LEAST,
            Comparison.UNSIGNED_LESS,
            Comparison.UNSIGNED_AT_MOST);

    /** {@code SIZE_MAX}. */
    private static final int NO_INDEX = -1;

    enum Kind {
        WAIT_ALL,
        WAIT_ANY,
        WAIT_SOME,
        TEST_ALL,
        TEST_ANY,
        TEST_SOME;

        static Kind of(long number) {
            return values()[(int) number];
        }
    }

    /** A pointer to symmetric integers. */
    record Variables(long address, int width, boolean signed) {
        SymmetricIntegers<?> view(long count) {
            SymmetricBytes bytes = Pe.current().memory.view(address, Elements.bytes(count, width));
            return switch (width) {
                case Long.BYTES -> bytes.asLongs();
                case Integer.BYTES -> bytes.asInts();
                default -> bytes.asShorts();
            };
        }

        Comparison comparison(int number) {
            if (number < 0 || number >= SIGNED.size()) {
                throw Pe.current().error(number + " is none of SHMEM_CMP_EQ, _NE, _GT, _GE, _LT and _LE");
            }
            return (signed ? SIGNED : UNSIGNED).get(number);
        }
    }

    private WaitCalls() {}

    static long waitUntil(Variables variable, int comparison, long value) {
        return variable.view(1).await(0, variable.comparison(comparison), value);
    }

    static boolean test(Variables variable, int comparison, long value) {
        return variable.view(1).test(0, variable.comparison(comparison), value);
    }

    /** There is one value, or a vector of them. */
    static long waitUntilMany(
            Kind kind,
            Variables variables,
            long count,
            Cell indices,
            Cell status,
            int comparison,
            long values,
            boolean vector) {
        if (count == 0) {
            return switch (kind) {
                case WAIT_ALL, TEST_ALL -> 1;
                case WAIT_ANY, TEST_ANY -> NO_INDEX;
                case WAIT_SOME, TEST_SOME -> 0;
            };
        }
        SymmetricIntegers<?> array = variables.view(count);
        long[] each = new long[vector ? Math.toIntExact(count) : 1];
        Arrays.setAll(each, index -> Elements.read(values + (long) index * variables.width, variables.width));
        Comparison how = variables.comparison(comparison);
        Conditions all = vector ? array.each(how, each) : array.each(how, each[0]);
        Conditions chosen = status.isNull() ? all : all.except(status.flags((int) count));
        return switch (kind) {
            case WAIT_ALL -> {
                chosen.awaitAll();
                yield 1;
            }
            case WAIT_ANY -> chosen.awaitAny().orElse(NO_INDEX);
            case WAIT_SOME -> store(chosen.awaitSome(), indices);
            case TEST_ALL -> chosen.testAll() ? 1 : 0;
            case TEST_ANY -> chosen.testAny().orElse(NO_INDEX);
            case TEST_SOME -> store(chosen.testSome(), indices);
        };
    }

    private static long store(int[] found, Cell indices) {
        indices.setAll(found, found.length);
        return found.length;
    }
}
