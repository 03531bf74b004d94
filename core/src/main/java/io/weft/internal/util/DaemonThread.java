package io.weft.internal.util;

import org.jspecify.annotations.Nullable;

/** A thread of Weft's own that never starts a transfer by itself. The deadlock detector can leave it out. */
public final class DaemonThread extends Thread {
    private final Object lock = new Object();
    private @Nullable Thread hook;
    private boolean ended;

    public DaemonThread(String name, Runnable work) {
        super(null, work, "weft-" + name, 0, false);
        setDaemon(true);
    }

    public static DaemonThread start(String name, Runnable work) {
        DaemonThread thread = new DaemonThread(name, work);
        thread.start();
        return thread;
    }

    @Override
    public void run() {
        try {
            super.run();
        } finally {
            removeHook();
        }
    }

    /** Keeps the JVM from exiting, even by {@code System.exit}, until this thread has delivered its output and ended. */
    public void delayExit() {
        try {
            synchronized (lock) {
                if (!ended && hook == null) {
                    hook = new DaemonThread("linger", () -> Uninterrupted.await(this::join));
                    Runtime.getRuntime().addShutdownHook(hook);
                }
            }
        } catch (IllegalStateException exiting) {
            Uninterrupted.await(this::join);
        }
    }

    private void removeHook() {
        synchronized (lock) {
            ended = true;
            try {
                boolean _ = hook != null && Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException exiting) {
                // The hook is running, and ends by itself.
            }
        }
    }
}
