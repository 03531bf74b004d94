package io.weft.internal.rma;

import io.weft.internal.buffer.Reducer;
import io.weft.internal.buffer.Reductions;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an access does to the target's elements.
 *
 * @param op for {@link Kind#COMBINE}: one of {@link #OPS}
 * @param item what is read and written in one step: one of {@link #ITEMS}
 * @param fetches whether the origin gets the old elements
 */
public record Effect(Kind kind, Op op, Datatype item, boolean fetches) {
    static final int BYTES = 4;
    public static final Effect PUT = new Effect(Kind.PUT, Op.SUM, Datatype.BYTE, false);
    public static final Effect GET = new Effect(Kind.GET, Op.SUM, Datatype.BYTE, true);

    /** A request carries the indices in these three lists. */
    public static final List<Op> OPS = Stream.<Op>concat(Stream.of(Op.Builtin.values()), Stream.of(Op.Located.values()))
            .toList();

    private static final List<Kind> KINDS = List.of(Kind.values());
    private static final List<Datatype> ITEMS = List.of(
            Datatype.BYTE,
            Datatype.BOOLEAN,
            Datatype.CHAR,
            Datatype.SHORT,
            Datatype.INT,
            Datatype.LONG,
            Datatype.FLOAT,
            Datatype.DOUBLE,
            Datatype.UNSIGNED_BYTE,
            Datatype.UNSIGNED_SHORT,
            Datatype.UNSIGNED_INT,
            Datatype.UNSIGNED_LONG,
            Datatype.FLOAT_COMPLEX,
            Datatype.DOUBLE_COMPLEX,
            Datatype.SHORT_INT,
            Datatype.INT_INT,
            Datatype.LONG_INT,
            Datatype.FLOAT_INT,
            Datatype.DOUBLE_INT,
            Datatype.SHORT_SHORT,
            Datatype.LONG_LONG,
            Datatype.FLOAT_FLOAT,
            Datatype.DOUBLE_DOUBLE,
            Datatype.HALF,
            Datatype.QUAD,
            Datatype.LONG_DOUBLE,
            Datatype.INT128,
            Datatype.HALF_COMPLEX,
            Datatype.QUAD_COMPLEX,
            Datatype.LONG_DOUBLE_COMPLEX,
            Datatype.QUAD_QUAD,
            Datatype.LONG_DOUBLE_INT);

    public enum Kind {
        PUT,
        GET,
        COMBINE,
        REPLACE,
        FETCH,
        /** Its operand is the new item and then the expected one. */
        COMPARE_AND_SWAP;

        boolean isAtomic() {
            return this != PUT && this != GET;
        }

        /** Returns the buffer that says what the target's items are: the result, unless the data that is combined says more. */
        public Buf typedOf(Buf data, @Nullable Buf result) {
            return result == null || (this == COMBINE && detail(data) > detail(result)) ? data : result;
        }

        private static int detail(Buf buffer) {
            if (!buffer.isTyped()) {
                return 0;
            }
            if (buffer.hasDatatype()) {
                return 3;
            }
            return buffer.elementType() == ElementType.BYTE ? 1 : 2;
        }

        /** Returns the bytes of the operand for so many of the target's. */
        public long operandBytes(long bytes) {
            return this == GET || this == FETCH ? 0 : this == COMPARE_AND_SWAP ? 2 * bytes : bytes;
        }
    }

    static Effect read(ByteBuffer in) {
        return new Effect(KINDS.get(in.get()), OPS.get(in.get()), ITEMS.get(in.get()), in.get() != 0);
    }

    void write(ByteBuffer out) {
        out.put((byte) KINDS.indexOf(kind))
                .put((byte) OPS.indexOf(op))
                .put((byte) ITEMS.indexOf(item))
                .put((byte) (fetches ? 1 : 0));
    }

    /** Returns the reduction in the form that a {@link Reducer} takes, or null if it is not defined for the item. */
    @Nullable
    public Op reduction() {
        Op resolved = op instanceof Op.Builtin && item.equals(Datatype.of(item.elementType()))
                ? op
                : Reductions.resolve(op, item);
        return resolved != null && Reducer.supports(resolved, item.elementType()) ? resolved : null;
    }
}
