package io.weft.mpi.window;

import io.weft.internal.buffer.Reducer;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.datatype.BufferLocation;
import io.weft.internal.datatype.Storage;
import io.weft.internal.mpi.Background;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.Op;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The commonest accesses, which allocate nothing: plain elements, to mapped memory, with nothing wrong. For any other
 * a method returns false, and the general way then carries it out or says what is wrong.
 */
final class Shortcut {
    private final Epochs window;
    private final Parts parts;
    private final boolean traced;

    Shortcut(Epochs window) {
        this.window = window;
        this.parts = window.parts;
        this.traced = Team.of(parts.ranks).self().tracer() != null;
    }

    boolean tryPutting(Buf data, Target target) {
        NearPart part = isPlain(data, false) ? partFor(data, target) : null;
        try {
            if (part != null) {
                part.unfenced = true;
                Storage.read(
                        BufferLocation.storage(data),
                        BufferLocation.byteOffset(data),
                        part.plain,
                        offsetOf(target),
                        data.byteSize());
            }
            return part != null;
        } catch (IllegalStateException freedMeanwhile) {
            return false;
        }
    }

    boolean tryGetting(Buf buffer, Target target) {
        NearPart part = isPlain(buffer, true) ? partFor(buffer, target) : null;
        try {
            if (part != null) {
                Storage.write(
                        BufferLocation.storage(buffer),
                        BufferLocation.byteOffset(buffer),
                        part.plain,
                        offsetOf(target),
                        buffer.byteSize());
            }
            return part != null;
        } catch (IllegalStateException freedMeanwhile) {
            return false;
        }
    }

    boolean tryCombining(Buf data, @Nullable Buf result, Target target, Op op) {
        boolean simple = op instanceof Op.Builtin
                && !BufferLocation.isUntyped(data)
                && Reducer.supports(op, data.elementType())
                && data.byteSize() <= Reducer.TILE_BYTES
                && isPlain(data, false)
                && (result == null
                        || (isPlain(result, true)
                                && result.elementType() == data.elementType()
                                && result.byteSize() == data.byteSize()));
        NearPart part = simple ? partFor(data, target) : null;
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
        return !buffer.hasDatatype()
                && buffer.byteSize() > 0
                && BufferLocation.order(buffer).equals(ByteOrder.nativeOrder())
                && Background.isUsable(buffer, writing);
    }

    private @Nullable NearPart partFor(Buf buffer, Target target) {
        boolean alike = target.type == null
                || (target.type.equals(Datatype.of(buffer.elementType())) && target.count == buffer.count());
        if (!alike
                || traced
                || window.closed
                || target.rank < 0
                || target.rank >= window.size
                || !window.isInEpoch(target.rank)) {
            return null;
        }
        return parts.of(target.rank) instanceof NearPart part
                        && target.displacement >> Integer.SIZE == 0
                        && offsetOf(target) <= part.plain.byteSize() - buffer.byteSize()
                ? part
                : null;
    }

    /** It cannot overflow, since the displacement has 32 bits. */
    private long offsetOf(Target target) {
        return target.displacement * parts.unit(target.rank);
    }
}
