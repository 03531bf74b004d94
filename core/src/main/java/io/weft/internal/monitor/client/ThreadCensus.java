package io.weft.internal.monitor.client;

import io.weft.internal.util.DaemonThread;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a thread of the program might still make a call, other than those that wait for the job's ranks. It
 * goes by the threads' states, groups and classes.
 */
public final class ThreadCensus {
    /** In place of a count: some thread computes, sleeps or reads, or cannot be seen. */
    static final long RESTLESS = -1;

    private final Set<Thread> idle;

    /** Null if the job has the JVM to itself. */
    private final @Nullable ThreadGroup group;

    /** The threads outside the group that may be waiting for work from it, as those of an executor do. */
    private final Set<Thread> helpers = new HashSet<>();

    private volatile boolean ranksHaveMadeThreads;

    /** Is inherited by any thread that a rank makes, also by a virtual one, which no group lists. */
    @SuppressWarnings("ThreadLocalUsage")
    private final InheritableThreadLocal<Boolean> descent = new InheritableThreadLocal<>() {
        @Override
        protected Boolean childValue(Boolean parent) {
            ranksHaveMadeThreads = true;
            return parent;
        }
    };

    /** Counts every thread of the JVM, except those that do nothing unless a rank does. */
    public ThreadCensus(Set<Thread> idle) {
        this.idle = idle;
        this.group = null;
    }

    /** Counts the threads of a job that is a guest in its JVM, such as that of a test. */
    public ThreadCensus(Set<Thread> idle, ThreadGroup group) {
        this.idle = idle;
        this.group = group;
        for (Thread thread : allThreads()) {
            if (thread.getState() == Thread.State.WAITING && !(thread instanceof ForkJoinWorkerThread)) {
                helpers.add(thread);
            }
        }
    }

    /** Is called by each rank of such a job, on its own thread. */
    public void enter() {
        descent.set(true);
    }

    Set<Thread> idle() {
        return idle;
    }

    /** Returns a number that stays the same for as long as every thread stays parked without a time limit. */
    long take() {
        List<Thread> all = allThreads();
        if (!isQuiet(ForkJoinPool.commonPool()) || (ranksHaveMadeThreads && hasVirtualThreads(all))) {
            return RESTLESS;
        }
        long sum = 0;
        for (Thread thread : all) {
            if (isOfProgram(thread)) {
                ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.threadId());
                if (info == null || info.getThreadState() != Thread.State.WAITING) {
                    return RESTLESS;
                }
                sum += info.getWaitedCount() + thread.threadId();
            }
        }
        // A parked thread may be waiting for a process.
        return sum > 0
                        && ranksHaveMadeThreads
                        && ProcessHandle.current().children().findAny().isPresent()
                ? RESTLESS
                : sum;
    }

    private boolean isOfProgram(Thread thread) {
        ThreadGroup own = thread.getThreadGroup();
        if (own == null || thread instanceof DaemonThread || idle.contains(thread)) {
            return false;
        }
        if (group != null && !group.parentOf(own) && !helpers.contains(thread)) {
            return false;
        }
        if (thread instanceof ForkJoinWorkerThread worker) {
            return !isQuiet(worker.getPool());
        }
        return own.getParent() != null && !isOfJvm(thread.getStackTrace());
    }

    private static boolean isQuiet(ForkJoinPool pool) {
        return pool.isQuiescent() && pool.getDelayedTaskCount() == 0;
    }

    /** Most of the JVM's threads are in the root group. The others run no Java code, or a cleaner, or the flight recorder. */
    private static boolean isOfJvm(StackTraceElement[] stack) {
        return stack.length == 0
                || hasFrame(
                        stack,
                        frame -> "jdk.jfr".equals(frame.getModuleName())
                                || frame.getClassName().equals("jdk.internal.ref.CleanerImpl"));
    }

    /** With its first virtual thread, the JVM starts a platform thread that serves them from then on. */
    private static boolean hasVirtualThreads(List<Thread> all) {
        return all.stream()
                .anyMatch(thread -> hasFrame(
                        thread.getStackTrace(), frame -> frame.getClassName().equals("java.lang.VirtualThread")));
    }

    private static boolean hasFrame(StackTraceElement[] stack, Predicate<StackTraceElement> wanted) {
        return Arrays.stream(stack).anyMatch(wanted);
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
