package io.weft.internal.progress;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.util.DaemonThread;
import io.weft.internal.util.Doorbell;
import io.weft.internal.util.IdleStrategy;
import io.weft.internal.util.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one way in which threads wait, for MPI, OpenSHMEM and the messaging library. Nothing moves unless a thread polls.
 *
 * <p>One waiting thread at a time leads: it spins, then yields, then sleeps on the doorbell. The others park, and each is
 * woken for its own request, or to lead next. An optional background thread polls while no thread of the program does.
 *
 * <p>A method needs the engine's {@linkplain #lock lock} unless it says otherwise. A wait lets go of that lock whenever
 * it idles, and a condition is only asked with the lock held.
 */
@SuppressWarnings("ThreadPriorityCheck") // Yielding is for speed; nothing depends on it.
public final class ProgressEngine {
    public static final long FOREVER = Long.MAX_VALUE;

    private static final long AUDIT_PERIOD_NANOS = 100_000_000;
    private static final int ROUNDS_PER_DRAIN = 256;
    private static final int TESTS_BEFORE_YIELD = 64;

    /** A thread that is never idle has to look at the clock too. */
    private static final int MOST_ROUNDS_PER_SPIN = 4096;

    /** A round takes a hundred times as long before it is compiled, so an idle spin also ends by the clock. */
    private static final long LONGEST_SPIN_NANOS = 100_000;

    private static final int ROUNDS_PER_CLOCK = 128;

    /** Spinning knows no deadline, so a wait with less time than this does not spin. */
    private static final long LEAST_TIME_TO_SPIN_NANOS = 10_000_000;

    private final EngineLock lock = new EngineLock();
    private final Pollable work;
    private final Doorbell doorbell;
    private final IdleStrategy backoff;
    private final Log log;
    private final Waiters waiters;
    private final Callbacks callbacks;
    private final List<Condition> tasks = new ArrayList<>();
    private final Queue<Runnable> errands = new ConcurrentLinkedQueue<>();

    private @Nullable Pollable upperLayer;
    private @Nullable BackgroundThread background;
    private @Nullable StallListener stallListener;

    /** Null unless the background thread asks the tasks too. It learns why that thread has ended. */
    private @Nullable Consumer<Completion.Failure> onBackgroundEnd;

    /** Whether an interrupt ends {@link #tryAwait}, and the threads for which it does not just now. */
    private boolean heedsInterrupts;

    private final List<Thread> uninterrupted = new ArrayList<>();

    /** Whether a thread of the program leads, and whether any thread is asleep on the doorbell. */
    private boolean led;

    private boolean doorbellTaken;
    private boolean advancingTasks;
    private boolean reviewed;
    private long busyRounds;
    private long lastAudit = System.nanoTime();
    private int failedTests;
    private volatile boolean closed;
    private volatile boolean auditDue;
    private volatile Completion.@Nullable Failure abortion;

    public ProgressEngine(Pollable work, Doorbell doorbell, IdleStrategy backoff, Log log) {
        this.work = work;
        this.doorbell = doorbell;
        this.backoff = backoff;
        this.log = log;
        this.waiters = new Waiters(doorbell);
        this.callbacks = new Callbacks(lock, log);
    }

    /** Adds work that follows the engine's own in each round, but not in the middle of a send. */
    public void setUpperLayer(Pollable layer) {
        upperLayer = layer;
    }

    public void setStallListener(StallListener listener) {
        stallListener = listener;
    }

    /** Starts a background thread that runs no callback of the program, unless there is one. */
    public void startBackgroundThread() {
        startBackgroundThread(work -> new DaemonThread("progress", work));
    }

    /** Starts the background thread, unless that has been done. */
    public void startBackgroundThread(ThreadFactory factory) {
        if (background == null) {
            background = new BackgroundThread(factory, this::serve);
            background.start();
        }
    }

    /** Has the background thread, if there is one, poll from now on, since the caller is about to sleep outside the engine. */
    public void handOver() {
        if (background != null) {
            background.summon();
        }
    }

    /** Has the background thread ask the tasks too from now on. When that ends, it gives the reason to an action, under the lock. */
    public void advanceTasksInBackground(Consumer<Completion.Failure> onEnd) {
        onBackgroundEnd = onEnd;
    }

    /** Returns why nothing will move any more, or null. */
    public Completion.@Nullable Failure whyStopped() {
        Completion.Failure cause = abortion;
        return cause != null || !closed
                ? cause
                : new Completion.Failure(ErrorClass.STATE, "Weft was closed while a request was under way");
    }

