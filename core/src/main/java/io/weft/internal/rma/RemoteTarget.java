package io.weft.internal.rma;

import io.weft.internal.buffer.Span;
import io.weft.internal.progress.ProgressEngine;
import io.weft.memory.Buf;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Memory that its owner's engine or RDMA device serves. Where devices have the atomics, the origin carries out an accumulate itself:
 * it takes the target's {@link AccumulateLock}, gets, and puts.
 */
public final class RemoteTarget implements RmaTarget {
    /** With more runs, one request for them all costs less than an access of the device for each. */
    private static final int MOST_RUNS_FOR_DEVICE = 8;

    private final Members members;
    private final ProgressEngine progress;
    private final RemoteRegion control;
    private final @Nullable RemoteRegion data;
    private final long base;

    /** What it needs to know of the ranks that access it. */
    public interface Members {
        ProgressEngine progress();

        /** Returns this rank's number among them. */
        int rank();

        /** Tells whether the settings give 64-bit atomics to RDMA devices. */
        boolean hasDeviceAtomics();

        /** Waits until another rank has changed some memory. */
        void awaitMemory(BooleanSupplier changed);
    }

    /**
     * Makes a target.
     *
     * @param control the region that {@linkplain Region#serveSlices serves slices}, and begins with the words of the lock
     * @param data the region that holds the bytes from {@code base} on, if they are registered
     */
    public RemoteTarget(Members members, RemoteRegion control, @Nullable RemoteRegion data, long base) {
        this.members = members;
        this.progress = members.progress();
        this.control = control;
        this.data = data;
        this.base = base;
    }

    /** Adds to a word of the control region, waits for the end, and returns the word as it was. */
    public long getAndAdd(long offset, long amount) {
        return apply(offset, Atomic.ADD.of(Long.BYTES, amount, 0));
    }

    /** Waits until a word of the control region has a value. */
    public void awaitWord(long offset, long value) {
        members.awaitMemory(new WordPoll(control, offset, Atomic.ADD.of(Long.BYTES, 0, 0), value));
    }

    private long apply(long offset, Atomic.Request atomic) {
        return progress.call(() -> {
            RmaRequest request = new RmaRequest(control);
            control.apply(atomic, offset, false, request);
            return request.await(progress);
        });
    }

    @Override
    public void start(Access access, PendingAccesses pending) {
        progress.run(() -> {
            RemoteRegion region = data;
            boolean atomic = access.effect().kind().isAtomic();
            boolean fetches = access.effect().fetches();
            if (region != null && atomic && members.hasDeviceAtomics()) {
                access.forEachSlice(slice -> updateUnderLock(region, slice));
            } else if (fetches && Span.of(access.result()).isConfined()) {
                fetchThroughHeap(access);
            } else if (region != null && !atomic && fetches && access.isContiguous()) {
                Span result = Span.of(access.result());
                region.copy(
                        result.wrapSlice(result, 0, access.bytes()),
                        base + access.origin(),
                        false,
                        pending.add(region));
            } else {
                access.forEachSlice(slice -> start(slice, () -> pending.add(control)));
            }
        });
    }

    private void start(Slice slice, Supplier<RmaRequest> requests) {
        int mostRuns = control.peer().accessor() != null ? MOST_RUNS_FOR_DEVICE : 1;
        if (data == null || slice.effect().kind().isAtomic() || slice.runs().length > 2 * mostRuns) {
            control.update(slice, requests.get());
        } else if (slice.effect().fetches()) {
            copyRuns(data, slice, slice.result(), false, requests);
        } else {
            Span copy = Span.allocate(slice.bytes());
            slice.operand().copyTo(0, copy, 0, slice.bytes());
            copyRuns(data, slice, copy, true, requests);
        }
    }

    private void copyRuns(
            RemoteRegion region, Slice slice, Span packed, boolean putting, Supplier<RmaRequest> requests) {
        long[] runs = slice.runs();
        long position = 0;
        for (int i = 0; i < runs.length; i += 2) {
            region.copy(new Span().wrapSlice(packed, position, runs[i + 1]), base + runs[i], putting, requests.get());
            position += runs[i + 1];
        }
    }

    /** Any thread may be the one that polls, and only this one can write to the buffer. So the access ends within the call. */
    private void fetchThroughHeap(Access access) {
        Queue<Runnable> stores = new ArrayDeque<>();
        access.forEachSlice(slice -> {
            Span copy = Span.allocate(slice.bytes());
            Batch batch = new Batch();
            start(new Slice(slice.effect(), slice.runs(), slice.bytes(), slice.operand(), copy), batch);
            stores.add(() -> {
                batch.await();
                copy.copyTo(0, slice.result(), 0, slice.bytes());
            });
            if (stores.size() > RmaFrames.WINDOW) {
                stores.remove().run();
            }
        });
        stores.forEach(Runnable::run);
    }

    private void updateUnderLock(RemoteRegion region, Slice slice) {
        long self = members.rank() + 1L;
        // A poll that is under way may take the lock, and its holder never waits for the program.
        progress.runUninterrupted(() -> members.awaitMemory(
                new WordPoll(control, AccumulateLock.OFFSET, Atomic.COMPARE_AND_SWAP.of(Long.BYTES, self, 0), 0)));
        try {
            Buf packed = Buf.of(new byte[slice.bytes()]);
            Batch batch = new Batch();
            copyRuns(region, slice, Span.of(packed), false, batch);
            batch.await();
            new LocalTarget(AccumulateLock.unshared(), new TargetMemory(packed))
                    .carryOut(new Slice(
                            slice.effect(),
                            new long[] {0, slice.bytes()},
                            slice.bytes(),
                            slice.operand(),
                            slice.result()));
            if (slice.effect().kind() != Effect.Kind.FETCH) {
                copyRuns(region, slice, Span.of(packed), true, batch);
                batch.await();
            }
        } finally {
            long _ = apply(AccumulateLock.OFFSET, Atomic.COMPARE_AND_SWAP.of(Long.BYTES, 0, self));
        }
    }

    /** Requests that the calling thread waits for itself. */
    private final class Batch implements Supplier<RmaRequest> {
        private final List<RmaRequest> requests = new ArrayList<>();

        @Override
        public RmaRequest get() {
            requests.add(new RmaRequest(control));
            return requests.getLast();
        }

        void await() {
            for (RmaRequest request : requests) {
                long _ = request.await(progress);
            }
        }
    }
}
