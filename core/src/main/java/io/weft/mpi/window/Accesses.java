package io.weft.mpi.window;

import io.weft.ErrorClass;
import io.weft.internal.buffer.Reductions;
import io.weft.internal.buffer.Span;
import io.weft.internal.buffer.TypeMatching;
import io.weft.internal.mpi.AsyncWork;
import io.weft.internal.rma.Access;
import io.weft.internal.rma.Effect;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.Op;
import io.weft.mpi.Mpi;
import io.weft.mpi.Packing;
import io.weft.mpi.Request;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Checks the puts, gets and accumulates of a {@link Window}, and starts them. */
final class Accesses {
    private final Epochs epochs;
    private final WindowParts parts;
    private final DirectAccesses direct;

    Accesses(Epochs epochs, WindowParts parts) {
        this.epochs = epochs;
        this.parts = parts;
        this.direct = new DirectAccesses(epochs, parts);
    }

    void put(Buf data, Target target) {
        if (!direct.tryPutting(data, target)) {
            start("put", Effect.PUT, data, Buf.EMPTY, target);
        }
    }

    void get(Buf buffer, Target target) {
        if (!direct.tryGetting(buffer, target)) {
            start("get", Effect.GET, Buf.EMPTY, buffer, target);
        }
    }

    void accumulate(Buf data, Target target, Op op) {
        if (!direct.tryCombining(data, null, target, op)) {
            update("accumulate", Effect.Kind.COMBINE, op, data, null, target);
        }
    }

    void getAndAccumulate(Buf data, Buf result, Target target, Op op) {
        if (!direct.tryCombining(data, result, target, op)) {
            update("getAndAccumulate", Effect.Kind.COMBINE, op, data, result, target);
        }
    }

    void replace(Buf data, Target target) {
        update("replace", Effect.Kind.REPLACE, Op.SUM, data, null, target);
    }

    void swap(Buf data, Buf result, Target target) {
        update("swap", Effect.Kind.REPLACE, Op.SUM, data, result, target);
    }

    void getAtomic(Buf result, Target target) {
        update("getAtomic", Effect.Kind.FETCH, Op.SUM, Buf.EMPTY, result, target);
    }

    void compareAndSwap(Buf expected, Buf value, Buf result, Target target) {
        long size = value.datatype().basic().map(Datatype::byteSize).orElse(-1L);
        if (value.byteSize() != size || expected.byteSize() != size || result.byteSize() != size) {
            throw parts.error(
                    ErrorClass.COUNT,
                    "compareAndSwap takes one item in each buffer, not " + expected + ", " + value + " and " + result);
        }
        update("compareAndSwap", Effect.Kind.COMPARE_AND_SWAP, Op.SUM, Buf.join(value, expected), result, target);
    }

    long getAndUpdate(Target target, Op op, long value) {
        long[] old = new long[1];
        getAndAccumulate(Buf.of(new long[] {value}), Buf.of(old), target, op);
        epochs.flush(target.rank);
        return old[0];
    }

    long compareAndSwap(Target target, long expected, long value) {
        long[] old = new long[1];
        compareAndSwap(Buf.of(new long[] {expected}), Buf.of(new long[] {value}), Buf.of(old), target);
        epochs.flush(target.rank);
        return old[0];
    }

    Request flushAsync(int rank) {
        if (rank == Mpi.PROC_NULL) {
            return parts.ranks.requestOf(CompletableFuture.completedFuture(null));
        }
        epochs.requireAccessible("flushAsync", rank);
        return parts.flushAsync(rank);
    }

    private void update(String call, Effect.Kind kind, Op op, Buf data, @Nullable Buf result, Target target) {
        Buf typed = kind.typedOf(data, result);
        Datatype type = target.type != null ? target.type : typed.datatype();
        if (type.byteSize() == 0) {
            start(call, Effect.PUT, data, Buf.EMPTY, target);
            return;
        }
        Datatype item = type.basic()
                .orElseThrow(() -> parts.error(ErrorClass.TYPE, call + " needs items that are made of one named type"));
        Effect effect = new Effect(kind, op, item, result != null);
        if (!Effect.OPS.contains(op)) {
            throw parts.error(
                    ErrorClass.OPERATION, call + " takes only the constants of Op, since the target carries it out");
        }
        if (kind == Effect.Kind.COMBINE && effect.reduction() == null) {
            throw parts.error(ErrorClass.OPERATION, call + ": " + op + " is not defined for items of " + item);
        }
        if (kind == Effect.Kind.COMBINE && target.type == null && !typed.isTyped() && !Reductions.suitsUntyped(op)) {
            throw parts.error(ErrorClass.OPERATION, call + ": " + Reductions.whyNotUntyped(op));
        }
        Buf operand = result != null && Span.of(data).overlaps(Span.of(result)) ? copyOf(data) : data;
        start(
                call,
                effect,
                operand,
                result != null ? result : Buf.EMPTY,
                target.type != null || !typed.hasDatatype()
                        ? target
                        : target.as(item, typed.byteSize() / item.byteSize()));
    }