    public void heedInterrupts() {
        heedsInterrupts = true;
    }

    /** Tells whether the calling thread has to give up its wait for an interrupt. The end of a job interrupts too, and is the better reason. */
    public boolean isInterrupted() {
        return Thread.currentThread().isInterrupted() && isInterruptible() && abortion == null;
    }

    private boolean isInterruptible() {
        return heedsInterrupts && !uninterrupted.contains(Thread.currentThread());
    }

    /** Runs work that must not be left half done, so that no interrupt ends its waits. It needs no lock. */
    public void runUninterrupted(Runnable action) {
        Thread self = Thread.currentThread();
        run(() -> uninterrupted.add(self));
        try {
            action.run();
        } finally {
            run(() -> uninterrupted.remove(self));
        }
    }

    /** Returns the background thread if there is one. It ends after {@link #close}. */
    public List<Thread> threads() {
        return background == null ? List.of() : List.of(background.thread);
    }

    public EngineLock engineLock() {
        return lock;
    }

    /** Tells whether no thread of the program is polling, and no task needs to be asked. */
    public boolean isIdle() {
        return !led && tasks.isEmpty();
    }

    /** Polls once for a thread that waits outside the engine, and tells whether that should come in: there was work or an interrupt, or the lock is wanted. */
    public boolean pollFromOutside() {
        if (lock.isWanted() || auditDue || isInterrupted()) {
            return true;
        }
        boolean worked = work.poll() > 0;
        if (worked) {
            noteWork();
        }
        return worked;
    }

    public Callbacks callbacks() {
        return callbacks;
    }

    /** Returns how many rounds have done work so far. */
    public long busyRounds() {
        return busyRounds;
    }

    /** Takes the lock, which is reentrant. It costs next to nothing while only one thread uses the engine. */
    public void lock() {
        lock.lock();
    }

    /** Lets go of the lock, and wakes a sleeping leader if the caller has left it work. */
    public void unlock() {
        if (doorbellTaken && (hasBacklog() || callbacks.isDue())) {
            doorbell.ring();
        }
        lock.unlock();
    }

    /** Takes the lock for an action. */
    public <T extends @Nullable Object> T call(Supplier<T> action) {
        lock();
        try {
            return action.get();
        } finally {
            unlock();
        }
    }

    /** Takes the lock for an action. */
    public void run(Runnable action) {
        lock();
        try {
            action.run();
        } finally {
            unlock();
        }
    }

    /** Works until a condition holds. An interrupt does not end the wait, and stays set. */
    public void await(Condition condition) {
        if (!condition.isMet() && !trySpinning(condition)) {
            boolean _ = idleUntil(condition, FOREVER, false);
        }
    }

    /** Works until a condition holds, and returns false if the time is up first or the thread {@link #isInterrupted}. */
    public boolean tryAwait(Condition condition, long nanos) {
        return condition.isMet()
                || (nanos > LEAST_TIME_TO_SPIN_NANOS && trySpinning(condition))
                || idleUntil(condition, nanos, isInterruptible());
    }

    /** Works until a condition holds, and returns false if the time is up first. It throws if the thread is interrupted. */
    public boolean awaitInterruptibly(Condition condition, long nanos) {
        if (condition.isMet()
                || (nanos > LEAST_TIME_TO_SPIN_NANOS && trySpinning(condition))
                || idleUntil(condition, nanos, true)) {
            return true;
        }
        if (Thread.currentThread().isInterrupted()) {
            throw new WeftException(ErrorClass.INTERRUPTED, "the thread was interrupted while it waited");
        }
        return false;
    }

    /** Does the work that is ready and tells whether a condition holds, for a program that polls. */
    public boolean test(Condition condition) {
        boolean met = condition.isMet();
        for (int rounds = 0; !met && rounds < ROUNDS_PER_DRAIN && round() > 0; rounds++) {
            met = condition.isMet();
        }
        if (met) {
            failedTests = 0;
            return true;
        }
        // A program that polls in a loop is waiting too, and must not starve the rank that it waits for.
        checkIn(System.nanoTime());
        if (++failedTests > TESTS_BEFORE_YIELD || backoff.spins() == 0) {
            failedTests = 0;
            yieldCore();
        }
        return condition.isMet();
    }

