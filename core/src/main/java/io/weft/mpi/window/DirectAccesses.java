package io.weft.mpi.window;

import io.weft.internal.buffer.Reducer;
import io.weft.internal.mpi.AsyncWork;
import io.weft.internal.rma.LocalTarget;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.Op;
import org.jspecify.annotations.Nullable;

/**
 * The commonest accesses, which allocate nothing: plain elements, to mapped memory, with nothing wrong. For any other
 * a method returns false, and the general way then carries it out or says what is wrong.
 */
final class DirectAccesses {
    private final Epochs epochs;
    private final WindowParts parts;
    private final boolean traced;

    DirectAccesses(Epochs epochs, WindowParts parts) {
        this.epochs = epochs;
        this.parts = parts;
        this.traced = parts.team.team.self().tracer() != null;
    }

    boolean tryPutting(Buf data, Target target) {
        LocalTarget part = isPlain(data, false) ? partFor(data, target) : null;
        try {
            if (part != null) {
                part.put(offsetOf(target), data);
            }
            return part != null;
        } catch (IllegalStateException freedMeanwhile) {
            return false;
        }
    }

    boolean tryGetting(Buf buffer, Target target) {
        LocalTarget part = isPlain(buffer, true) ? partFor(buffer, target) : null;
        try {
            if (part != null) {
                part.get(offsetOf(target), buffer);
            }
            return part != null;
        } catch (IllegalStateException freedMeanwhile) {
            return false;
        }
    }

    boolean tryCombining(Buf data, @Nullable Buf result, Target target, Op op) {
        boolean simple = op instanceof Op.Builtin
                && data.isTyped()
                && Reducer.supports(op, data.elementType())
                && data.byteSize() <= Reducer.TILE_BYTES
                && isPlain(data, false)
                && (result == null
                        || (isPlain(result, true)
                                && result.elementType() == data.elementType()
                                && result.byteSize() == data.byteSize()));
        LocalTarget part = simple ? partFor(data, target) : null;
        try {
            if (part != null) {
                part.combine(offsetOf(target), data, result, op);
            }
            return part != null;
        } catch (IllegalStateException freedMeanwhile) {
            return false;
        }
    }

    private static boolean isPlain(Buf buffer, boolean writing) {
        return buffer.isPlain() && buffer.byteSize() > 0 && AsyncWork.isUsable(buffer, writing);
    }

    private @Nullable LocalTarget partFor(Buf buffer, Target target) {
        boolean alike = target.type == null
                || (target.type.equals(Datatype.of(buffer.elementType())) && target.count == buffer.count());
        LocalTarget part = alike && !traced ? epochs.localTarget(target.rank) : null;
        return part != null
                        && target.displacement >> Integer.SIZE == 0
                        && offsetOf(target) <= part.plain().byteSize() - buffer.byteSize()
                ? part
                : null;
    }

    /** It cannot overflow, since the displacement has 32 bits. */
    private long offsetOf(Target target) {
        return target.displacement * parts.unit(target.rank);
    }
}
