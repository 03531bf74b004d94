package io.weft.internal.progress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.ErrorClass;
import io.weft.internal.util.Doorbell;
import io.weft.internal.util.IdleStrategy;
import io.weft.internal.util.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ProgressEngineTest {
    private final Doorbell doorbell = new Doorbell();
    private final Queue<Runnable> arrivals = new ConcurrentLinkedQueue<>();
    private final ProgressEngine engine = new ProgressEngine(
            new Arrivals(), doorbell, new IdleStrategy(10, 1000, 1), new Log("test", Log.Level.WARN));

    private final class Arrivals implements Pollable {
        @Override
        public int poll() {
            Runnable next = arrivals.poll();
            if (next != null) {
                next.run();
            }
            return next == null ? 0 : 1;
        }

        @Override
        public void audit() {}

        @Override
        public boolean hasBacklog() {
            return false;
        }
    }

    /** Counts how often its waiter looks at it. */
    private static final class Watched implements Condition {
        final Completion completion = new Completion();
        final AtomicInteger looks = new AtomicInteger();
        final CompletableFuture<Boolean> subscribed = new CompletableFuture<>();

        @Override
        public boolean isMet() {
            looks.incrementAndGet();
            return completion.isMet();
        }

        @Override
        public boolean subscribe(Waiter waiter) {
            subscribed.complete(true);
            return completion.subscribe(waiter);
        }
    }

    private CompletableFuture<Void> awaitOnAnotherThread(Watched condition) {
        var end = CompletableFuture.runAsync(
                () -> engine.run(() -> engine.await(condition)),
                Thread.ofPlatform().daemon()::start);
        condition.subscribed.join();
        return end;
    }

    private void arrive(Watched condition) {
        arrivals.add(condition.completion::signal);
        doorbell.ring();
    }

    /** A condition that takes a lock is true only once, and that may be at any of a wait's looks, also the last before a sleep. */
    @Test
    void aWaitEndsAtTheFirstLookThatFindsItsConditionMet() {
        for (int look = 1; look <= 24; look++) {
            AtomicInteger looksLeft = new AtomicInteger(look);
            assertThat(engine.call(
                            () -> engine.awaitInterruptibly(() -> looksLeft.decrementAndGet() == 0, 2_000_000_000)))
                    .as("at look " + look)
                    .isTrue();
        }
    }

    @Test
    void aWaiterIsWokenOnlyForItsOwnRequest() {
        Watched leader = new Watched();
        Watched bystander = new Watched();
        var leaderEnd = awaitOnAnotherThread(leader);
        var bystanderEnd = awaitOnAnotherThread(bystander);
        int looks = engine.call(bystander.looks::get);
        for (int i = 0; i < 200; i++) {
            Watched other = new Watched();
            var end = awaitOnAnotherThread(other);
            arrive(other);
            end.join();
        }
        // A park may end for no reason, but not for each of 200 requests.
        assertThat(bystander.looks.get() - looks).isLessThan(20);

        arrive(leader);
        leaderEnd.join();
        arrive(bystander);
        bystanderEnd.join();
    }

    @Test
    void anAbortEndsEveryWait() {
        List<CompletableFuture<Void>> ends = Stream.generate(Watched::new)
                .limit(3)
                .map(this::awaitOnAnotherThread)
                .toList();
        engine.abort(new Completion.Failure(ErrorClass.ABORTED, "the job is ending"));
        assertThat(ends).allSatisfy(end -> assertThatThrownBy(end::join).hasMessageContaining("the job is ending"));
    }

    @Test
    void theBackgroundThreadWorksWhileNoOtherDoes() {
        engine.run(
                () -> engine.startBackgroundThread(Thread.ofPlatform().daemon().factory()));
        for (int i = 0; i < 20; i++) {
            Watched awaited = new Watched();
            var end = awaitOnAnotherThread(awaited);
            arrive(awaited);
            end.join();
            CompletableFuture<Boolean> served = new CompletableFuture<>();
            arrivals.add(() -> served.complete(true));
            doorbell.ring();
            assertThat(served.join()).isTrue();
        }
        engine.run(engine::close);
    }

    /** Each round begins with a bias, which the other threads revoke while its owner is at work. */
    @Test
    void theLockLosesNoUpdateWhileItsBiasIsRevokedAndGivenAnew() throws InterruptedException {
        int updates = 30_000;
        for (int round = 0; round < 100; round++) {
            EngineLock lock = new EngineLock();
            long[] counter = new long[1];
            Runnable work = () -> {
                for (int i = 0; i < updates; i++) {
                    lock.lock();
                    lock.lock();
                    long seen = counter[0];
                    lock.unlock();
                    counter[0] = seen + 1;
                    lock.unlock();
                }
            };
            List<Thread> others = new ArrayList<>(
                    List.of(Thread.ofPlatform().start(work), Thread.ofVirtual().start(work)));
            work.run();
            for (Thread other : others) {
                other.join();
            }
            assertThat(counter[0]).isEqualTo(3L * updates);
        }
    }
}