    /** Does the work that is ready, up to a bound, and tells whether there was any. */
    public boolean poll() {
        int rounds = 0;
        while (rounds < ROUNDS_PER_DRAIN && round() > 0) {
            rounds++;
        }
        checkIn(System.nanoTime());
        return rounds > 0;
    }

    /** Is {@link #poll} for the middle of a call: it keeps the lock, and runs nothing of the layers above. */
    public void drain() {
        for (int rounds = 0; rounds < ROUNDS_PER_DRAIN && !advancingTasks && !closed; rounds++) {
            if (work.poll() + advanceTasks() == 0) {
                return;
            }
            noteWork();
        }
    }

    /**
     * Asks a condition after each round until it is met. It does its work when it is asked, and an exception of it ends the wait. Only
     * threads of the program ask it, until {@link #advanceTasksInBackground}.
     */
    public void addTask(Condition task) {
        if (!task.isMet()) {
            tasks.add(task);
        }
    }

    /** Has the threads whose conditions cannot wake them look again. */
    public void wakePolling() {
        waiters.wakePolling();
        if (onBackgroundEnd != null && doorbellTaken && !tasks.isEmpty()) {
            doorbell.ring();
        }
    }

    public void wakeAll() {
        waiters.wakeAll();
    }

    /** Has the thread that polls do something soon, after which every waiter looks again. It needs no lock. */
    public void post(Runnable errand) {
        errands.add(errand);
        auditDue = true;
        doorbell.ring();
    }

    /** Does now what has been posted. */
    public void runErrands() {
        for (Runnable errand = errands.poll(); errand != null; errand = errands.poll()) {
            errand.run();
            waiters.wakeAll();
        }
    }

    /** Makes every wait throw, now and from now on. It needs no lock. */
    public synchronized void abort(Completion.Failure cause) {
        if (abortion == null) {
            abortion = cause;
        }
        lock.forbidShortPath();
        post(() -> {});
    }

    public boolean isAborted() {
        return abortion != null;
    }

    /** It needs no lock. */
    public boolean isClosed() {
        return closed;
    }

    /** Stops all polling. It returns once no thread is asleep on the doorbell, whose memory may then be freed. */
    public void close() {
        closed = true;
        lock.forbidShortPath();
        waiters.wakeAll();
        if (background != null) {
            background.summon();
        }
        while (doorbellTaken) {
            doorbell.ring();
            yieldCore();
        }
    }

    /** Arms the doorbell for a thread that will sleep on it without polling, unless a thread that polls looks after it. */
    boolean tryLendingDoorbell(Thread sleeper) {
        if (doorbellTaken || background != null) {
            return false;
        }
        doorbellTaken = true;
        doorbell.lendTo(sleeper);
        work.arm();
        return true;
    }

    void takeDoorbellBack() {
        doorbell.disarm();
        doorbellTaken = false;
    }

    /** Returns how long the program may go without polling, after it has found no work for some time. */
    long longestSleepNanos(long idleNanos) {
        long nap = Math.clamp(idleNanos, IdleStrategy.FIRST_NAP_NANOS, AUDIT_PERIOD_NANOS);
        return background != null ? FOREVER : hasBacklog() ? Math.min(nap, IdleStrategy.POLLING_NAP_NANOS) : nap;
    }

    private int round() {
        if (background != null && !background.isCurrent()) {
            background.relieve();
        }
        int done = closed ? 0 : work.poll();
        if (!tasks.isEmpty() || upperLayer != null || callbacks.isDue()) {
            done += pollAbove();
        }
        if (done > 0) {
            noteWork();
        }
        return done;
    }

    private int pollAbove() {
        int done = closed ? 0 : advanceTasks() + (upperLayer == null ? 0 : upperLayer.poll());
        if (callbacks.isDue()) {
            // If the engine closes during a callback, no later round would run those that the close queues.
            do {
                done += callbacks.dispatch();
            } while (closed && callbacks.isDue());
        }
        return done;
    }

    private void noteWork() {
        busyRounds++;
        waiters.wakePolling();
    }

    private int advanceTasks() {
        if (tasks.isEmpty() || (background != null && onBackgroundEnd == null && background.isCurrent())) {
            return 0;
        }
        int before = tasks.size();
        advancingTasks = true;
        try {
            tasks.removeIf(Condition::isMet);
        } finally {
            advancingTasks = false;
        }
        return before - tasks.size();
    }

