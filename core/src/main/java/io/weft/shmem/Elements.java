package io.weft.shmem;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.weft.internal.buffer.Span;
import io.weft.internal.progress.Completion;
import io.weft.internal.rma.Atomic;
import io.weft.internal.rma.RemoteRegion;
import io.weft.internal.rma.RmaRequest;
import io.weft.internal.util.Words;
import io.weft.memory.Buf;
import io.weft.messaging.AtomicOp;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/**
 * Accesses to one element, as its bits with the sign extended. The width is that of the place's type. Each caller gives
 * it as a constant, so that the compiler keeps one branch.
 */
final class Elements {
    private static final VarHandle BYTE = JAVA_BYTE.varHandle().withInvokeExactBehavior();
    private static final VarHandle SHORT = JAVA_SHORT.varHandle().withInvokeExactBehavior();
    private static final VarHandle INT = JAVA_INT.varHandle().withInvokeExactBehavior();
    private static final VarHandle LONG = JAVA_LONG.varHandle().withInvokeExactBehavior();

    private Elements() {}

    /** An acquiring read, so that a polling loop sees a change and all that came before it. */
    static long load(MemorySegment segment, long offset, int width) {
        MemorySegment memory = Words.offHeap(segment);
        return switch (width) {
            case Long.BYTES -> (long) LONG.getAcquire(memory, offset);
            case Integer.BYTES -> (int) INT.getAcquire(memory, offset);
            case Short.BYTES -> (short) SHORT.getAcquire(memory, offset);
            default -> (byte) BYTE.getAcquire(memory, offset);
        };
    }

    private static void store(MemorySegment segment, long offset, int width, long bits) {
        MemorySegment memory = Words.offHeap(segment);
        switch (width) {
            case Long.BYTES -> LONG.setRelease(memory, offset, bits);
            case Integer.BYTES -> INT.setRelease(memory, offset, (int) bits);
            case Short.BYTES -> SHORT.setRelease(memory, offset, (short) bits);
            default -> BYTE.setRelease(memory, offset, (byte) bits);
        }
    }

    static long getOwn(Place place, long index, int width) {
        return load(place.block().chunk.own, place.offsetOf("get", index, 1), width);
    }

    static void setOwn(Place place, long index, int width, long bits) {
        store(place.block().chunk.own, place.offsetOf("set", index, 1), width, bits);
    }

    static long get(Place place, long index, int width, int pe) {
        long offset = place.offsetOf("get", index, 1);
        int target = place.targetOf("get", pe, true);
        MemorySegment near = place.block().chunk.near(target);
        try {
            return near != null ? load(near, offset, width) : getFar(place, offset, width, target);
        } catch (IllegalStateException e) {
            throw place.lost(target, e);
        }
    }

    private static long getFar(Place place, long offset, int width, int target) {
        MemorySegment element = MemorySegment.ofArray(new long[1]);
        RemoteRegion far = place.block().chunk.far(target);
        long _ = place.peers()
                .await(far, request -> far.copy(Span.of(element.asSlice(0, width)), offset, false, request));
        return switch (width) {
            case Long.BYTES -> element.get(JAVA_LONG, 0);
            case Integer.BYTES -> element.get(JAVA_INT, 0);
            case Short.BYTES -> element.get(JAVA_SHORT, 0);
            default -> element.get(JAVA_BYTE, 0);
        };
    }

    static void put(Place place, long index, int width, long bits, int pe) {
        long offset = place.offsetOf("put", index, 1);
        int target = place.targetOf("put", pe, false);
        MemorySegment near = place.block().chunk.nearForAtomic(target, width);
        try {
            if (near != null) {
                store(near, offset, width, bits);
            } else {
                putFar(place, offset, width, bits, target);
            }
        } catch (IllegalStateException e) {
            throw place.lost(target, e);
        }
    }

    private static void putFar(Place place, long offset, int width, long bits, int target) {
        if (width >= Integer.BYTES) {
            // A swap, since a PE that waits for the element must not see half of it.
            start(place, target, Atomic.SWAP.of(width, bits, 0), offset, _ -> {});
            return;
        }
        RemoteRegion far = place.block().chunk.far(target);
        Span element =
                Span.of(width == Short.BYTES ? Buf.of(new short[] {(short) bits}) : Buf.of(new byte[] {(byte) bits}));
        place.peers()
                .progress
                .run(() ->
                        far.copy(element, offset, true, place.context().pending.add(far)));
    }

    private static void start(
            Place place, int target, Atomic.Request atomic, long offset, Consumer<RmaRequest> observer) {
        RemoteRegion far = place.block().chunk.far(target);
        place.peers()
                .progress
                .run(() ->
                        far.apply(atomic, offset, false, place.context().pending.add(far, observer)));
    }

    static Atomic atomicOf(AtomicOp op) {
        return switch (op) {
            case ADD -> Atomic.ADD;
            case AND -> Atomic.AND;
            case OR -> Atomic.OR;
            case XOR -> Atomic.XOR;
            case SWAP -> Atomic.SWAP;
        };
    }

    /** Carries out an atomic. If it is fetching, it waits and returns the old bits. */
    static long apply(
            Place place, long index, int width, Atomic atomic, long operand, long expected, int pe, boolean fetching) {
        long offset = place.offsetOf("an atomic", index, 1);
        int target = place.targetOf("an atomic", pe, false);
        MemorySegment near = place.block().chunk.nearForAtomic(target, width);
        if (near == null) {
            return applyFar(place, target, atomic.of(width, operand, expected), offset, fetching);
        }
        try {
            return atomic.apply(Words.offHeap(near), offset, width, operand, expected);
        } catch (IllegalStateException e) {
            throw place.lost(target, e);
        }
    }

    private static long applyFar(Place place, int target, Atomic.Request atomic, long offset, boolean fetching) {
        if (!fetching) {
            start(place, target, atomic, offset, _ -> {});
            return 0;
        }
        RemoteRegion far = place.block().chunk.far(target);
        return place.peers().await(far, request -> far.apply(atomic, offset, false, request));
    }

    static <T> CompletableFuture<T> applyAsync(
            Place place,
            long index,
            int width,
            Atomic atomic,
            long operand,
            long expected,
            int pe,
            LongFunction<T> ofBits) {
        long offset = place.offsetOf("an atomic", index, 1);
        int target = place.targetOf("an atomic", pe, false);
        if (place.block().chunk.nearForAtomic(target, width) != null) {
            return CompletableFuture.completedFuture(
                    ofBits.apply(apply(place, index, width, atomic, operand, expected, pe, true)));
        }
        CompletableFuture<T> result = new CompletableFuture<>();
        start(
                place,
                target,
                atomic.of(width, operand, expected),
                offset,
                ended -> place.context().report(() -> {
                    Completion.Failure failure = ended.failure();
                    if (failure == null) {
                        result.complete(ofBits.apply(ended.value()));
                    } else {
                        result.completeExceptionally(failure.toException());
                    }
                }));
        return result;
    }
}
