package io.weft.internal.progress;

import io.weft.internal.util.Log;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The program's code that an engine has to run. Callbacks run one at a time, in order and without the engine's lock, so
 * that they may call the engine and take the program's own locks. Every method needs that lock.
 */
public final class Callbacks {
    /** Each may hold a message of 64 KiB, which no longer counts against the budget. */
    private static final int MOST_QUEUED = 64;

    private final EngineLock lock;
    private final Log log;
    private final Queue<Runnable> queue = new ArrayDeque<>();
    private @Nullable Thread dispatcher;

    Callbacks(EngineLock lock, Log log) {
        this.lock = lock;
        this.log = log;
    }

    public void add(Runnable callback) {
        queue.add(callback);
    }

    public boolean hasRoom() {
        return queue.size() < MOST_QUEUED;
    }

    /** Tells whether the calling thread is inside a callback. It needs no lock. */
    public boolean isInside() {
        return Thread.currentThread().equals(dispatcher);
    }

    boolean isDue() {
        return !queue.isEmpty() && dispatcher == null;
    }

    /** Runs those that are queued now, and returns how many they are. */
    int dispatch() {
        int count = queue.size();
        dispatcher = Thread.currentThread();
        for (int left = count; left > 0; left--) {
            Runnable callback = queue.remove();
            int holds = lock.release();
            try {
                callback.run();
            } catch (Throwable e) {
                log.warn("a callback threw", e);
            }
            lock.reacquire(holds);
        }
        dispatcher = null;
        return count;
    }
}