    private boolean hasBacklog() {
        return work.hasBacklog() || (upperLayer != null && upperLayer.hasBacklog());
    }

    /** A virtual thread cannot sleep on a futex, so it leaves the lead to the background thread if there is one. */
    private boolean mayLead() {
        return !led
                && (background == null
                        || !tasks.isEmpty()
                        || !Thread.currentThread().isVirtual());
    }

    private boolean trySpinning(Condition condition) {
        if (callbacks.isInside() || !mayLead()) {
            return false;
        }
        led = true;
        try {
            return spin(condition);
        } finally {
            resign();
        }
    }

    private boolean spin(Condition condition) {
        int spins = backoff.spins();
        long idleSince = 0;
        for (int rounds = 0, idle = 0; idle <= spins && rounds < MOST_ROUNDS_PER_SPIN; rounds++) {
            idle = round() > 0 ? 0 : idle + 1;
            if (lock.isWanted()) {
                lock.giveWay();
            }
            if (condition.isMet()) {
                return true;
            }
            if (idle > 0 && idle % ROUNDS_PER_CLOCK == 0) {
                long now = System.nanoTime();
                idleSince = idle == ROUNDS_PER_CLOCK ? now : idleSince;
                if (now - idleSince > LONGEST_SPIN_NANOS) {
                    return false;
                }
            }
        }
        return false;
    }

    private void resign() {
        led = false;
        if (background != null || !waiters.isEmpty()) {
            findLeader();
        }
    }

    private void findLeader() {
        if (background != null) {
            background.onLeaderGone();
        }
        if (waiters.isEmpty()) {
            return;
        }
        if (background != null && tasks.isEmpty()) {
            background.summon();
        } else {
            waiters.list().getLast().wake();
        }
    }

    private boolean idleUntil(Condition condition, long nanos, boolean interruptible) {
        if (callbacks.isInside()) {
            throw new WeftException(
                    ErrorClass.STATE, "a callback must not wait, since it holds up all others; use whenDone or future");
        }
        Waiter self = waiters.add(condition, System.nanoTime());
        noteChangeOfWaiters();
        try {
            return idleUntil(self, nanos, interruptible);
        } finally {
            boolean vacant = self.leading || !led;
            waiters.remove(self);
            if (vacant) {
                resign();
            }
            noteChangeOfWaiters();
        }
    }

    private boolean idleUntil(Waiter self, long nanos, boolean interruptible) {
        long idleSince = self.since();
        for (boolean first = true; ; first = false) {
            if (!self.leading && mayLead()) {
                led = true;
                self.leading = true;
            }
            boolean worked = (first || self.leading || self.pollingIndex >= 0) && round() > 0;
            if (isMet(self) || (worked && self.leading && nanos > LEAST_TIME_TO_SPIN_NANOS && spin(self.condition()))) {
                return true;
            }
            long now = System.nanoTime();
            checkIn(now);
            long left = nanos == FOREVER ? FOREVER : nanos - (now - self.since());
            if (left <= 0 || (interruptible && Thread.currentThread().isInterrupted() && abortion == null)) {
                return isMet(self);
            } else if (closed) {
                return requireMet(self);
            }
            idleSince = worked ? now : idleSince;
            long nap = backoff.napNanos(now - idleSince);
            if (self.leading && (worked || nap == 0)) {
                yieldCore();
            } else if (rest(self, Math.max(nap, IdleStrategy.FIRST_NAP_NANOS), left, interruptible)) {
                idleSince = System.nanoTime();
            }
            if (self.met) {
                return true;
            }
        }
    }

    private static boolean isMet(Waiter self) {
        self.checked = true;
        self.met = self.condition().isMet();
        return self.met;
    }

    private boolean requireMet(Waiter self) {
        if (!isMet(self)) {
            throw new WeftException(ErrorClass.STATE, log.owner() + ": Weft was closed while a call was waiting");
        }
        return true;
    }

    /** Sleeps or parks unless there is something to do, and tells whether it has found work. */
    private boolean rest(Waiter self, long nap, long left, boolean interruptible) {
        Condition condition = self.condition();
        boolean subscribed = condition.subscribe(self);
        waiters.setPolling(self, !subscribed);
        boolean onDoorbell = self.leading && !doorbellTaken;
        long nanos = Math.min(left, subscribed && !self.leading ? FOREVER : Math.min(nap, condition.longestNapNanos()));
        if (self.leading && !onDoorbell) {
            // The background thread is on it, and leaves once it is awake.
            doorbell.ring();
            nanos = Math.min(nanos, IdleStrategy.FIRST_NAP_NANOS);
        } else if (!led && background != null) {
            background.summon();
        }
        condition.setSleeping(true);
        try {
            if (onDoorbell) {
                return sleepOnDoorbell(self, nanos);
            }
            if (!isMet(self)) {
                park(self, nanos, interruptible);
            }
            return false;
        } finally {
            condition.setSleeping(false);
        }
    }

