package io.weft.mpi.window;

import static java.util.Objects.requireNonNull;

import io.weft.internal.rma.LocalTarget;
import io.weft.internal.rma.RmaTarget;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The locks that a rank holds on the parts of a window. Every access asks here, so that is one load. */
final class Locks {
    private record Held(LockMode mode, @Nullable LocalTarget local) {}

    private final AtomicReferenceArray<@Nullable Held> held;
    private final AtomicInteger count = new AtomicInteger();

    Locks(int ranks) {
        this.held = new AtomicReferenceArray<>(ranks);
    }

    boolean has(int rank) {
        return held.get(rank) != null;
    }

    boolean isEmpty() {
        return count.get() == 0;
    }

    IntStream ranks() {
        return IntStream.range(0, held.length()).filter(this::has);
    }

    /** Returns a part that is locked and in this process's memory, or null. Any number may be given. */
    @Nullable
    LocalTarget localTarget(int rank) {
        Held lock = rank >= 0 && rank < held.length() ? held.get(rank) : null;
        return lock == null ? null : lock.local;
    }

    void put(int rank, LockMode mode, RmaTarget part) {
        held.set(rank, new Held(mode, part instanceof LocalTarget local ? local : null));
        count.incrementAndGet();
    }

    LockMode remove(int rank) {
        count.decrementAndGet();
        return requireNonNull(held.getAndSet(rank, null)).mode;
    }
}
