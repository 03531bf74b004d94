package io.weft.mpi;

import io.weft.messaging.progress.ProgressEngine;

import io.weft.ErrorClass;
import io.weft.base.settings.Setting;
import io.weft.collective.CollectiveContext;
import io.weft.collective.schedule.Team;
import io.weft.job.Rank;
import io.weft.job.objects.ObjectCodec;
import io.weft.job.trace.Tracer;
import io.weft.job.witness.Losses;
import io.weft.messaging.progress.Condition;
import io.weft.messaging.protocol.Engine;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What all the communicators of one rank share. Every call passes through {@link #enter} and {@link #leave}. */
final class Caller {
    static final long WORLD_CONTEXT = 0;

    /** A context is the minting rank and a count. That starts at a place given by the job, so that jobs can meet. */
    private static final int MINTER_SHIFT = 42;

    private static final int JOB_SHIFT = 9;

    final Mpi mpi;
    final Rank rank;
    final Engine engine;
    final ProgressEngine progress;
    final CollectiveContext collectiveContext;
    final Outcomes outcomes;
    final ObjectCodec objects;
    final Catalogue catalogue = new Catalogue();
    final Losses losses;
    final boolean tolerant;

    /** Null unless the dear checks are on. */
    final @Nullable Scrutiny scrutiny;

    final @Nullable Tracer tracer;

    private final Thread firstThread = Thread.currentThread();
    private final Frame firstFrame = new Frame();
    private final ThreadLocal<Frame> frames;
    private final AtomicLong minted;
    private volatile boolean closed;

    @SuppressWarnings("ThreadLocalUsage") // It belongs to the rank, of which a JVM may hold many.
    Caller(Mpi mpi, Rank rank) {
        this.mpi = mpi;
        this.rank = rank;
        this.engine = rank.engine();
        this.collectiveContext = new CollectiveContext(engine);
        rank.attend(catalogue);
        this.losses = rank.witness().losses();
        this.tolerant = rank.isTolerant();
        this.scrutiny = engine.settings().get(Setting.CHECK).equals("on") ? new Scrutiny() : null;
        this.tracer = rank.tracer();
        this.outcomes = new Outcomes(rank, scrutiny);
        this.objects = new ObjectCodec(rank);
        this.progress = engine.progress();
        this.frames = ThreadLocal.withInitial(Frame::new);
        this.minted = new AtomicLong((long) rank.job().rank() << MINTER_SHIFT
                | Integer.toUnsignedLong(rank.job().id()) << JOB_SHIFT);
    }

    /** Returns a context that no rank has used or will use. */
    long mintContext() {
        return minted.incrementAndGet() * Team.CONTEXTS;
    }

    @SuppressWarnings("ReferenceEquality")
    Frame frame() {
        return Thread.currentThread() == firstThread ? firstFrame : frames.get();
    }

    /** Aims the input at a {@link Buf}, a primitive array, an NIO buffer or a segment. */
    Argument input(@Nullable Object memory) {
        Frame frame = idleFrame();
        return frame.input.aim(memory, frame.views);
    }

    Argument output(@Nullable Object memory) {
        Frame frame = idleFrame();
        return frame.output.aim(memory, frame.views);
    }

    void enter() {
        Frame frame = idleFrame();
        frame.busy = true;
        if (tracer != null) {
            frame.visit = tracer.enter();
        }
        lock();
    }

    /** Ends the call, unless that has been done. */
    void leave() {
        Frame frame = frame();
        if (frame.busy) {
            frame.input.span.forget();
            frame.input.refresh = null;
            frame.output.span.forget();
            finish(frame);
        }
    }

    private void finish(Frame frame) {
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

    /** Works as a call of its own until the condition holds or, if it may not block, tells whether it does. */
    boolean drive(Condition condition, boolean block) {
        Frame frame = idleFrame();
        frame.busy = true;
        if (tracer != null && block) {
            frame.visit = tracer.enter();
        }
        lock();
        try {
            return work(condition, block);
        } finally {
            finish(frame);
        }
    }

    /** Is {@link #drive} inside a call. */
    boolean work(Condition condition, boolean block) {
        if (!block) {
            return progress.test(condition);
        }
        progress.await(condition);
        return true;
    }

    /** Makes the waiting threads look at their conditions again. Any thread may call it. */
    void wake() {
        progress.run(progress::wakePolling);
    }

    private Frame idleFrame() {
        Frame frame = frame();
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
        collectiveContext.close();
    }
}