    private void park(Waiter self, long nanos, boolean interruptible) {
        // Asking the condition may have queued sends, which the leader has to see to.
        if (doorbellTaken && hasBacklog()) {
            doorbell.ring();
        }
        boolean interrupted = !interruptible && Thread.interrupted();
        self.asleep = true;
        int holds = lock.release();
        LockSupport.parkNanos(this, nanos);
        lock.reacquire(holds);
        self.asleep = false;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** The waiter is null for the background thread. */
    private boolean sleepOnDoorbell(@Nullable Waiter self, long nanos) {
        doorbellTaken = true;
        doorbell.arm();
        try {
            work.arm();
            // A callback would let go of the lock, and may close the engine.
            int done = work.poll();
            if (done > 0) {
                noteWork();
            }
            if (done > 0 || auditDue || callbacks.isDue() || advanceTasks() > 0 || (self != null && isMet(self))) {
                return done > 0;
            }
            long longest = hasBacklog() ? Math.min(nanos, IdleStrategy.POLLING_NAP_NANOS) : nanos;
            setAsleep(self, true);
            int holds = lock.release();
            doorbell.sleep(longest);
            lock.reacquire(holds);
            setAsleep(self, false);
            return false;
        } finally {
            takeDoorbellBack();
        }
    }

    private static void setAsleep(@Nullable Waiter self, boolean asleep) {
        if (self != null) {
            self.asleep = asleep;
        }
    }

    private void yieldCore() {
        int holds = lock.release();
        Thread.yield();
        lock.reacquire(holds);
    }

    /** Audits if that is due, and throws if the engine is aborted. */
    private void checkIn(long now) {
        auditIfDue(now);
        Completion.Failure cause = abortion;
        if (cause != null) {
            throw new WeftException(cause.errorClass(), log.owner() + ": " + cause.message());
        }
    }

    private void auditIfDue(long now) {
        if (closed || (!auditDue && now - lastAudit < AUDIT_PERIOD_NANOS)) {
            return;
        }
        auditDue = false;
        lastAudit = now;
        runErrands();
        if (abortion != null) {
            return;
        }
        // The review comes first, because it needs to see that the polling waiters have checked since they were woken.
        if (stallListener != null
                && !waiters.isEmpty()
                && now - waiters.list().getFirst().since() > StallListener.STALL_NANOS) {
            reviewed = true;
            stallListener.review(waiters.list(), now);
        }
        work.audit();
        if (upperLayer != null) {
            upperLayer.audit();
        }
        waiters.wakePolling();
    }

    private void noteChangeOfWaiters() {
        if (reviewed && stallListener != null) {
            reviewed = false;
            stallListener.onChange();
        }
    }

    private void serve() {
        lock.lock();
        try {
            serve(requireNonNull(background));
        } catch (WeftException e) {
            abort(new Completion.Failure(e.errorClass(), String.valueOf(e.getMessage())));
        } finally {
            if (onBackgroundEnd != null) {
                onBackgroundEnd.accept(requireNonNullElse(
                        whyStopped(), new Completion.Failure(ErrorClass.STATE, "the progress thread has failed")));
            }
            waiters.wakeAll();
            lock.unlock();
        }
    }

    private void serve(BackgroundThread self) {
        Condition unwanted = () -> closed || led || self.isRelieved();
        long idleSince = System.nanoTime();
        while (!closed && abortion == null) {
            if (unwanted.isMet()) {
                self.standBy(lock, led);
                continue;
            }
            boolean worked = round() > 0;
            boolean _ = worked && spin(unwanted);
            long now = System.nanoTime();
            auditIfDue(now);
            idleSince = worked ? now : idleSince;
            long nap = backoff.napNanos(now - idleSince);
            if (nap == 0 || unwanted.isMet() || doorbellTaken) {
                yieldCore();
            } else if (sleepOnDoorbell(null, nap)) {
                idleSince = System.nanoTime();
            }
        }
    }
}
