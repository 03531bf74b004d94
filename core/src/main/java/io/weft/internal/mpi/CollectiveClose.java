package io.weft.internal.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.Rank;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.progress.Condition;
import io.weft.internal.progress.ProgressEngine;
import io.weft.internal.util.Unwinding;
import io.weft.mpi.AttributeKey;
import io.weft.mpi.Attributes;
import io.weft.mpi.Communicator;
import io.weft.mpi.Request;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;

/**
 * The wait for the other ranks with which a window, a file or OpenSHMEM closes. If an exception is passing through the
 * call, the others may never come, and only that exception can end the job. So such a close returns early, and ends in
 * the background in case the program catches the exception and goes on. A close on an interrupted thread does the same.
 */
public final class CollectiveClose {
    private static final long GRACE_NANOS = 500_000_000;
    private static final AttributeKey<CollectiveClose> OF_RANK =
            new AttributeKey<>(_ -> Optional.empty(), CollectiveClose::finish);

    private final Queue<Deferred> deferred = new ConcurrentLinkedQueue<>();

    private record Deferred(Rank rank, Request meeting, Runnable release) {
        boolean hasEnded() {
            try {
                return meeting.test();
            } catch (WeftException failed) {
                return true;
            }
        }
    }

    private CollectiveClose() {}

    /** Tells whether no interrupt has broken off a collective of the ranks. After one, each closes by itself. */
    public static boolean canMeet(Communicator ranks) {
        return !ranks.unwrap(Team.class).isBrokenOff();
    }

    /**
     * Waits for the collective in which the ranks meet, and returns true. If an exception is on its way out, it returns
     * false instead, and runs {@code release} once the ranks have met or this rank ends.
     */
    public static boolean await(Communicator ranks, Request meeting, Runnable release) {
        Rank rank = ranks.unwrap(Team.class).self();
        try {
            return rank.monitor().whileClosing(() -> awaitOrDefer(ranks, meeting, release));
        } catch (WeftException e) {
            throwUnlessInterrupted(rank, e);
            release.run();
            return false;
        }
    }

    /** When a task is cancelled, so are those of the other ranks, and they may never come to the meeting. */
    private static void throwUnlessInterrupted(Rank rank, WeftException failure) {
        ProgressEngine progress = rank.engine().progress();
        if (!progress.call(progress::isInterrupted)) {
            throw failure;
        }
    }

    private static boolean awaitOrDefer(Communicator ranks, Request meeting, Runnable release) {
        Attributes ofRank = ranks.mpi().self().attributes();
        boolean hurried = ofRank.get(OF_RANK).filter(CollectiveClose::reap).isPresent();
        if (!hurried) {
            awaitBriefly(ranks.unwrap(Team.class).self(), meeting);
        }
        if (awaitUnlessUnwinding(meeting)) {
            return true;
        }
        synchronized (ofRank) {
            if (ofRank.get(OF_RANK).isEmpty()) {
                ofRank.put(OF_RANK, new CollectiveClose());
            }
            ofRank.get(OF_RANK)
                    .orElseThrow()
                    .deferred
                    .add(new Deferred(ranks.unwrap(Team.class).self(), meeting, release));
        }
        return false;
    }

    /** Is a blocking barrier as the last call on a communicator. It is given up if it is slow and an exception is on its way out. */
    public static void barrierUnlessUnwinding(Communicator ranks) {
        Rank rank = ranks.unwrap(Team.class).self();
        UnwindingCheck check = new UnwindingCheck();
        rank.engine().progress().run(() -> rank.engine().progress().addTask(check));
        try {
            var _ = rank.monitor().whileClosing(() -> {
                ranks.barrier();
                return ranks;
            });
        } catch (CancellationException unwinding) {
            var _ = ranks.unwrap(Team.class).breakDown(ErrorClass.ABORTED, "an exception is on its way out");
        } finally {
            check.over = true;
        }
    }

    /** The engine asks it on the thread that waits, whose stack it can therefore read. */
    private static final class UnwindingCheck implements Condition {
        private final Thread thread = Thread.currentThread();
        private final long start = System.nanoTime();
        volatile boolean over;

        @Override
        public boolean isMet() {
            if (!over && thread.equals(Thread.currentThread()) && System.nanoTime() - start > GRACE_NANOS) {
                over = true;
                if (Unwinding.isUnderWay()) {
                    throw new CancellationException();
                }
            }
            return over;
        }
    }

    private static void awaitBriefly(Rank rank, Request meeting) {
        ProgressEngine progress = rank.engine().progress();
        long start = System.nanoTime();
        BooleanSupplier late = () -> System.nanoTime() - start > GRACE_NANOS;
        while (!late.getAsBoolean()) {
            long seen = progress.call(progress::busyRounds);
            if (meeting.test()) {
                return;
            }
            rank.await(() -> progress.busyRounds() != seen || late.getAsBoolean());
        }
    }

    private static boolean awaitUnlessUnwinding(Request meeting) {
        if (!meeting.test() && Unwinding.isUnderWay()) {
            return false;
        }
        try {
            meeting.await();
            return true;
        } catch (WeftException e) {
            if (e.errorClass() != ErrorClass.INTERRUPTED) {
                throw e;
            }
            return false;
        }
    }

    /** Ends the closes whose ranks have met, and tells whether others remain. */
    private boolean reap() {
        for (Deferred close : List.copyOf(deferred)) {
            if (close.hasEnded() && deferred.remove(close)) {
                close.release.run();
            }
        }
        return !deferred.isEmpty();
    }

    private void finish() {
        for (Deferred close = deferred.poll(); close != null; close = deferred.poll()) {
            try {
                if (!awaitUnlessUnwinding(close.meeting)) {
                    close.meeting.free();
                }
            } catch (WeftException e) {
                // A rank whose collective was interrupted has closed by itself, and never comes. Once it has gone,
                // nothing is left to wait for.
                if (e.errorClass() != ErrorClass.PEER_FAILED) {
                    throwUnlessInterrupted(close.rank, e);
                }
            } finally {
                close.release.run();
            }
        }
    }
}
