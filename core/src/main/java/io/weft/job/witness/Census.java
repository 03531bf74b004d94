package io.weft.job.witness;

import io.weft.messaging.protocol.Waiter;
import io.weft.transport.local.Switchboard;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinWorkerThread;

/** Finds out whether a thread of this JVM might still act, other than those that wait for the job's ranks. */
final class Census {
    /** In place of a count: some thread computes, sleeps or reads, or cannot be seen. */
    static final long RESTLESS = -1;

    private static final Set<String> OWN_THREADS = Set.of(
            Waiter.PROGRESS_THREAD,
            "weft-arbiter",
            "weft-closing",
            "weft-linger",
            "weft-notices",
            "weft-tcp",
            "weft-ud",
            "weft-leave");

    private Census() {}

    /** Returns a number that stays the same for as long as every thread stays parked without a time limit. */
    static long take(Switchboard.Idlers idlers) {
        List<Thread> parked = new ArrayList<>();
        int workers = 0;
        for (Thread thread : allThreads()) {
            String name = thread.getName();
            if (name.startsWith("VirtualThread") || name.startsWith("process reaper")) {
                return RESTLESS;
            } else if (OWN_THREADS.contains(name)) {
                workers += name.equals(Waiter.PROGRESS_THREAD) ? 1 : 0;
            } else if (!idlers.threads().contains(thread) && !isOfJvm(thread)) {
                if (thread.getState() != Thread.State.WAITING) {
                    return RESTLESS;
                }
                parked.add(thread);
            }
        }
        // A worker of the program's own may be called by anyone, and may then wake a thread or send.
        return workers > idlers.workers().get() ? RESTLESS : timesParked(parked);
    }

    private static long timesParked(List<Thread> parked) {
        long sum = 0;
        for (Thread thread : parked) {
            ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.threadId());
            if (info == null || info.getThreadState() != Thread.State.WAITING) {
                return RESTLESS;
            }
            sum += info.getWaitedCount() + thread.threadId();
        }
        return sum;
    }

    private static boolean isOfJvm(Thread thread) {
        ThreadGroup group = thread.getThreadGroup();
        boolean ofPool =
                thread instanceof ForkJoinWorkerThread || thread.getName().startsWith("ForkJoinPool");
        return group == null
                || (!ofPool && group.getParent() == null)
                || (group.getName().equals("InnocuousThreadGroup")
                        && thread.getName().contains("Cleaner"))
                || thread.getName().equals("DestroyJavaVM")
                || thread.getName().startsWith("JFR ");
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
