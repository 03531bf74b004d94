package io.weft.internal.util;

/** Keeps the JVM from exiting, even by {@code System.exit}, while a daemon thread still has output to deliver. */
public final class ExitDelay {
    private ExitDelay() {}

    public static void untilEnded(Thread worker) {
        Thread hook = new DaemonThread("linger", () -> join(worker));
        try {
            Runtime.getRuntime().addShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            join(worker);
            return;
        }
        DaemonThread.start("linger", () -> {
            join(worker);
            remove(hook);
        });
    }

    private static void remove(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            // The hook is running, and ends by itself.
        }
    }

    private static void join(Thread worker) {
        try {
            worker.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
