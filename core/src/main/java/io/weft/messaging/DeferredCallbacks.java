package io.weft.messaging;

import io.weft.internal.progress.ProgressEngine;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.locks.ReentrantLock;

/** The callbacks of a worker with {@link Threading#DEFERRED_CALLBACKS}. Every method but {@link #dispatch} needs the lock. */
final class DeferredCallbacks {
    /** Each may hold a message of 64 KiB, which no longer counts against the budget. */
    private static final int MOST_QUEUED = 64;

    private final ProgressEngine progress;
    private final Queue<Optional<Runnable>> queue = new ArrayDeque<>();
    private final ReentrantLock dispatcher = new ReentrantLock();

    DeferredCallbacks(ProgressEngine progress) {
        this.progress = progress;
    }

    void add(Runnable callback) {
        queue.add(Optional.of(callback));
    }

    /** Lets the program react to the callbacks so far before any later one runs. */
    void addPause() {
        queue.add(Optional.empty());
    }

    int size() {
        return queue.size();
    }

    boolean hasRoom() {
        return queue.size() < MOST_QUEUED;
    }

    /** Runs up to some number, unless another thread is doing so. A callback may call this again. */
    void dispatch(int most) {
        if (!dispatcher.tryLock()) {
            return;
        }
        try {
            for (int left = most; left > 0; left--) {
                Optional<Runnable> next = progress.call(() -> queue.isEmpty() ? Optional.empty() : queue.remove());
                if (next.isEmpty()) {
                    return;
                }
                next.get().run();
            }
        } finally {
            dispatcher.unlock();
        }
    }
}
