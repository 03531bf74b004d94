package io.weft.mpi.window;

import io.weft.ErrorClass;
import io.weft.internal.buffer.Reductions;
import io.weft.internal.buffer.Span;
import io.weft.internal.buffer.TypeMatching;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.datatype.BufferLocation;
import io.weft.internal.mpi.Background;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.Op;
import io.weft.mpi.Mpi;
import io.weft.mpi.Packing;
import io.weft.mpi.Request;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Window} that reads and writes its parts. */
abstract sealed class Accesses extends Epochs permits Window {

    private final Shortcut shortcut;

    Accesses(Parts parts) {
        super(parts);
        this.shortcut = new Shortcut(this);
    }

    /** Starts to copy data to a target. The data may be changed as soon as the call returns. */
    public void put(Buf data, Target target) {
        if (!shortcut.tryPutting(data, target)) {
            start("put", Effect.PUT, data, Buf.EMPTY, target);
        }
    }

    /** Starts to fill a buffer from a target. The buffer belongs to Weft until the access has ended. */
    public void get(Buf buffer, Target target) {
        if (!shortcut.tryGetting(buffer, target)) {
            start("get", Effect.GET, Buf.EMPTY, buffer, target);
        }
    }

    /** Starts to combine data with a target's items by one of the constants of {@link Op}. */
    public void accumulate(Buf data, Target target, Op op) {
        if (!shortcut.tryCombining(data, null, target, op)) {
            update("accumulate", Effect.Kind.COMBINE, op, data, null, target);
        }
    }

    /** Is {@link #accumulate} that also gets the items as they were: MPI's get-accumulate and fetch-and-op. */
    public void getAndAccumulate(Buf data, Buf result, Target target, Op op) {
        if (!shortcut.tryCombining(data, result, target, op)) {
            update("getAndAccumulate", Effect.Kind.COMBINE, op, data, result, target);
        }
    }

    /** Is a {@link #put} that is atomic as {@link #accumulate} is. */
    public void replace(Buf data, Target target) {
        update("replace", Effect.Kind.REPLACE, Op.SUM, data, null, target);
    }

    /** Is {@link #replace} that also gets the items as they were. */
    public void swap(Buf data, Buf result, Target target) {
        update("swap", Effect.Kind.REPLACE, Op.SUM, data, result, target);
    }

    /** Is a {@link #get} that is atomic as {@link #accumulate} is. */
    public void getAtomic(Buf result, Target target) {
        update("getAtomic", Effect.Kind.FETCH, Op.SUM, Buf.EMPTY, result, target);
    }

    /** Starts to replace one item if it has the expected bits. The result is the item as it was. */
    public void compareAndSwap(Buf expected, Buf value, Buf result, Target target) {
        long size = value.datatype().basic().map(Datatype::byteSize).orElse(-1L);
        if (value.byteSize() != size || expected.byteSize() != size || result.byteSize() != size) {
            throw error(
                    ErrorClass.COUNT,
                    "compareAndSwap takes one item in each buffer, not " + expected + ", " + value + " and " + result);
        }
        update("compareAndSwap", Effect.Kind.COMPARE_AND_SWAP, Op.SUM, Buf.join(value, expected), result, target);
    }

    /** Combines a value with one long of a locked part, waits for the end, and returns the long as it was. */
    public long getAndUpdate(Target target, Op op, long value) {
        long[] old = new long[1];
        getAndAccumulate(Buf.of(new long[] {value}), Buf.of(old), target, op);
        flush(target.rank);
        return old[0];
    }

    /** Replaces one long of a locked part if it is as expected, waits for the end, and returns the long as it was. */
    public long compareAndSwap(Target target, long expected, long value) {
        long[] old = new long[1];
        compareAndSwap(Buf.of(new long[] {expected}), Buf.of(new long[] {value}), Buf.of(old), target);
        flush(target.rank);
        return old[0];
    }

    /**
     * Returns a request that ends when this rank's accesses so far to a rank's part have. After a {@link #put} it is MPI's
     * rput, and so for the other request forms.
     */
    public Request flushAsync(int rank) {
        if (rank == Mpi.PROC_NULL) {
            return ranks.requestOf(CompletableFuture.completedFuture(null));
        }
        requireAccessible("flushAsync", rank);
        return Background.request(ranks, parts.of(rank).completion());
    }

    private void update(String call, Effect.Kind kind, Op op, Buf data, @Nullable Buf result, Target target) {
        Buf typed = kind.typedOf(data, result);
        Datatype type = target.type != null ? target.type : typed.datatype();
        if (type.byteSize() == 0) {
            start(call, Effect.PUT, data, Buf.EMPTY, target);
            return;
        }
        Datatype item = type.basic()
                .orElseThrow(() -> error(ErrorClass.TYPE, call + " needs items that are made of one named type"));
        Effect effect = new Effect(kind, op, item, result != null);
        if (!Effect.OPS.contains(op)) {
            throw error(
                    ErrorClass.OPERATION, call + " takes only the constants of Op, since the target carries it out");
        }
        if (kind == Effect.Kind.COMBINE && effect.reduction() == null) {
            throw error(ErrorClass.OPERATION, call + ": " + op + " is not defined for items of " + item);
        }
        if (kind == Effect.Kind.COMBINE
                && target.type == null
                && BufferLocation.isUntyped(typed)
                && !Reductions.suitsUntyped(op)) {
            throw error(ErrorClass.OPERATION, call + ": " + Reductions.whyNotUntyped(op));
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
            requireOpen(call);
            return;
        }
        requireAccessible(call, target.rank);
        Background.requireUsable(call, data, false, false);
        Background.requireUsable(call, result, true, true);
        Access access = describe(call, effect, data, result, target);
        if (access.bytes() == 0) {
            return;
        }
        Team.of(ranks).trace(target.rank, access.bytes(), data.byteSize() == 0);
        try {
            parts.of(target.rank).start(access);
        } catch (IllegalStateException e) {
            throw error(ErrorClass.WINDOW, call + " at " + target + ", but the memory is gone: " + e.getMessage());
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
                throw error(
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
            throw error(ErrorClass.WINDOW_RANGE, call + " at " + target + " lies beyond any window");
        }
    }

    private void requireAlike(String call, Effect effect, Buf buffer, Datatype layout, long bytes) {
        if (buffer.byteSize() > 0
                && (!TypeMatching.match(buffer, layout, bytes)
                        || buffer.byteSize() % effect.item().byteSize() != 0)) {
            throw error(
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
            throw error(
                    ErrorClass.WINDOW_RANGE,
                    call + " at " + target + " reaches from byte " + lower + " to " + upper + " of a part that holds "
                            + parts.bytes(target.rank));
        }
    }
}
