package io.weft.internal.rma;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.weft.internal.buffer.Reducer;
import io.weft.internal.buffer.Span;
import io.weft.internal.buffer.cuda.DeviceStorage;
import io.weft.internal.datatype.Storage;
import io.weft.internal.datatype.StorageRange;
import io.weft.internal.util.Words;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Memory that this process has: the rank's own, or one that it maps. An access has ended when its call returns. */
public final class LocalTarget implements RmaTarget {
    private final TargetMemory memory;
    private final AccumulateLock lock;

    /** The lock guards these five. */
    private final Reducer reducer = new Reducer();

    private Span scratch = new Span();
    private final Span place = new Span();
    private final Span own = new Span();
    private final MemorySegment word = Arena.ofAuto().allocate(Long.BYTES);

    private final MemorySegment plain;

    private final Thread creator = Thread.currentThread();

    /** Whether the creator may have written since its last fence. Only the creator clears it, so other threads always fence. */
    private boolean written;

    public LocalTarget(AccumulateLock lock, TargetMemory memory) {
        this.lock = lock;
        this.memory = memory;
        Span whole = Span.of(requireNonNullElse(memory.sole, Buf.EMPTY));
        MemorySegment segment = whole.segment();
        this.plain = segment != null && Words.isOffHeap(segment)
                ? segment.asSlice(whole.offset(), whole.bytes())
                : MemorySegment.NULL;
    }

    public MemorySegment words() {
        return lock.words();
    }

    /** Returns all of the memory if that is one segment off the heap, and otherwise an empty one. */
    public MemorySegment plain() {
        return plain;
    }

    /** Copies plain elements to {@link #plain}. */
    public void put(long offset, Buf data) {
        written = true;
        Storage.read(data.base(), data.byteOffset(), plain, offset, data.byteSize());
    }

    /** Copies plain elements from {@link #plain}. */
    public void get(long offset, Buf buffer) {
        Storage.write(buffer.base(), buffer.byteOffset(), plain, offset, buffer.byteSize());
    }

    /** Orders this thread's accesses so far before its later ones, on any processor. */
    @SuppressWarnings("ReferenceEquality")
    public void flush() {
        if (Thread.currentThread() != creator) {
            VarHandle.fullFence();
        } else if (written) {
            written = false;
            VarHandle.fullFence();
        } else {
            VarHandle.acquireFence();
            VarHandle.releaseFence();
        }
    }

    /** Combines at most a tile of elements with those of {@link #plain}. */
    public void combine(long offset, Buf data, @Nullable Buf result, Op op) {
        // A flush needs no full fence for this: whoever may read the memory concurrently takes the lock too.
        lock.lock();
        try {
            if (op.equals(Op.SUM) && data.byteSize() == Long.BYTES && data.count() == 1) {
                addWord(offset, data, result);
                return;
            }
            reducer.select(op, data.elementType())
                    .begin(place.wrap(plain, offset, data.byteSize()), 0, (int) data.byteSize());
            reducer.fold(own.wrap(data), 0);
            if (result != null) {
                own.wrap(result).write(0, plain, offset, data.byteSize());
            }
            reducer.store(place, 0);
        } finally {
            own.forget();
            lock.unlock();
        }
    }

    /** A counter is the commonest use, and a tile costs it several times the addition. */
    private void addWord(long offset, Buf data, @Nullable Buf result) {
        Storage.read(data.base(), data.byteOffset(), word, 0, Long.BYTES);
        long old = Words.get(plain, offset);
        long added = Words.get(word, 0);
        if (result != null) {
            Storage.write(result.base(), result.byteOffset(), plain, offset, Long.BYTES);
        }
        Words.set(
                plain,
                offset,
                data.elementType() == ElementType.LONG
                        ? old + added
                        : Double.doubleToRawLongBits(Double.longBitsToDouble(old) + Double.longBitsToDouble(added)));
    }

    @Override
    public void start(Access access, PendingAccesses pending) {
        written = true;
        if (access.effect().kind().isAtomic() || !access.isContiguous()) {
            access.forEachSlice(this::carryOut);
            return;
        }
        Span run = memory.wrap(new Span(), access.origin(), access.bytes());
        if (access.effect().fetches()) {
            run.copyTo(0, Span.of(access.result()), 0, access.bytes());
        } else {
            Span.of(access.data()).copyTo(0, run, 0, access.bytes());
        }
    }

    void carryOut(Slice slice) {
        if (!slice.effect().kind().isAtomic()) {
            move(slice);
            return;
        }
        lock.lock();
        try {
            switch (slice.effect().kind()) {
                case COMBINE -> combine(slice);
                case COMPARE_AND_SWAP -> compareAndSwap(slice);
                default -> move(slice);
            }
        } finally {
            lock.unlock();
        }
    }

    private void move(Slice slice) {
        if (slice.effect().fetches()) {
            copy(slice, slice.result(), false);
        }
        if (slice.operand().bytes() > 0) {
            copy(slice, slice.operand(), true);
        }
    }

    private void combine(Slice slice) {
        if (scratch.bytes() < slice.bytes()) {
            scratch = Span.allocate(slice.bytes());
        }
        copy(slice, scratch, false);
        if (slice.effect().fetches()) {
            scratch.copyTo(0, slice.result(), 0, slice.bytes());
        }
        reducer.select(
                        requireNonNull(slice.effect().reduction()),
                        slice.effect().item().elementType())
                .combine(scratch, 0, slice.operand(), 0, scratch, 0, slice.bytes());
        copy(slice, scratch, true);
    }

    private void compareAndSwap(Slice slice) {
        MemorySegment old = MemorySegment.ofArray(new byte[slice.bytes()]);
        MemorySegment expected = MemorySegment.ofArray(new byte[slice.bytes()]);
        slice.operand().read(slice.bytes(), expected, 0, slice.bytes());
        copy(slice, Span.of(old), false);
        if (old.mismatch(expected) < 0) {
            copy(slice, slice.operand(), true);
        }
        slice.result().write(0, old, 0, slice.bytes());
    }

    private void copy(Slice slice, Span packed, boolean toMemory) {
        long[] runs = slice.runs();
        Span run = new Span();
        if (runs.length > 2
                && (packed.isOnDevice() || memory.wrap(run, runs[0], runs[1]).isOnDevice())) {
            // The driver takes as long for a short run as for a whole slice.
            copy(run.wrap(DeviceStorage.joined(rangesOf(runs)), 0, slice.bytes()), packed, 0, toMemory);
            return;
        }
        long position = 0;
        for (int i = 0; i < runs.length; i += 2) {
            copy(memory.wrap(run, runs[i], runs[i + 1]), packed, position, toMemory);
            position += run.bytes();
        }
    }

    private static void copy(Span run, Span packed, long position, boolean toMemory) {
        if (toMemory) {
            packed.copyTo(position, run, 0, run.bytes());
        } else {
            run.copyTo(0, packed, position, run.bytes());
        }
    }

    private List<StorageRange> rangesOf(long[] runs) {
        List<StorageRange> ranges = new ArrayList<>();
        Span run = new Span();
        for (int i = 0; i < runs.length; i += 2) {
            memory.wrap(run, runs[i], runs[i + 1]);
            ranges.add(new StorageRange(run.storage(), run.offset(), run.bytes()));
        }
        return ranges;
    }
}
