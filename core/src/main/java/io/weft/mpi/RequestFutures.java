package io.weft.mpi;

import io.weft.WeftException;
import io.weft.internal.progress.Completion;
import io.weft.internal.progress.ProgressEngine;
import io.weft.internal.progress.Wait;
import io.weft.internal.tag.Transfer;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The requests of a rank that have futures. The engine's background thread takes them to their ends. Other threads complete the futures,
 * so that what depends on one may block and make calls. A method needs the engine's lock unless it says otherwise.
 */
final class RequestFutures {
    private static final long IDLE_MILLIS = 500;

    private final RankState caller;
    private final ProgressEngine progress;
    private final Set<Watched> unfinished = new HashSet<>();
    private final Queue<Watched> unpublished = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean threadAskedFor = new AtomicBoolean();

    /** Its threads run the program's code, and so count as the program's when a deadlock is looked for. */
    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, IDLE_MILLIS, TimeUnit.MILLISECONDS, new SynchronousQueue<>(), this::newThread);

    RequestFutures(RankState caller) {
        this.caller = caller;
        this.progress = caller.progress;
    }

    private Thread newThread(Runnable work) {
        Thread thread = Thread.ofPlatform()
                .name("weft-future")
                .daemon()
                .inheritInheritableThreadLocals(false)
                .unstarted(() -> {
                    caller.rank.monitor().census().noteCaller();
                    work.run();
                });
        return caller.rank.resources().addThread(thread);
    }

    /** Takes over a request that nobody else will touch. */
    Watched watch(Request work) {
        Watched watched = new Watched(work);
        Completion.Failure stop = progress.whyStopped();
        if (work.hasEnded() || stop != null) {
            watched.settle(work.hasEnded() ? null : stop);
            watched.publish();
            return watched;
        }
        unfinished.add(watched);
        progress.startBackgroundThread();
        progress.advanceTasksInBackground(this::failAll);
        if (work.pending() instanceof Transfer transfer) {
            transfer.observe(_ -> end(watched, null));
        } else {
            progress.addTask(() -> watched.isMet() || (work.hasEnded() && end(watched, null)));
        }
        return watched;
    }

    private boolean end(Watched watched, Completion.@Nullable Failure stop) {
        if (unfinished.remove(watched)) {
            watched.settle(stop);
            progress.wakePolling();
            unpublished.add(watched);
            askForThread();
        }
        return true;
    }

    private void failAll(Completion.Failure stop) {
        List.copyOf(unfinished).forEach(watched -> end(watched, stop));
        pool.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
    }

    /** One thread at a time is on its way, so a burst of ends starts few, and an action that blocks holds up no other. */
    private void askForThread() {
        if (!unpublished.isEmpty() && threadAskedFor.compareAndSet(false, true)) {
            pool.execute(this::publishAll);
        }
    }

    /** It runs without the lock. */
    private void publishAll() {
        threadAskedFor.set(false);
        for (Watched next = unpublished.poll(); next != null; next = unpublished.poll()) {
            askForThread();
            next.publish();
        }
    }

    /** What a request waits for once it has a future. */
    final class Watched implements Activity {
        private final Request work;
        private final CompletableFuture<Status> published = new CompletableFuture<>();
        private Status status = Status.EMPTY;
        private @Nullable WeftException failure;
        private volatile boolean ended;

        private Watched(Request work) {
            this.work = work;
        }

        private void settle(Completion.@Nullable Failure stop) {
            try {
                if (stop != null) {
                    work.abandon();
                    throw caller.rank.error(stop.errorClass(), stop.message());
                }
                work.giveUpIfHindered();
                status = work.outcome();
            } catch (WeftException e) {
                failure = e;
            }
            ended = true;
        }

        private void publish() {
            boolean _ = failure == null ? published.complete(status) : published.completeExceptionally(failure);
        }

        /** Call it without the lock, since the reading may run at once. */
        <T> CompletableFuture<T> future(Function<Status, T> reading) {
            CompletableFuture<T> future = new CompletableFuture<>() {
                @Override
                public boolean cancel(boolean mayInterruptIfRunning) {
                    return (Watched.this.cancel() || wasCancelled()) ? super.cancel(false) : isCancelled();
                }
            };
            var _ = published
                    .thenAccept(end -> {
                        boolean _ = end.isCancelled() ? future.cancel(false) : future.complete(reading.apply(end));
                    })
                    .whenComplete((_, wrapped) -> {
                        boolean _ = wrapped != null && future.completeExceptionally(wrapped.getCause());
                    });
            return future;
        }

        private boolean wasCancelled() {
            return ended && status.isCancelled();
        }

        @Override
        public boolean isMet() {
            return ended;
        }

        @Override
        public boolean explain(List<Wait> waits) {
            return Request.explainAll(List.of(work), waits);
        }

        /** It takes the lock itself. */
        @Override
        public boolean cancel() {
            return progress.call(() -> !ended && work.cancel() && (!work.hasEnded() || end(this, null)));
        }

        @Override
        public void requestCancel() {
            if (!ended) {
                work.requestCancel();
            }
        }

        @Override
        public Status finish() {
            if (failure != null) {
                throw failure;
            }
            return status;
        }
    }
}
