package io.weft.internal.bootstrap.threads;

import io.weft.ErrorClass;
import io.weft.RankFailedException;
import io.weft.WeftException;
import io.weft.internal.bootstrap.Job;
import io.weft.internal.bootstrap.Rank;
import io.weft.internal.bootstrap.SecondaryErrors;
import io.weft.internal.bootstrap.launcher.SingletonSpawner;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.config.ThreadMode;
import io.weft.internal.monitor.JobMonitor;
import io.weft.internal.monitor.MonitorHost;
import io.weft.internal.monitor.Notice;
import io.weft.internal.monitor.client.ThreadCensus;
import io.weft.internal.progress.Completion;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.transport.local.LocalRegistry;
import io.weft.internal.util.Secret;
import io.weft.messaging.Messaging;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A job whose ranks are threads of this JVM. */
public final class ThreadJob {
    /**
     * How long the other ranks get to end after one has failed. A rank that keeps running is left as a daemon thread.
     */
    private static final long GRACE_MILLIS = 1500;

    final int id = ThreadLocalRandom.current().nextInt();
    final Secret secret = Secret.random();
    final LocalRegistry registry;
    final JobMonitor monitor;
    ThreadCensus census;
    private final ThreadGroup group = new ThreadGroup("ranks");
    final List<ThreadRank> ranks = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final List<TagEngine> engines = new ArrayList<>();
    private int running;
    private @Nullable Messaging messaging;
    private @Nullable SingletonSpawner spawner;
    private @Nullable WeftException failure;

    /** What each rank does. */
    @FunctionalInterface
    public interface Body<T> {
        void run(T api) throws Throwable;
    }

    private ThreadJob(int size) {
        this.registry = new LocalRegistry(size);
        this.census = new ThreadCensus(registry.idleThreads());
        this.monitor = new JobMonitor(size, new Host());
        for (int rank = 0; rank < size; rank++) {
            ranks.add(new ThreadRank(this, rank, size));
        }
    }

    /**
     * Runs a job to its end, and throws its first failure. An interrupt ends the job.
     *
     * @param opener makes what the body works with, which is closed after it
     */
    public static <T extends AutoCloseable> void run(
            int size, Settings settings, Function<Rank, T> opener, Body<T> body) {
        ThreadJob job = new ThreadJob(size);
        job.registry.idleThreads().add(Thread.currentThread());
        if (settings.get(Setting.THREADS) != ThreadMode.MULTIPLE) {
            job.census = new ThreadCensus(job.registry.idleThreads(), job.group);
        }
        job.supervise(threadRank -> job.runRank(threadRank, settings, opener, body));
        job.runFinalChecks();
    }

    /** Returns the job of a process that no launcher has started. It has one rank. */
    public static Job singleton() {
        return new ThreadJob(1).ranks.getFirst();
    }

    synchronized boolean isSingleton() {
        return threads.isEmpty();
    }

    synchronized SingletonSpawner spawner() {
        if (spawner == null) {
            spawner = new SingletonSpawner(new Host()::fail);
        }
        return spawner;
    }

    /** No thread supervises a singleton job, so its rank waits for spawned jobs and runs the final checks as it leaves. */
    void finishIfSingleton() {
        SingletonSpawner used;
        synchronized (this) {
            used = spawner;
        }
        if (used != null) {
            used.awaitAll();
        }
        if (isSingleton() && !hasFailed()) {
            runFinalChecks();
        }
    }

    private void runFinalChecks() {
        monitor.runFinalChecks();
        synchronized (this) {
            if (failure != null) {
                throw failure;
            }
        }
    }

    synchronized Messaging messaging(Map<String, String> settings) {
        messaging = messaging == null ? Messaging.init(settings) : messaging;
        return messaging;
    }

    private synchronized void supervise(Consumer<ThreadRank> rankMain) {
        for (ThreadRank threadRank : ranks) {
            threads.add(Thread.ofPlatform()
                    .group(group)
                    .name("rank-" + threadRank.rank())
                    .daemon()
                    .start(() -> rankMain.accept(threadRank)));
            running++;
        }
        boolean interrupted = false;
        try {
            while (running > 0 && failure == null) {
                wait();
            }
        } catch (InterruptedException e) {
            interrupted = true;
            fail(describeInterruption());
        }
        interrupted |= awaitRemainingRanks();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** Returns true if it was interrupted. */
    private synchronized boolean awaitRemainingRanks() {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(GRACE_MILLIS);
        try {
            while (running > 0 && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
            return false;
        } catch (InterruptedException e) {
            return true;
        }
    }

    private <T extends AutoCloseable> void runRank(
            ThreadRank threadRank, Settings settings, Function<Rank, T> opener, Body<T> body) {
        Deque<AutoCloseable> opened = new ArrayDeque<>();
        census.enterRankThread();
        try {
            Rank rank = new Rank(threadRank, settings);
            opened.push(rank::close);
            register(rank.engine());
            T api = opener.apply(rank);
            opened.push(api);
            body.run(api);
        } catch (Throwable e) {
            onException(threadRank, e);
        }
        // The failure is recorded before closing. Otherwise a peer that sees the close could report first.
        for (AutoCloseable each : opened) {
            try {
                each.close();
            } catch (Throwable e) {
                onException(threadRank, e);
            }
        }
        monitor.end(threadRank.rank());
        onRankEnded();
    }

    private void onException(ThreadRank threadRank, Throwable thrown) {
        if (threadRank.crashed || hasFailed()) {
            return;
        }
        if (SecondaryErrors.is(thrown)) {
            monitor.awaitCause(threadRank.rank());
        }
        fail(new RankFailedException(threadRank.rank(), thrown));
    }

    private synchronized boolean hasFailed() {
        return failure != null;
    }

    private synchronized void register(TagEngine engine) {
        engines.add(engine);
        if (failure != null) {
            engine.progress().abort(reason(failure));
        }
    }

    private synchronized void onRankEnded() {
        running--;
        notifyAll();
    }

    synchronized void fail(WeftException cause) {
        if (failure != null) {
            return;
        }
        failure = cause;
        if (spawner != null) {
            spawner.stop();
        }
        engines.forEach(engine -> engine.progress().abort(reason(cause)));
        ranks.forEach(threadRank -> threadRank.address.completeExceptionally(cause));
        threads.forEach(Thread::interrupt);
        notifyAll();
    }

    private static Completion.Failure reason(WeftException failure) {
        return new Completion.Failure(ErrorClass.ABORTED, "the job is ending: " + failure.getMessage());
    }

    private WeftException describeInterruption() {
        WeftException interruption = new WeftException(ErrorClass.ABORTED, "the job was interrupted");
        for (Thread thread : threads) {
            StackTraceElement[] stack = thread.getStackTrace();
            if (stack.length > 0) {
                WeftException place = new WeftException(ErrorClass.ABORTED, thread.getName() + " was here");
                place.setStackTrace(stack);
                interruption.addSuppressed(place);
            }
        }
        return interruption;
    }

    private final class Host implements MonitorHost {
        @Override
        public void deliver(int rank, Notice notice) {
            ranks.get(rank).deliver(notice);
        }

        @Override
        public void fail(WeftException cause) {
            Notice release = new Notice.AbortWaits(String.valueOf(cause.getMessage()));
            ranks.forEach(threadRank -> threadRank.deliver(release));
            ThreadJob.this.fail(cause);
        }
    }
}
