package io.weft.shmem;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.weft.internal.rma.Atomic;
import io.weft.internal.util.Words;
import io.weft.memory.Buf;
import io.weft.messaging.AtomicOp;
import io.weft.messaging.Operation;
import io.weft.messaging.RemoteMemory;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.concurrent.CompletableFuture;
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

    /** It acquires, so that a loop which polls sees a change and all that came before it. */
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
        Peers.await(place.block().chunk.far(target).get(Buf.of(element.asSlice(0, width)), offset));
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
        RemoteMemory far = place.block().chunk.far(target);
        // A swap, since a PE that waits for the element must not see half of it.
        Operation<?> operation = switch (width) {
            case Long.BYTES, Integer.BYTES -> start(far, Atomic.SWAP, offset, width, bits, 0);
            case Short.BYTES -> far.put(Buf.of(new short[] {(short) bits}), offset);
            default -> far.put(Buf.of(new byte[] {(byte) bits}), offset);
        };
        place.context().add(target, operation);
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
            Operation<? extends Number> operation =
                    start(place.block().chunk.far(target), atomic, offset, width, operand, expected);
            if (fetching) {
                return Peers.await(operation).longValue();
            }
            place.context().add(target, operation);
            return 0;
        }
        try {
            return atomic.apply(Words.offHeap(near), offset, width, operand, expected);
        } catch (IllegalStateException e) {
            throw place.lost(target, e);
        }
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
        Operation<? extends Number> operation =
                start(place.block().chunk.far(target), atomic, offset, width, operand, expected);
        CompletableFuture<T> result = new CompletableFuture<>();
        // The worker's thread may tell of the end only after a quiet has seen it.
        place.context()
                .add(
                        target,
                        operation,
                        () -> result.complete(ofBits.apply(operation.await().longValue())));
        var _ = operation
                .future()
                .handle((old, error) -> error == null
                        ? result.complete(ofBits.apply(old.longValue()))
                        : result.completeExceptionally(error));
        return result;
    }

    private static Operation<? extends Number> start(
            RemoteMemory far, Atomic atomic, long offset, int width, long operand, long expected) {
        if (atomic == Atomic.COMPARE_AND_SWAP) {
            return width == Long.BYTES
                    ? far.compareAndSwapLong(offset, expected, operand)
                    : far.compareAndSwapInt(offset, (int) expected, (int) operand);
        }
        AtomicOp op = AtomicOp.valueOf(atomic.name());
        return width == Long.BYTES
                ? far.getAndUpdateLong(offset, op, operand)
                : far.getAndUpdateInt(offset, op, (int) operand);
    }
}
