package io.weft.job.witness;

import io.weft.base.settings.Setting;
import io.weft.job.arbiter.Phrase;
import io.weft.job.arbiter.Stance;
import io.weft.job.arbiter.Statement;
import io.weft.messaging.protocol.Condition;
import io.weft.messaging.protocol.Engine;
import io.weft.messaging.protocol.Vigil;
import io.weft.messaging.protocol.Wait;
import io.weft.transport.local.Switchboard;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The threads of a rank that have been waiting for long. They themselves tell the arbiter, between their naps. */
final class Stalls implements Vigil {
    private static final long REVIEW_NANOS = 400_000_000;
    private static final long ANSWER_NANOS = 50_000_000;

    private final Engine engine;
    private final Clerk clerk;
    private final Switchboard.Idlers idlers;
    private final Consumer<Statement> arbiter;
    private final List<Waiting> threads = new CopyOnWriteArrayList<>();

    /** Each tells whether accesses to other ranks' memory have all landed. */
    final List<BooleanSupplier> accessors = new CopyOnWriteArrayList<>();

    /** Whether another job can reach this rank, so that no wait is sure to be endless. */
    volatile boolean exposed;

    volatile int inquiry;
    private volatile int answered;
    private long changes;
    private @Nullable State state;
    private long steadySince;
    private Statement.@Nullable Stalled told;

    /** All that must stay the same for the rank to count as stalled. */
    private record State(long changes, long frames, long census) {}

    Stalls(Engine engine, Clerk clerk, Switchboard.Idlers idlers, Consumer<Statement> arbiter) {
        this.engine = engine;
        this.clerk = clerk;
        this.idlers = idlers;
        this.arbiter = arbiter;
    }

    @Override
    public Stall begin(Condition condition) {
        return new Waiting(condition);
    }

    /** Returns where a thread is, and all that wait. Any thread may call it. */
    List<Stance> stances(Thread main) {
        List<Stance> stances = new ArrayList<>();
        boolean found = false;
        for (Waiting each : threads) {
            stances.add(each.stance);
            found |= each.thread.equals(main);
        }
        if (!found && main.isAlive()) {
            stances.addFirst(stance(List.of(main.getStackTrace()), List.of(), List.of()));
        }
        return stances;
    }

    private static Stance stance(List<StackTraceElement> stack, List<Phrase> needs, List<Phrase> nearMisses) {
        CallSite site = CallSite.of(stack);
        boolean closing =
                stack.stream().map(StackTraceElement::getMethodName).anyMatch(Set.of("close", "Finalize")::contains);
        return new Stance(site.call(), site.frames(), closing, needs, nearMisses);
    }

    private void review(long now) {
        State found = look();
        if (found == null || !found.equals(state)) {
            resume();
            state = found;
            steadySince = now;
            return;
        }
        Statement.Stalled stalled =
                new Statement.Stalled(now - steadySince > engine.settings().get(Setting.HOST_TIMEOUT));
        int wave = inquiry;
        if (!stalled.equals(told)) {
            told = stalled;
            arbiter.accept(stalled);
        } else if (wave != answered && threads.stream().allMatch(each -> each.checkedAfter == wave)) {
            answered = wave;
            threads.forEach(Waiting::describe);
            arbiter.accept(new Statement.Testimony(
                    wave,
                    threads.stream()
                            .flatMap(each -> each.waits.stream())
                            .anyMatch(wait -> wait.kind() == Wait.Kind.MEMORY),
                    found.census == Census.RESTLESS,
                    threads.stream().map(each -> each.stance).toList(),
                    clerk.ledger()));
        }
    }

    /** Returns null if the rank may yet go on by itself. Without threads=multiple, no other thread may call meanwhile. */
    private @Nullable State look() {
        if (exposed || !threads.stream().allMatch(each -> each.needsPeers)) {
            return null;
        }
        boolean shared = engine.turns() != null;
        long census = shared || !accessors.isEmpty() ? Census.take(idlers) : 0;
        if (shared && census == Census.RESTLESS) {
            return null;
        }
        long frames = engine.peers().stream()
                .mapToLong(peer -> peer.framesOwed() + peer.tally().framesIn())
                .sum();
        return new State(
                changes, frames, accessors.stream().allMatch(BooleanSupplier::getAsBoolean) ? census : Census.RESTLESS);
    }

    private void resume() {
        if (told != null) {
            told = null;
            arbiter.accept(new Statement.Resumed());
        }
    }

    private final class Waiting implements Stall {
        final Thread thread = Thread.currentThread();
        final List<StackTraceElement> stack = List.of(thread.getStackTrace());
        final Condition condition;
        final List<Wait> waits = new ArrayList<>();
        volatile Stance stance = stance(stack, List.of(), List.of());
        boolean needsPeers;

        /** The last inquiry that it has seen, and the last since which it has asked its condition. */
        int seen;

        int checkedAfter;
        long reviewed = System.nanoTime() - REVIEW_NANOS;

        Waiting(Condition condition) {
            this.condition = condition;
            engine.inTurn(() -> {
                describe();
                threads.add(this);
                changes++;
            });
        }

        void describe() {
            waits.clear();
            needsPeers = condition.explain(waits);
            stance = stance(stack, clerk.needs(waits), clerk.nearMisses(waits));
            if (needsPeers) {
                idlers.threads().add(thread);
            }
        }

        @Override
        public void persist(long now) {
            if (now - reviewed > (inquiry == answered ? REVIEW_NANOS : ANSWER_NANOS)) {
                reviewed = now;
                engine.inTurn(() -> {
                    checkedAfter = seen;
                    seen = inquiry;
                    review(now);
                });
            }
        }

        @Override
        public void end() {
            engine.inTurn(() -> {
                idlers.threads().remove(thread);
                threads.remove(this);
                changes++;
                resume();
            });
        }
    }
}
