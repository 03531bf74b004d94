package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.base.Doorbell;
import io.weft.base.Log;
import io.weft.messaging.protocol.Condition;
import io.weft.messaging.protocol.Waiter;
import io.weft.transport.Host;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.SequencedSet;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Guards a worker's state, runs its callbacks, and decides which thread does its work.
 *
 * <p>One waiting thread at a time leads: it works, and sleeps on the doorbell. The others park until their signal is
 * raised or the leader leaves. A progress thread is a leader that never leaves, and that stands aside while the
 * program's threads do the work.
 *
 * <p>Callbacks run one at a time, in order and without the lock, so that they may call the worker and take the program's
 * own locks.
 */
final class Driver implements Waiter.Work {
    static final long FOREVER = Long.MAX_VALUE;

    private static final int ROUNDS_PER_POLL = 256;
    private static final int ROUNDS_PER_CHECK_IN = 1024;
    private static final int MOST_QUEUED_CALLBACKS = 64;
    private static final long STANDBY_NANOS = 1_000_000;

    private final Waiter.Work work;
    private final Log log;
    private final Doorbell doorbell;
    private final Waiter waiter;

    /** Null if one thread at a time uses the worker. */
    private final @Nullable ReentrantLock lock;

    private final ReentrantLock lead = new ReentrantLock();
    private final @Nullable Thread progressThread;
    private final SequencedSet<Thread> followers = new LinkedHashSet<>();
    private final Queue<Runnable> callbacks = new ArrayDeque<>();
    private final Signal activity = new Signal();
    private @Nullable Thread dispatcher;
    private int rounds;

    /** Stands in for the lock where there is none. It catches misuse most of the time. */
    private boolean busy;

    /** Set when a thread of the program has done the work, and none is parked. The progress thread clears it. */
    private volatile boolean relieved;

    private volatile boolean closed;

    /** Keeps a {@link #wake()} that has no lock from being lost while {@link #activity} is lowered. */
    private volatile boolean woken;

    Driver(Waiter.Work work, Host host, Threading threading) {
        this.work = work;
        this.log = host.log();
        this.doorbell = host.doorbell();
        this.waiter = new Waiter(this, host);
        this.lock = threading == Threading.SINGLE ? null : new ReentrantLock();
        this.progressThread = threading == Threading.PROGRESS_THREAD
                ? Thread.ofPlatform().name(Waiter.PROGRESS_THREAD).daemon().unstarted(this::serve)
                : null;
    }

    void start() {
        activity.lower();
        if (progressThread != null) {
            progressThread.start();
        }
    }

    boolean isShared() {
        return lock != null;
    }

    boolean isClosed() {
        return closed;
    }

    boolean isInCallback() {
        return Thread.currentThread().equals(dispatcher);
    }

    @SuppressWarnings("LockNotBeforeTry")
    void enter() {
        if (lock != null) {
            lock.lock();
        } else if (busy) {
            throw new WeftException(ErrorClass.STATE, "two threads are using a worker of Threading.SINGLE at once");
        } else {
            busy = true;
        }
    }

    /** Ends a call of the program, and wakes the leader if the call has left it work. */
    void leave() {
        boolean leftWork = lock != null && !closed && (work.hasBacklog() || !callbacks.isEmpty());
        unlock();
        if (leftWork) {
            doorbell.ring();
        }
    }

    private void unlock() {
        if (lock != null) {
            lock.unlock();
        } else {
            busy = false;
        }
    }

    <T extends @Nullable Object> T call(Supplier<T> action) {
        enter();
        try {
            return action.get();
        } finally {
            leave();
        }
    }

    void run(Runnable action) {
        enter();
        try {
            action.run();
        } finally {
            leave();
        }
    }

    /** Queues a callback. Needs the lock. */
    void post(Runnable callback) {
        callbacks.add(callback);
    }

    /** Ends a wait for activity. Things happen outside a round of work too: in an audit, or in a send. Needs the lock. */
    void stir() {
        activity.raise(this);
    }

    boolean hasRoomForCallbacks() {
        return callbacks.size() < MOST_QUEUED_CALLBACKS;
    }

    void wake(List<Thread> waiters) {
        for (Thread thread : waiters) {
            if (!thread.equals(Thread.currentThread())) {
                LockSupport.unpark(thread);
                if (!followers.contains(thread)) {
                    doorbell.ring();
                }
            }
        }
    }

    @Override
    public int progress() {
        int done;
        enter();
        try {
            done = closed ? 0 : work.progress();
            if (!callbacks.isEmpty() && dispatcher == null) {
                done += dispatch();
            }
            if (done > 0) {
                stir();
            }
        } finally {
            unlock();
        }
        // A worker that is never idle has to notice the dead too.
        if (done > 0 && ++rounds % ROUNDS_PER_CHECK_IN == 0) {
            waiter.checkIn(System.nanoTime());
        }
        return done;
    }

    /** Runs the callbacks that are queued now. A closed worker has no next round, so then it runs all. */
    private int dispatch() {
        int count = callbacks.size();
        dispatcher = Thread.currentThread();
        for (int left = count; left > 0 || (closed && !callbacks.isEmpty()); left--) {
            Runnable callback = callbacks.remove();
            unlock();
            try {
                callback.run();
            } catch (Throwable e) {
                log.warn("a callback threw", e);
            }
            enter();
        }
        dispatcher = null;
        return count;
    }

