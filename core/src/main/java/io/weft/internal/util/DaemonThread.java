package io.weft.internal.util;

/** A thread of Weft's own that never starts a transfer by itself. The deadlock detector can leave it out. */
public final class DaemonThread extends Thread {
    public DaemonThread(String name, Runnable work) {
        super(null, work, "weft-" + name, 0, false);
        setDaemon(true);
    }

    public static Thread start(String name, Runnable work) {
        Thread thread = new DaemonThread(name, work);
        thread.start();
        return thread;
    }
}
