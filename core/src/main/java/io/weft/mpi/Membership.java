package io.weft.mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.collective.schedule.TeamHolder;
import io.weft.internal.monitor.client.FailureState;
import io.weft.internal.progress.Condition;
import io.weft.internal.progress.Wait;
import io.weft.internal.progress.Waiter;
import io.weft.internal.tag.Receive;
import io.weft.internal.tag.Transfer;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The first of the layers of {@link Communicator}, each of which adds one family of calls: the ranks, and the checks
 * that all calls share.
 */
abstract sealed class Membership extends TeamHolder permits PointToPointCalls {
    final RankState caller;
    final Teams teams;
    final Team team;

    /** The ranks that a source or a destination counts in. */
    final Team peers;

    @Nullable
    Topology topology;

    volatile ErrorHandler errorHandler = ErrorHandler.NONE;
    boolean closed;

    /** How many of the deaths among its ranks the program has accepted. */
    int acknowledged;

    Membership(RankState caller, Teams teams) {
        super(teams.whole());
        this.caller = caller;
        this.teams = teams;
        this.team = teams.local();
        this.peers = teams.remote();
    }

    /** Returns this rank's number in the communicator, from 0. */
    public int rank() {
        return team.rank();
    }

    /** Returns the number of ranks in the communicator or, if it has two groups, in this rank's. */
    public int size() {
        return team.size();
    }

    /** Tells whether it is an intercommunicator: two groups, each of which sends to the other. */
    public boolean isInter() {
        return teams.isInter();
    }

    /** Returns the number of ranks that can be sent to, which is {@link #size} unless there are two groups. */
    public int remoteSize() {
        return peers.size();
    }

    /** Returns the ranks that {@link #size} counts. */
    public Group group() {
        return new Group(team.members(), caller.rank.job().rank());
    }

    /** Returns the ranks that {@link #remoteSize} counts. */
    public Group remoteGroup() {
        return new Group(peers.members(), caller.rank.job().rank());
    }

    /** Returns the membership of the job that this communicator stems from. */
    public Mpi mpi() {
        return caller.mpi;
    }

    /** Returns who is told of an error before it is thrown. */
    public ErrorHandler errorHandler() {
        return errorHandler;
    }

    /** Sets who is told of an error before it is thrown. Communicators made from this one start with the same. */
    public void setErrorHandler(ErrorHandler handler) {
        errorHandler = requireNonNull(handler);
    }

    final WeftException error(ErrorClass errorClass, String message) {
        return caller.rank.error(errorClass, message);
    }

    /** Ends the call that has failed, so that the handler may make calls of its own. */
    final WeftException failed(WeftException error) {
        caller.leave();
        return handled(error);
    }

    /** Makes an error outside a call. */
    final WeftException refusal(ErrorClass errorClass, String message) {
        return handled(error(errorClass, message));
    }

    final WeftException handled(WeftException error) {
        errorHandler.handle((Communicator) this, error);
        return error;
    }

    /** Makes a call that is not on a fast path. */
    final <T> T call(Supplier<T> body) {
        caller.enter();
        try {
            return body.get();
        } catch (WeftException e) {
            throw failed(e);
        } finally {
            caller.leave();
        }
    }

    /** Runs checks outside a call. */
    final void check(Runnable checks) {
        try {
            checks.run();
        } catch (WeftException e) {
            throw handled(e);
        }
    }

    final void requireOpen(Object call) {
        requireUnclosed(call);
        requireUnrevoked(call);
    }

    final void requireUnrevoked(Object call) {
        if (caller.failures.version() != 0) {
            heedLosses(call);
        }
    }

    private void heedLosses(Object call) {
        caller.lock();
        try {
            caller.progress.runErrands();
        } finally {
            caller.unlock();
        }
        if (caller.failures.isRevoked(team.context())) {
            throw error(call, FailureState.revocation());
        }
    }

    final WeftException error(Object call, Transfer.Failure failure) {
        return error(failure.errorClass(), call + ": " + failure.message());
    }

    /** Returns a death that the program has not accepted, and that may have taken the sender of a receive from any rank. */
    final Transfer.@Nullable Failure freshDeath() {
        List<Integer> dead = teams.whole().dead();
        return dead.size() > acknowledged ? FailureState.deathOf(dead.get(acknowledged)) : null;
    }

    /** Returns when a wait for a transfer is over, which for a receive from any rank may be before its end. */
    final Condition endOf(Transfer transfer) {
        return caller.tolerant && transfer instanceof Receive receive && receive.lacksSender()
                ? new ReceiveOrDeath(this, receive)
                : transfer;
    }

    /** News of a death wakes every waiter. */
    private record ReceiveOrDeath(Membership owner, Receive receive) implements Condition {
        @Override
        public boolean isMet() {
            return receive.isMet() || (receive.lacksSender() && owner.freshDeath() != null);
        }

        @Override
        public boolean subscribe(Waiter waiter) {
            return receive.subscribe(waiter);
        }

        @Override
        public boolean explain(List<Wait> waits) {
            return receive.explain(waits);
        }
    }

    final void requireUnclosed(Object call) {
        if (closed) {
            throw error(ErrorClass.COMMUNICATOR, call + " on a communicator that is closed");
        }
    }

    final void requireOneGroup(Object call) {
        requireOpen(call);
        if (isInter()) {
            throw error(ErrorClass.COMMUNICATOR, call + " is not defined on an intercommunicator");
        }
    }

    final boolean isMember(int rank) {
        return rank >= 0 && rank < peers.size();
    }

    final WeftException noSuchRank(ErrorClass errorClass, String use, int rank) {
        return error(
                errorClass,
                use + " " + rank + ", but the " + (isInter() ? "other group" : "communicator") + " has ranks 0 to "
                        + (peers.size() - 1));
    }

    final void requireUsable(Object call, Argument buffer, boolean writing) {
        if (buffer.plain) {
            return;
        }
        String obstacle = buffer.missing ? "it is null" : buffer.span.obstacle(writing);

        if (obstacle != null) {
            String role = writing ? " cannot write to its buffer: " : " cannot read its buffer: ";
            throw error(ErrorClass.BUFFER, call + role + obstacle);
        }
    }
}
