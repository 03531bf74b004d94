package io.weft.job;

import io.weft.ErrorClass;
import io.weft.RankFailedException;
import io.weft.WeftException;
import io.weft.base.Secret;
import io.weft.base.settings.Settings;
import io.weft.messaging.Context;
import io.weft.messaging.protocol.Engine;
import io.weft.transport.local.Switchboard;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A job whose ranks are threads of this JVM. */
public final class ThreadJob {
    /** How long the other ranks get to end after one has failed. One that computes on is left behind as a daemon. */
    private static final long GRACE_MILLIS = 1500;

    private final int id = ThreadLocalRandom.current().nextInt();
    private final Secret secret = Secret.random();
    private final Switchboard switchboard;
    private final List<CompletableFuture<byte[]>> addresses = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final List<Engine> engines = new ArrayList<>();
    private int running;
    private @Nullable Context context;
    private @Nullable WeftException failure;

    /** What each rank does. */
    @FunctionalInterface
    public interface Body<T> {
        void run(T face) throws Throwable;
    }

    ThreadJob(int size) {
        this.switchboard = new Switchboard(size);
        for (int rank = 0; rank < size; rank++) {
            addresses.add(new CompletableFuture<>());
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
        job.supervise(member -> job.live(member, settings, opener, body));
    }

    Job member(int rank) {
        return new Member(rank);
    }

    private synchronized void supervise(Consumer<Job> life) {
        for (int rank = 0; rank < addresses.size(); rank++) {
            Job member = member(rank);
            threads.add(Thread.ofPlatform().name("rank-" + rank).daemon().start(() -> life.accept(member)));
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
        interrupted |= awaitStragglers();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** Returns true if it was interrupted. */
    private synchronized boolean awaitStragglers() {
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

    private <T extends AutoCloseable> void live(Job member, Settings settings, Function<Rank, T> opener, Body<T> body) {
        Deque<AutoCloseable> opened = new ArrayDeque<>();
        try {
            Rank rank = new Rank(member, settings);
            opened.push(rank::close);
            enrol(rank.engine());
            T face = opener.apply(rank);
            opened.push(face);
            body.run(face);
        } catch (Throwable e) {
            fail(new RankFailedException(member.rank(), e));
        }
        // Closing comes after failing, or a peer that notices could be the first to report.
        for (AutoCloseable each : opened) {
            try {
                each.close();
            } catch (Throwable e) {
                fail(new RankFailedException(member.rank(), e));
            }
        }
        retire();
    }

    private synchronized void enrol(Engine engine) {
        engines.add(engine);
        if (failure != null) {
            engine.abort(reason(failure));
        }
    }

    private synchronized void retire() {
        running--;
        notifyAll();
    }

    private synchronized void fail(WeftException cause) {
        if (failure != null) {
            return;
        }
        failure = cause;
        engines.forEach(engine -> engine.abort(reason(cause)));
        addresses.forEach(address -> address.completeExceptionally(cause));
        threads.forEach(Thread::interrupt);
        notifyAll();
    }

    private static String reason(WeftException failure) {
        return "the job is ending: " + failure.getMessage();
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

    private final class Member implements Job {
        private final int rank;

        Member(int rank) {
            this.rank = rank;
        }

        @Override
        public Context context(Map<String, String> settings) {
            synchronized (ThreadJob.this) {
                context = context == null ? Context.open(settings) : context;
                return context;
            }
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return addresses.size();
        }

        @Override
        public int id() {
            return id;
        }

        @Override
        public Secret secret() {
            return secret;
        }

        @Override
        public Switchboard switchboard() {
            return switchboard;
        }

        @Override
        public void publish(byte[] address) {
            addresses.get(rank).complete(address);
        }

        @Override
        public byte[] addressOf(int other) {
            try {
                return addresses.get(other).join();
            } catch (CompletionException e) {
                throw new WeftException(ErrorClass.ABORTED, "the job is ending", e.getCause());
            }
        }

        @Override
        public void leave() {}

        @Override
        public WeftException abort(int status) {
            WeftException abort =
                    new WeftException(ErrorClass.ABORTED, "rank " + rank + " aborted the job with status " + status);
            fail(abort);
            return abort;
        }
    }
}