    private static Buf copyOf(Buf data) {
        Buf copy = Buf.of(new byte[Math.toIntExact(data.byteSize())]);
        Packing.pack(data, copy);
        return copy.as(data.elementType());
    }

    private void start(String call, Effect effect, Buf data, Buf result, Target target) {
        if (target.rank == Mpi.PROC_NULL) {
            epochs.requireOpen(call);
            return;
        }
        epochs.requireAccessible(call, target.rank);
        AsyncWork.requireUsable(call, data, false, false);
        AsyncWork.requireUsable(call, result, true, true);
        Access access = describe(call, effect, data, result, target);
        if (access.bytes() == 0) {
            return;
        }
        parts.team.team.trace(target.rank, access.bytes(), data.byteSize() == 0);
        try {
            parts.start(target.rank, access);
        } catch (IllegalStateException e) {
            throw parts.error(
                    ErrorClass.WINDOW, call + " at " + target + ", but the memory is gone: " + e.getMessage());
        }
    }

    private Access describe(String call, Effect effect, Buf data, Buf result, Target target) {
        Effect.Kind kind = effect.kind();
        boolean reads = kind.operandBytes(1) == 0 || kind == Effect.Kind.COMPARE_AND_SWAP;
        Buf own = reads ? result : data;
        Datatype layout = target.type != null ? target.type : Datatype.of(own.elementType());
        try {
            long count = target.type != null ? target.count : own.byteSize() / layout.byteSize();
            long room = Math.multiplyExact(count, layout.byteSize());
            long bytes = reads ? room : data.byteSize();
            if (bytes > room || (effect.fetches() && bytes > result.byteSize())) {
                throw parts.error(
                        ErrorClass.TRUNCATED,
                        call + " of " + bytes + " bytes into a place that holds "
                                + (bytes > room ? room : result.byteSize()));
            }
            requireAlike(call, effect, data, layout, bytes);
            requireAlike(call, effect, result, layout, bytes);
            long origin = Math.multiplyExact(target.displacement, parts.unit(target.rank));
            if (bytes > 0) {
                requireWithin(call, target, origin, layout, count);
            }
            return new Access(effect, origin, layout, bytes, data, result);
        } catch (ArithmeticException e) {
            throw parts.error(ErrorClass.WINDOW_RANGE, call + " at " + target + " lies beyond any window");
        }
    }

    private void requireAlike(String call, Effect effect, Buf buffer, Datatype layout, long bytes) {
        if (buffer.byteSize() > 0
                && (!TypeMatching.match(buffer, layout, bytes)
                        || buffer.byteSize() % effect.item().byteSize() != 0)) {
            throw parts.error(
                    ErrorClass.TYPE,
                    call + " of " + buffer + " with a target of "
                            + layout.basic().orElse(layout));
        }
    }

    /** The target checks the addresses of a dynamic window, since only it knows what is attached. */
    private void requireWithin(String call, Target target, long origin, Datatype layout, long count) {
        long toLast = Math.multiplyExact(count - 1, layout.extent());
        long first = Math.addExact(origin, layout.trueLowerBound());
        long lower = Math.addExact(first, Math.min(0, toLast));
        long upper = Math.addExact(Math.addExact(first, Math.max(0, toLast)), layout.trueExtent());
        if (parts.flavor != Window.Flavor.DYNAMIC && (lower < 0 || upper > parts.bytes(target.rank))) {
            throw parts.error(
                    ErrorClass.WINDOW_RANGE,
                    call + " at " + target + " reaches from byte " + lower + " to " + upper + " of a part that holds "
                            + parts.bytes(target.rank));
        }
    }
}
