package io.weft.mpi.window;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.weft.internal.buffer.Reducer;
import io.weft.internal.buffer.Span;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.datatype.BufferLocation;
import io.weft.internal.datatype.Storage;
import io.weft.internal.mpi.Waiting;
import io.weft.internal.util.Words;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A part whose memory this process has: the rank's own, or one that it maps. An access has ended when its call returns. */
final class NearPart implements Part {
    private static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(null);

    final Memory memory;
    private final Team team;
    private final MemorySegment words;

    /** The mutex among the words guards these two. */
    private final Reducer reducer = new Reducer();

    private Span scratch = new Span();
    private final Span place = new Span();
    private final Span own = new Span();
    private final MemorySegment word = Arena.ofAuto().allocate(Long.BYTES);

    /** All of the memory, if that is one segment off the heap, and otherwise empty. */
    final MemorySegment plain;

    /** Whether a put may still be on its way out of this core. */
    boolean unfenced;

    NearPart(Team team, MemorySegment words, Memory memory) {
        this.team = team;
        this.words = words;
        this.memory = memory;
        Span whole = Span.of(requireNonNullElse(memory.sole, Buf.EMPTY));
        MemorySegment segment = whole.segment();
        this.plain = segment != null && Words.isOffHeap(segment)
                ? segment.asSlice(whole.offset(), whole.bytes())
                : MemorySegment.NULL;
    }

    /** Combines at most a tile of elements with those of {@link #plain}. */
    void combine(long offset, Buf data, @Nullable Buf result, Op op) {
        ControlWords.enter(words, team);
        try {
            if (op.equals(Op.SUM) && data.byteSize() == Long.BYTES && data.count() == 1) {
                addWord(offset, data, result);
                return;
            }
            reducer.select(op, data.elementType())
                    .begin(place.aim(plain, offset, data.byteSize()), 0, (int) data.byteSize());
            reducer.fold(own.aim(data), 0);
            if (result != null) {
                own.aim(result).write(0, plain, offset, data.byteSize());
            }
            reducer.store(place, 0);
        } finally {
            own.forget();
            ControlWords.leave(words);
        }
    }

    /** A counter is the commonest use, and a tile costs it several times the addition. */
    private void addWord(long offset, Buf data, @Nullable Buf result) {
        Storage.read(BufferLocation.storage(data), BufferLocation.byteOffset(data), word, 0, Long.BYTES);
        long old = Words.get(plain, offset);
        long added = Words.get(word, 0);
        if (result != null) {
            Storage.write(BufferLocation.storage(result), BufferLocation.byteOffset(result), plain, offset, Long.BYTES);
        }
        Words.set(
                plain,
                offset,
                data.elementType() == ElementType.LONG
                        ? old + added
                        : Double.doubleToRawLongBits(Double.longBitsToDouble(old) + Double.longBitsToDouble(added)));
    }

    @Override
    public void start(Access access) {
        unfenced = true;
        if (access.effect().kind().isAtomic() || !access.isContiguous()) {
            access.forEachSlice(this::carryOut);
            return;
        }
        Span run = memory.aim(new Span(), access.origin(), access.bytes());
        if (access.effect().fetches()) {
            run.copyTo(0, Span.of(access.result()), 0, access.bytes());
        } else {
            Span.of(access.data()).copyTo(0, run, 0, access.bytes());
        }
    }

    @Override
    public CompletableFuture<?> completion() {
        VarHandle.fullFence();
        return DONE;
    }

    /** A get has ended already, and whoever looks at what an accumulate has written takes the mutex or a lock first. */
    @Override
    public void flush(Waiting waiting, boolean amongThreads) {
        if (unfenced || amongThreads) {
            unfenced = false;
            VarHandle.fullFence();
        }
    }

    @Override
    public CompletableFuture<Long> add(long word, long amount) {
        return CompletableFuture.completedFuture(
                amount == 0 ? Words.getAcquire(words, word) : Words.getAndAdd(words, word, amount));
    }

    void carryOut(Slice slice) {
        if (!slice.effect().kind().isAtomic()) {
            move(slice);
            return;
        }
        ControlWords.enter(words, team);
        try {
            switch (slice.effect().kind()) {
                case COMBINE -> combine(slice);
                case COMPARE_AND_SWAP -> compareAndSwap(slice);
                default -> move(slice);
            }
        } finally {
            ControlWords.leave(words);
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
        long position = 0;
        for (int i = 0; i < runs.length; i += 2) {
            memory.aim(run, runs[i], runs[i + 1]);
            if (toMemory) {
                packed.copyTo(position, run, 0, run.bytes());
            } else {
                run.copyTo(0, packed, position, run.bytes());
            }
            position += run.bytes();
        }
    }
}
