package io.weft.c.shmem;

import io.weft.c.Cell;
import io.weft.memory.Buf;
import io.weft.messaging.AtomicOp;
import io.weft.shmem.Signal;
import io.weft.shmem.SymmetricBytes;
import io.weft.shmem.SymmetricInts;
import io.weft.shmem.SymmetricLongs;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The puts, gets and atomics that the C side has not found mapped. */
final class AccessCalls {
    private static final int SIGNAL_SET = 0;
    private static final int SIGNAL_ADD = 1;

    /** The C side's {@code enum operation}. Setting is a swap, and fetching an or with 0. A compare-and-swap comes after these. */
    private static final List<AtomicOp> OPERATIONS =
            List.of(AtomicOp.ADD, AtomicOp.AND, AtomicOp.OR, AtomicOp.XOR, AtomicOp.SWAP, AtomicOp.SWAP, AtomicOp.OR);

    /** The arguments of a strided routine. Strides and lengths count elements. */
    record Blocks(long dest, long source, long destStride, long sourceStride, long length, long count, int width) {
        boolean isEmpty() {
            return count == 0 || length == 0;
        }

        /** Returns the symmetric side, from the first block's start to the last one's end. */
        SymmetricBytes target(ContextHandle context, long address, long stride, int pe) {
            Elements.requireStride(stride, length);
            return context.target(address, Math.addExact(Elements.bytes(count - 1, bytes(stride)), bytes(length)), pe);
        }

        long bytes(long elements) {
            return Elements.bytes(elements, width);
        }
    }

    /** The arguments of an atomic. The old value goes where {@code fetch} points, unless that is null. */
    record Atomic(
            int operation, long dest, int width, long value, long expected, long fetch, int pe, boolean nonBlocking) {
        boolean compares() {
            return operation == OPERATIONS.size();
        }

        AtomicOp op() {
            return OPERATIONS.get(operation);
        }

        void store(long old) {
            new Cell(fetch, width == Long.BYTES).set(old);
        }

        /** The next quiet throws if the access fails. */
        void storeLater(CompletableFuture<? extends Number> old) {
            var _ = old.thenAccept(number -> store(number.longValue()));
        }
    }

    private AccessCalls() {}

    /** One word is stored at once, since the target may be waiting for it. */
    static void put(ContextHandle context, Copy copy, int pe, boolean nonBlocking) {
        if (copy.count() == 0) {
            return;
        }
        SymmetricBytes target = context.target(copy.dest(), copy.bytes(), pe);
        if (copy.bytes() == Long.BYTES && copy.dest() % Long.BYTES == 0) {
            target.asLongs().put(0, Elements.read(copy.source(), Long.BYTES), pe);
        } else if (copy.bytes() == Integer.BYTES && copy.dest() % Integer.BYTES == 0) {
            target.asInts().put(0, (int) Elements.read(copy.source(), Integer.BYTES), pe);
        } else if (nonBlocking) {
            target.putAsync(copy.sourceBuffer(), 0, pe);
        } else {
            target.put(copy.sourceBuffer(), 0, pe);
        }
    }

    static void get(ContextHandle context, Copy copy, int pe, boolean nonBlocking) {
        if (copy.count() == 0) {
            return;
        }
        SymmetricBytes target = context.target(copy.source(), copy.bytes(), pe);
        if (nonBlocking) {
            target.getAsync(copy.destBuffer(), 0, pe);
        } else {
            target.get(copy.destBuffer(), 0, pe);
        }
    }

    static void iput(ContextHandle context, Blocks blocks, int pe) {
        if (!blocks.isEmpty()) {
            Buf data = Elements.strided(blocks.source, blocks.count, blocks.length, blocks.sourceStride, blocks.width);
            blocks.target(context, blocks.dest, blocks.destStride, pe)
                    .putStrided(data, 0, blocks.bytes(blocks.length), blocks.bytes(blocks.destStride), pe);
        }
    }

    static void iget(ContextHandle context, Blocks blocks, int pe) {
        if (!blocks.isEmpty()) {
            Buf buffer = Elements.strided(blocks.dest, blocks.count, blocks.length, blocks.destStride, blocks.width);
            blocks.target(context, blocks.source, blocks.sourceStride, pe)
                    .getStrided(buffer, 0, blocks.bytes(blocks.length), blocks.bytes(blocks.sourceStride), pe);
        }
    }

    static void putSignal(
            ContextHandle context, Copy copy, long address, long value, int operation, int pe, boolean nonBlocking) {
        if (operation != SIGNAL_SET && operation != SIGNAL_ADD) {
            throw Pe.current().error(operation + " is neither SHMEM_SIGNAL_SET nor SHMEM_SIGNAL_ADD");
        }
        SymmetricLongs flag = context.target(address, Long.BYTES, pe).asLongs();
        Signal signal = operation == SIGNAL_SET ? Signal.set(flag, 0, value) : Signal.add(flag, 0, value);
        if (copy.count() == 0) {
            flag.update(0, signal.op(), value, pe);
        } else if (nonBlocking) {
            context.target(copy.dest(), copy.bytes(), pe).putAsync(copy.sourceBuffer(), 0, signal, pe);
        } else {
            context.target(copy.dest(), copy.bytes(), pe).put(copy.sourceBuffer(), 0, signal, pe);
        }
    }

    static void atomic(ContextHandle context, Atomic atomic) {
        SymmetricBytes target = context.target(atomic.dest, atomic.width, atomic.pe);
        if (atomic.width == Long.BYTES) {
            apply(target.asLongs(), atomic, atomic.value, atomic.pe);
        } else {
            apply(target.asInts(), atomic, (int) atomic.value, atomic.pe);
        }
    }

    private static void apply(SymmetricLongs word, Atomic atomic, long value, int pe) {
        if (atomic.fetch == 0) {
            word.update(0, atomic.op(), value, pe);
        } else if (atomic.nonBlocking) {
            atomic.storeLater(
                    atomic.compares()
                            ? word.compareAndSwapAsync(0, atomic.expected, value, pe)
                            : word.getAndUpdateAsync(0, atomic.op(), value, pe));
        } else {
            atomic.store(
                    atomic.compares()
                            ? word.compareAndSwap(0, atomic.expected, value, pe)
                            : word.getAndUpdate(0, atomic.op(), value, pe));
        }
    }

    private static void apply(SymmetricInts word, Atomic atomic, int value, int pe) {
        int expected = (int) atomic.expected;
        if (atomic.fetch == 0) {
            word.update(0, atomic.op(), value, pe);
        } else if (atomic.nonBlocking) {
            atomic.storeLater(
                    atomic.compares()
                            ? word.compareAndSwapAsync(0, expected, value, pe)
                            : word.getAndUpdateAsync(0, atomic.op(), value, pe));
        } else {
            atomic.store(
                    atomic.compares()
                            ? word.compareAndSwap(0, expected, value, pe)
                            : word.getAndUpdate(0, atomic.op(), value, pe));
        }
    }

    static void quiet(long context) {
        if (context != ContextHandle.INVALID) {
            ContextHandle.of(context).context.quiet();
        }
    }
}
