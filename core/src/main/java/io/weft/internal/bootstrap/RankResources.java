package io.weft.internal.bootstrap;

import io.weft.internal.util.Uninterrupted;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/** The threads and files that must not outlive a rank. It is thread-safe. */
public final class RankResources {
    /** A transport's thread ends only when its peers have answered, which one that computes does not. A future's action may block. */
    private static final Duration WAIT_FOR_THREADS = Duration.ofSeconds(2);

    private final Set<Runnable> cleanups = ConcurrentHashMap.newKeySet();
    private final Set<Thread> threads = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    RankResources() {}

    /** Has a guest's close wait for a thread, which it returns. */
    public Thread addThread(Thread thread) {
        threads.add(thread);
        return thread;
    }

    /** Has the rank's close run an action, unless that is removed before. */
    public void addCleanup(Runnable cleanup) {
        cleanups.add(cleanup);
    }

    public void removeCleanup(Runnable cleanup) {
        cleanups.remove(cleanup);
    }

    void runCleanups() {
        cleanups.forEach(Runnable::run);
    }

    /** A thread may start another as it ends, so this looks again until it finds none. */
    void awaitThreads() {
        long deadline = System.nanoTime() + WAIT_FOR_THREADS.toNanos();
        threads.remove(Thread.currentThread());
        while (deadline - System.nanoTime() > 0) {
            List<Thread> started = List.of(threads.toArray(new Thread[0])).stream()
                    .filter(thread -> thread.getState() != Thread.State.NEW)
                    .toList();
            if (started.isEmpty()) {
                return;
            }
            for (Thread thread : started) {
                Uninterrupted.await(() -> thread.join(Duration.ofNanos(deadline - System.nanoTime())));
                threads.remove(thread);
            }
        }
    }
}
