package io.weft.internal.monitor.client;

import io.weft.internal.progress.ProgressEngine;
import io.weft.internal.util.DaemonThread;
import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.ref.ReferenceQueue;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.SynchronousQueue;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a thread of the program may still make a call, apart from those that are blocked in Weft. It uses
 * the threads' states, groups and classes, and never the names of threads or methods.
 */
public final class ThreadCensus {
    /** The snapshot while some thread computes, sleeps or reads, or cannot be inspected. */
    static final long ACTIVE = -1;

    private final Set<Thread> idle;

    /** Of a job of threads, or else null. */
    private final @Nullable ThreadGroup group;

    /** The threads outside the group that may be waiting for work from it, as those of an executor do. */
    private final Set<Thread> olderWaiters = new HashSet<>();

    /** Of a guest: the threads that were there when it joined. */
    private final Set<Thread> older = new HashSet<>();

    /** The threads that have made a call, wherever they come from. */
    private final Set<Thread> callers = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private volatile boolean ranksHaveMadeThreads;

    /** Every thread that a rank creates inherits it, even a virtual one, which no group lists. */
    @SuppressWarnings("ThreadLocalUsage")
    private final InheritableThreadLocal<Boolean> threadCreation = new InheritableThreadLocal<>() {
        @Override
        protected Boolean childValue(Boolean parent) {
            ranksHaveMadeThreads = true;
            return parent;
        }
    };

    /** Covers every thread of the JVM, except the idle ones, which do nothing unless a rank does. */
    public ThreadCensus(Set<Thread> idle) {
        this.idle = idle;
        this.group = null;
    }

    /** Covers only the threads of a job that shares its JVM with other code, such as a test runner. */
    public ThreadCensus(Set<Thread> idle, ThreadGroup group) {
        this.idle = idle;
        this.group = group;
        noteOlderWaiters();
    }

    /**
     * Covers the calling thread's rank in a JVM that has other work, such as an executor of Spark. It leaves out the threads that were busy with
     * that work before, and newer ones until the rank has made a thread.
     */
    public static ThreadCensus ofGuest(Set<Thread> idle) {
        ThreadCensus census = new ThreadCensus(idle);
        census.older.addAll(allThreads());
        census.noteOlderWaiters();
        census.noteCaller();
        return census;
    }

    private void noteOlderWaiters() {
        for (Thread thread : allThreads()) {
            if (thread.getState() == Thread.State.WAITING && !(thread instanceof ForkJoinWorkerThread)) {
                olderWaiters.add(thread);
            }
        }
    }

    /** Counts the calling thread among the program's, and in a guest also the threads that it makes. */
    public void noteCaller() {
        callers.add(Thread.currentThread());
        if (!older.isEmpty()) {
            enterRankThread();
        }
    }

    /** Each rank of such a job calls it on its own thread. */
    public void enterRankThread() {
        threadCreation.set(true);
    }

    Set<Thread> idle() {
        return idle;
    }

    /** Returns a number that stays the same for as long as every thread stays parked without a time limit. */
    long snapshot() {
        if (!isQuiet(ForkJoinPool.commonPool())) {
            return ACTIVE;
        }
        long sum = 0;
        Set<Thread> threads = new HashSet<>(allThreads());
        threads.addAll(List.of(callers.toArray(new Thread[0])));
        for (Thread thread : threads) {
            if (isOfProgram(thread)) {
                ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.threadId());
                if (info != null && isIdleJvmThread(thread, info)) {
                    continue;
                }
                if (info == null || info.getThreadState() != Thread.State.WAITING) {
                    return ACTIVE;
                }
                sum += info.getWaitedCount() + thread.threadId();
            } else if (ranksHaveMadeThreads && isJdkInternal(thread) && thread.getState() == Thread.State.RUNNABLE) {
                // Such a thread runs while a child process lives, and from the JVM's first virtual thread on. A
                // rank's thread may be waiting for that process, or may be virtual and so in no group.
                return ACTIVE;
            }
        }
        return sum;
    }

    private boolean isOfProgram(Thread thread) {
        ThreadGroup own = thread.getThreadGroup();
        if (own == null || thread instanceof DaemonThread || idle.contains(thread)) {
            return false;
        }
        if (!callers.contains(thread) && isUnrelated(thread, own)) {
            return false;
        }
        if (thread instanceof ForkJoinWorkerThread worker) {
            return !isQuiet(worker.getPool());
        }
        // The root group holds the JVM's own threads, such as the finalizer and the signal dispatcher.
        return own.getParent() != null;
    }

    private boolean isUnrelated(Thread thread, ThreadGroup own) {
        if (older.isEmpty()) {
            return group != null && !group.parentOf(own) && !olderWaiters.contains(thread);
        }
        boolean related = older.contains(thread) ? olderWaiters.contains(thread) : ranksHaveMadeThreads;
        return !related || waitsForAnotherRank(thread);
    }

    /** One JVM may hold several guests, which know nothing of each other. */
    private static boolean waitsForAnotherRank(Thread thread) {
        return Arrays.stream(thread.getStackTrace())
                .anyMatch(frame -> frame.getClassName().equals(ProgressEngine.class.getName()));
    }

    private static boolean isQuiet(ForkJoinPool pool) {
        return pool.isQuiescent() && pool.getDelayedTaskCount() == 0;
    }

    /**
     * Recognizes the JVM's threads outside the root group by the object that they wait on: cleaners, the flight
     * recorder, and idle process reapers. The thread that waits for the JVM's end runs no Java code.
     */
    private static boolean isIdleJvmThread(Thread thread, ThreadInfo info) {
        LockInfo lock = info.getLockInfo();
        if (lock == null) {
            return info.getThreadState() == Thread.State.RUNNABLE && thread.getStackTrace().length == 0;
        }
        String type = lock.getClassName();
        return type.startsWith(ReferenceQueue.class.getName())
                || type.startsWith("jdk.jfr.")
                || (isJdkInternal(thread) && type.startsWith(SynchronousQueue.class.getName()));
    }

    /** Tells whether a thread is of a class that no program can name. */
    private static boolean isJdkInternal(Thread thread) {
        Module module = thread.getClass().getModule();
        return module.equals(Thread.class.getModule())
                && !module.isExported(thread.getClass().getPackageName());
    }

    @SuppressWarnings("ThreadGroupActiveCount")
    private static List<Thread> allThreads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[2 * root.activeCount()];
        return Arrays.asList(threads).subList(0, root.enumerate(threads));
    }
}
