package io.weft.mpi.window;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The locks that a rank holds on the parts of a window. Every access asks here, so that is one load. */
final class Locks {
    private final AtomicReferenceArray<@Nullable LockMode> modes;
    private final AtomicInteger count = new AtomicInteger();

    Locks(int ranks) {
        this.modes = new AtomicReferenceArray<>(ranks);
    }

    boolean has(int rank) {
        return modes.get(rank) != null;
    }

    boolean isEmpty() {
        return count.get() == 0;
    }

    IntStream ranks() {
        return IntStream.range(0, modes.length()).filter(this::has);
    }

    void put(int rank, LockMode mode) {
        modes.set(rank, mode);
        count.incrementAndGet();
    }

    LockMode remove(int rank) {
        count.decrementAndGet();
        return requireNonNull(modes.getAndSet(rank, null));
    }
}
