package io.weft.job.witness;

import java.util.function.Supplier;

import io.weft.ErrorClass;
import io.weft.job.arbiter.Notice;
import io.weft.job.arbiter.Statement;
import io.weft.messaging.protocol.Engine;
import io.weft.messaging.protocol.Transfer;
import io.weft.transport.local.Switchboard;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Speaks for one rank, and takes the arbiter's notices. */
public final class Witness {
    private final Engine engine;
    private final Consumer<Statement> arbiter;
    private final Thread main = Thread.currentThread();
    private final Clerk clerk;
    private final Stalls stalls;
    private final Losses losses;
    public Witness(Engine engine, Glossary glossary, ThreadCensus census, Consumer<Statement> arbiter) {
        this.engine = engine;
        this.arbiter = arbiter;
        
        this.clerk = new Clerk(engine, glossary);
        this.stalls = new Stalls(engine, clerk, census, arbiter);
        engine.progress().setStallListener(stalls);
        this.losses = new Losses(engine, arbiter);
    }

    /** Takes a step of closing something. The arbiter gives an exception that passes through it time to come out. */
    public <T> T whileClosing(Supplier<T> step) {
        stalls.closing.incrementAndGet();
        try {
            return step.get();
        } finally {
            stalls.closing.decrementAndGet();
        }
    }

    public Losses losses() {
        return losses;
    }

    /** Learns that another job may end any wait of this rank. */
    public void expose() {
        stalls.exposed = true;
    }

    /** Learns how to tell whether the accesses that this rank has started have all landed. */
    public void watchAccesses(BooleanSupplier settled) {
        stalls.accessesSettled = settled;
    }

    /** Takes a notice on any thread without waiting, and returns the answer if there is one at once. */
    public Optional<Statement> hear(Notice notice) {
        switch (notice) {
            case Notice.Survey(int number) -> {
                return Optional.of(new Statement.Whereabouts(number, stalls.stances(main)));
            }
            case Notice.Inquiry(int wave) -> engine.progress().post(() -> stalls.onInquiry(wave));
            case Notice.Release(String reason) -> engine.progress().abort(new Transfer.Failure(ErrorClass.DEADLOCK, reason));
            case Notice.Gone gone -> losses.learn(gone);
            case Notice.Running running -> losses.learn(running);
            case Notice.Revoked(long context) -> losses.learnOfRevocation(context);
            case Notice.Decision decision -> losses.learn(decision);
        }
        return Optional.empty();
    }

    /** Learns that the arbiter is out of reach, so that no wait may go on. */
    public void abandon(String reason) {
        engine.progress().abort(new Transfer.Failure(ErrorClass.ABORTED, reason));
    }

    /** Is called when the engine has sent its last. */
    public void sayFarewell() {
        arbiter.accept(new Statement.Farewell(clerk.ledger()));
    }
}