    @Override
    public void arm() {
        if (woken) {
            stir();
        }
        runIfOpen(work::arm);
    }

    @Override
    public void audit() {
        runIfOpen(work::audit);
    }

    @Override
    public boolean hasBacklog() {
        enter();
        try {
            return work.hasBacklog();
        } finally {
            unlock();
        }
    }

    private void runIfOpen(Runnable action) {
        enter();
        try {
            if (!closed) {
                action.run();
            }
        } finally {
            unlock();
        }
    }

    /** Does the work that is ready, up to a bound or until the signal is raised. Tells whether there was any. */
    boolean poll(@Nullable Signal signal) {
        relieve();
        int round = 0;
        while (round < ROUNDS_PER_POLL && (signal == null || !signal.isRaised()) && progress() > 0) {
            round++;
        }
        if (round == 0) {
            waiter.checkIn(System.nanoTime());
        }
        return round > 0;
    }

    private void relieve() {
        if (progressThread != null && !relieved) {
            relieved = true;
        }
    }

    /** Waits until a signal is raised, and returns false if the time is up first. */
    boolean await(Signal signal, long nanos) {
        if (isInCallback()) {
            throw new WeftException(
                    ErrorClass.STATE, "a callback must not wait, since it holds up all others; use whenDone or future");
        }
        Wait wait = new Wait(signal, nanos);
        if (lock == null) {
            waiter.await(wait);
        } else if (progressThread == null || !trySpinning(wait)) {
            leadOrFollow(wait);
        }
        if (!signal.isRaised()) {
            // A wait can be too short to become idle, and a loop of such waits has to notice the dead too.
            waiter.checkIn(System.nanoTime());
        }
        if (!signal.isRaised() && Thread.currentThread().isInterrupted()) {
            throw new WeftException(ErrorClass.INTERRUPTED, "the thread was interrupted while it waited");
        }
        return signal.isRaised();
    }

    /** A short wait is over sooner if the thread does the work itself than if another has to wake it. */
    private boolean trySpinning(Wait wait) {
        int idle = Thread.currentThread().isVirtual() ? waiter.spins() : 0;
        do {
            relieve();
            idle = progress() > 0 ? idle : idle + 1;
        } while (!wait.isMet() && idle < waiter.spins());
        return wait.isMet();
    }

    private void leadOrFollow(Wait wait) {
        Thread self = Thread.currentThread();
        run(() -> {
            wait.signal.addWaiter(self);
            followers.add(self);
        });
        try {
            while (!wait.isMet()) {
                if (progressThread == null && lead.tryLock()) {
                    lead(wait);
                } else {
                    summonProgressThread();
                    LockSupport.parkNanos(this, wait.nanosLeft());
                }
            }
        } finally {
            run(() -> {
                wait.signal.removeWaiter(self);
                followers.remove(self);
                if (progressThread == null && !followers.isEmpty() && !lead.isLocked()) {
                    LockSupport.unpark(followers.getFirst());
                }
            });
        }
    }

    private void lead(Wait wait) {
        try {
            run(() -> followers.remove(Thread.currentThread()));
            waiter.await(wait);
        } finally {
            lead.unlock();
        }
    }

    private void summonProgressThread() {
        if (relieved) {
            relieved = false;
            LockSupport.unpark(progressThread);
        }
    }

    private void serve() {
        lead.lock();
        try {
            while (!closed) {
                waiter.await(() -> closed || relieved);
                while (relieved && !closed) {
                    relieved = false;
                    LockSupport.parkNanos(this, STANDBY_NANOS);
                }
            }
        } finally {
            lead.unlock();
        }
    }

    /** Waits until work has been done or {@link #wake()} called since the last such wait. */
    boolean awaitActivity(long nanos) {
        if (woken || activity.isRaised()) {
            progress();
        } else if (!await(activity, nanos)) {
            return false;
        }
        enter();
        try {
            if (woken) {
                woken = false;
            }
            if (!closed) {
                activity.lower();
            }
        } finally {
            unlock();
        }
        return true;
    }

    /** Any thread may call this, even where there is no lock. */
    void wake() {
        if (lock == null) {
            activity.raise(this);
            woken = true;
            doorbell.ring();
        } else {
            run(this::stir);
        }
    }

    /**
     * Runs the first action, which must raise every signal. Runs the second once no thread can be asleep on the
     * doorbell, whose memory it frees.
     */
    void close(Runnable end, Runnable free) {
        boolean first = call(() -> {
            boolean open = !closed;
            if (open) {
                end.run();
                closed = true;
                stir();
            }
            return open;
        });
        if (!first) {
            return;
        }
        doorbell.ring();
        LockSupport.unpark(progressThread);
        lead.lock();
        try {
            run(free);
        } finally {
            lead.unlock();
        }
        progress();
    }

    /** That a signal is raised, the time is up, or the thread is interrupted. */
    private static final class Wait implements Condition {
        final Signal signal;
        private final long nanos;
        private final long start;

        Wait(Signal signal, long nanos) {
            this.signal = signal;
            this.nanos = nanos;
            this.start = nanos == FOREVER ? 0 : System.nanoTime();
        }

        @Override
        public boolean isMet() {
            return signal.isRaised() || Thread.currentThread().isInterrupted() || nanosLeft() <= 0;
        }

        @Override
        public long nanosLeft() {
            return nanos == FOREVER ? FOREVER : nanos - (System.nanoTime() - start);
        }
    }
}
