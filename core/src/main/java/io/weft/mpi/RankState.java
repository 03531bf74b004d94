package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.internal.bootstrap.Rank;
import io.weft.internal.collective.CollectiveContext;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.config.Setting;
import io.weft.internal.monitor.client.FailureState;
import io.weft.internal.progress.Condition;
import io.weft.internal.progress.ProgressEngine;
import io.weft.internal.serialization.ObjectCodec;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.trace.Tracer;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What all the communicators of one rank share. Every call passes through {@link #enter} and {@link #leave}. */
final class RankState {
    static final long WORLD_CONTEXT = 0;

    /** A context is the allocating rank and a count. That starts at a place given by the job, so that jobs can meet. */
    private static final int RANK_SHIFT = 42;

    private static final int JOB_SHIFT = 9;

    final Mpi mpi;
    final Rank rank;
    final TagEngine engine;
    final ProgressEngine progress;
    final CollectiveContext collectiveContext;
    final Outcomes outcomes;
    final ObjectCodec objects;
    final CommunicatorRegistry communicators = new CommunicatorRegistry();
    final FailureState failures;
    final boolean tolerant;

    /** Null unless the dear checks are on. */
    final @Nullable BufferChecks bufferChecks;

    final @Nullable Tracer tracer;

    private final Thread firstThread = Thread.currentThread();
    private final CallFrame firstFrame = new CallFrame();
    private final ThreadLocal<CallFrame> frames;
    private final AtomicLong lastContext;
    private @Nullable RequestFutures futures;
    private volatile boolean closed;

    @SuppressWarnings("ThreadLocalUsage") // It belongs to the rank, of which a JVM may hold many.
    RankState(Mpi mpi, Rank rank) {
        this.mpi = mpi;
        this.rank = rank;
        this.engine = rank.engine();
        this.collectiveContext = new CollectiveContext(engine);
        rank.connectToMonitor(communicators);
        this.failures = rank.monitor().failures();
        this.tolerant = rank.isTolerant();
        this.bufferChecks = engine.settings().get(Setting.CHECK) ? new BufferChecks() : null;
        this.tracer = rank.tracer();
        this.outcomes = new Outcomes(rank, bufferChecks);
        this.objects = new ObjectCodec(rank);
        this.progress = engine.progress();
        if (engine.settings().get(Setting.INTERRUPTIBLE)) {
            progress.heedInterrupts();
        }
        if (tracer != null || bufferChecks != null) {
            progress.engineLock().forbidShortPath();
        }
        this.frames = ThreadLocal.withInitial(() -> {
            rank.monitor().census().noteCaller();
            return new CallFrame();
        });
        this.lastContext = new AtomicLong((long) rank.job().rank() << RANK_SHIFT
                | Integer.toUnsignedLong(rank.job().id()) << JOB_SHIFT);
    }

    /** Returns a context that no rank has used or will use. */
    long allocateContext() {
        return lastContext.incrementAndGet() * Team.CONTEXTS;
    }

    @SuppressWarnings("ReferenceEquality")
    CallFrame frame() {
        return Thread.currentThread() == firstThread ? firstFrame : frames.get();
    }

    /** Wraps the input around a {@link Buf}, a primitive array, an NIO buffer or a segment. */
    Argument input(@Nullable Object memory) {
        CallFrame frame = idleFrame();
        return frame.input.wrap(memory, frame.views);
    }

    Argument output(@Nullable Object memory) {
        CallFrame frame = idleFrame();
        return frame.output.wrap(memory, frame.views);
    }

    void enter() {
        CallFrame frame = idleFrame();
        frame.busy = true;
        if (tracer != null) {
            frame.visit = tracer.enter();
        }
        lock();
    }

    /** Ends the call, unless that has been done. */
    void leave() {
        CallFrame frame = frame();
        if (frame.busy) {
            frame.input.span.forget();
            frame.input.refresh = null;
            frame.output.span.forget();
            finish(frame);
        }
    }

    private void finish(CallFrame frame) {
        frame.busy = false;
        unlock();
        if (frame.visit != null) {
            frame.visit.leave();
            frame.visit = null;
        }
    }

    /** Keeps other threads from the engine, for work that may also be done inside a call. */
    void lock() {
        progress.lock();
    }

    void unlock() {
        progress.unlock();
    }

    /** Works as a call of its own until the condition holds or, if it may not block, tells whether it does. An interrupt makes it throw. */
    boolean drive(Condition condition, boolean block) {
        return drive(condition, block ? ProgressEngine.FOREVER : 0);
    }

    /** Is {@link #drive(Condition, boolean)} with a time limit. */
    boolean drive(Condition condition, long nanos) {
        CallFrame frame = idleFrame();
        frame.busy = true;
        if (tracer != null && nanos > 0) {
            frame.visit = tracer.enter();
        }
        lock();
        try {
            return work(condition, nanos);
        } finally {
            finish(frame);
        }
    }

    /** Is {@link #drive} inside a call. */
    boolean work(Condition condition, boolean block) {
        return work(condition, block ? ProgressEngine.FOREVER : 0);
    }

    private boolean work(Condition condition, long nanos) {
        if (nanos == 0) {
            return progress.test(condition);
        }
        boolean met = progress.tryAwait(condition, nanos);
        if (!met && (nanos == ProgressEngine.FOREVER || progress.isInterrupted())) {
            throw rank.error(
                    ErrorClass.INTERRUPTED, "the thread was interrupted while it waited; what it waited for goes on");
        }
        return met;
    }

    /** Needs the lock. A rank without futures never loads their classes. */
    RequestFutures futures() {
        if (futures == null) {
            futures = new RequestFutures(this);
        }
        return futures;
    }

    /** Makes the waiting threads look at their conditions again. Any thread may call it. */
    void wake() {
        progress.run(progress::wakePolling);
    }

    CallFrame idleFrame() {
        CallFrame frame = frame();
        if (frame.busy || closed) {
            throw rank.error(
                    ErrorClass.STATE,
                    closed
                            ? "Weft is closed"
                            : "this thread is inside another call of the rank, as in a reduction or a callback");
        }
        return frame;
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        idleFrame();
        closed = true;
        progress.engineLock().forbidShortPath();
        collectiveContext.close();
    }
}
