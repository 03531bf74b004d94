package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.collective.Workshop;
import io.weft.collective.schedule.Partition;
import io.weft.job.Rank;
import io.weft.messaging.protocol.Condition;
import io.weft.messaging.protocol.Engine;
import org.jspecify.annotations.Nullable;

/** What all the communicators of one rank share. Every call passes through {@link #enter} and {@link #leave}. */
final class Caller {
    static final long WORLD_CONTEXT = 0;

    /** A context is the minting rank, a count, and the bit that sets collectives apart. */
    private static final int MINTER_SHIFT = 40;

    final Rank rank;
    final Engine engine;
    final Workshop workshop;
    final Argument input = new Argument();
    final Argument output = new Argument();
    final Partition sentBlocks = new Partition();
    final Partition receivedBlocks = new Partition();
    final Outcomes outcomes;
    final ObjectCodec objects;
    final int[] oneInt = new int[1];
    final long[] oneLong = new long[1];
    final double[] oneDouble = new double[1];
    private final BufferViews views = new BufferViews();
    private long minted;

    // Plain, since an atomic instruction would cost every call. It catches misuse most of the time, and is no lock.
    private boolean busy;
    private boolean closed;

    Caller(Rank rank) {
        this.rank = rank;
        this.engine = rank.engine();
        this.workshop = new Workshop(engine);
        this.outcomes = new Outcomes(rank);
        this.objects = new ObjectCodec(rank);
    }

    /** Returns a context that no rank has used or will use. */
    long mintContext() {
        return (long) rank.job().rank() << MINTER_SHIFT | ++minted << 1;
    }

    /** Aims the input at a {@link Buf}, a primitive array, an NIO buffer or a segment. */
    Argument input(@Nullable Object memory) {
        requireIdle();
        return input.aim(memory, views);
    }

    Argument output(@Nullable Object memory) {
        requireIdle();
        return output.aim(memory, views);
    }

    void enter() {
        requireIdle();
        busy = true;
    }

    /** Works as a call of its own until the condition holds or, if it may not block, tells whether it does. */
    boolean drive(Condition condition, boolean block) {
        enter();
        try {
            if (!block) {
                return engine.test(condition);
            }
            engine.await(condition);
            return true;
        } finally {
            busy = false;
        }
    }

    void leave() {
        input.span.forget();
        output.span.forget();
        busy = false;
    }

    private void requireIdle() {
        if (busy || closed) {
            throw rank.error(
                    ErrorClass.STATE,
                    closed ? "Weft is closed" : "another call of this rank is under way; make one call at a time");
        }
    }

    /** Returns false if it was closed already. */
    boolean close() {
        if (closed) {
            return false;
        }
        requireIdle();
        closed = true;
        workshop.close();
        return true;
    }
}
