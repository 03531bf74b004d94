package io.weft.internal.buffer;

import io.weft.memory.Datatype;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says what a predefined reduction means for the named datatypes that are more than their elements. */
public final class Reductions {
    private static final Set<Datatype> UNSIGNED =
            Set.of(Datatype.UNSIGNED_BYTE, Datatype.UNSIGNED_SHORT, Datatype.UNSIGNED_INT, Datatype.UNSIGNED_LONG);
    private static final Set<Datatype> COMPLEX = Set.of(Datatype.FLOAT_COMPLEX, Datatype.DOUBLE_COMPLEX);

    private Reductions() {}

    /** Returns what a {@link Reducer} is to do for a reduction of items, or null if it is not defined for them. */
    public static @Nullable Op resolve(Op op, Datatype items) {
        if (!(op instanceof Op.Builtin || op instanceof Op.Located)) {
            return op instanceof Op.OfItems || items.basic().isPresent() ? op : null;
        }
        Datatype basic = items.basic().orElse(null);
        if (basic == null) {
            return null;
        }
        if (WideNumbers.includes(basic)) {
            return WideNumbers.resolve(op, basic);
        }
        if (COMPLEX.contains(basic)) {
            return op.equals(Op.PRODUCT) ? complexProduct(basic) : op.equals(Op.SUM) ? op : null;
        }
        if (op instanceof Op.Located located) {
            return located(located, basic);
        }
        if (fieldsOf(basic).size() > 1) {
            return null;
        }
        return UNSIGNED.contains(basic) && (op.equals(Op.MIN) || op.equals(Op.MAX))
                ? unsigned(basic, op.equals(Op.MIN))
                : op;
    }

    /** Tells whether a reduction can be made of memory that has no type: it works on bits, or it brings its own type. */
    public static boolean suitsUntyped(Op op) {
        return op.equals(Op.BIT_AND)
                || op.equals(Op.BIT_OR)
                || op.equals(Op.BIT_XOR)
                || op instanceof Op.OfItems
                || (op instanceof Op.OfArrays<?> arrays && arrays.arrayType() == byte[].class);
    }

    /** Says why a reduction cannot be made of memory that has no type. */
    public static String whyNotUntyped(Op op) {
        return nameOf(op)
                + " of memory that has no element type; give it one with `as`, as in Buf.of(memory).as(ElementType.DOUBLE)";
    }

    public static String nameOf(Op op) {
        return op instanceof Enum<?> ? op.toString() : "this reduction";
    }

    /** Tells whether the left of two items, which lie at the same offset, is the result. */
    private interface Preference {
        boolean prefersLeft(MemorySegment left, MemorySegment right, long at);
    }

    private static Op choosing(Datatype type, Preference preference) {
        return Op.ofItems(type, (left, right, count) -> {
            for (long at = 0; at < count * type.byteSize(); at += type.byteSize()) {
                if (preference.prefersLeft(left, right, at)) {
                    MemorySegment.copy(left, at, right, at, type.byteSize());
                }
            }
        });
    }

    /** Widening by the sign keeps the unsigned order. */
    private static Op unsigned(Datatype type, boolean least) {
        ElementType element = type.elementType();
        return choosing(
                type,
                (left, right, at) ->
                        Long.compareUnsigned(integer(left, at, element), integer(right, at, element)) < 0 == least);
    }

    /** Returns the reduction of items whose first element is the value and whose others are the location, or null if they have only one. */
    public static @Nullable Op located(Op.Located op, Datatype type) {
        List<ElementType> fields = fieldsOf(type);
        if (fields.size() < 2) {
            return null;
        }
        int sign = op == Op.Located.MIN_LOCATION ? 1 : -1;
        return choosing(type, (left, right, at) -> {
            int order = sign * compare(left, right, at, fields.getFirst());
            long field = at;
            for (int i = 1; order == 0 && i < fields.size(); i++) {
                field += fields.get(i - 1).byteSize();
                order = compare(left, right, field, fields.get(i));
            }
            return order < 0;
        });
    }

    private static List<ElementType> fieldsOf(Datatype type) {
        List<ElementType> fields = new ArrayList<>();
        type.forEachElementRun(1, (element, count) -> fields.addAll(Collections.nCopies((int) count, element)));
        return fields;
    }

    private static int compare(MemorySegment left, MemorySegment right, long at, ElementType type) {
        // Adding zero makes the two zeros equal, as they are in C.
        return type == ElementType.FLOAT || type == ElementType.DOUBLE
                ? Double.compare(real(left, at, type) + 0.0, real(right, at, type) + 0.0)
                : Long.compare(integer(left, at, type), integer(right, at, type));
    }

    private static Op complexProduct(Datatype type) {
        ElementType part = type.elementType();
        return Op.ofItems(type, (left, right, count) -> {
            for (long at = 0; at < count * type.byteSize(); at += type.byteSize()) {
                double a = real(left, at, part);
                double b = real(left, at + part.byteSize(), part);
                double c = real(right, at, part);
                double d = real(right, at + part.byteSize(), part);
                store(right, at, part, a * c - b * d);
                store(right, at + part.byteSize(), part, a * d + b * c);
            }
        });
    }

    private static long integer(MemorySegment memory, long at, ElementType type) {
        return switch (type) {
            case CHAR -> memory.get(ValueLayout.JAVA_CHAR_UNALIGNED, at);
            case BYTE, BOOLEAN -> memory.get(ValueLayout.JAVA_BYTE, at);
            case SHORT -> memory.get(ValueLayout.JAVA_SHORT_UNALIGNED, at);
            case INT -> memory.get(ValueLayout.JAVA_INT_UNALIGNED, at);
            default -> memory.get(ValueLayout.JAVA_LONG_UNALIGNED, at);
        };
    }

    private static double real(MemorySegment memory, long at, ElementType type) {
        return type == ElementType.FLOAT
                ? memory.get(ValueLayout.JAVA_FLOAT_UNALIGNED, at)
                : memory.get(ValueLayout.JAVA_DOUBLE_UNALIGNED, at);
    }

    private static void store(MemorySegment memory, long at, ElementType type, double value) {
        if (type == ElementType.FLOAT) {
            memory.set(ValueLayout.JAVA_FLOAT_UNALIGNED, at, (float) value);
        } else {
            memory.set(ValueLayout.JAVA_DOUBLE_UNALIGNED, at, value);
        }
    }
}
