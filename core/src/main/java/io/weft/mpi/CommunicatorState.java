package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.monitor.client.FailureState;
import io.weft.internal.progress.Completion;
import io.weft.internal.progress.Condition;
import io.weft.internal.progress.Wait;
import io.weft.internal.progress.Waiter;
import io.weft.internal.tag.Receive;
import io.weft.internal.tag.Transfer;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the families of calls of one {@link Communicator} share: its ranks, and the checks that all calls make. */
final class CommunicatorState {
    final Communicator comm;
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

    /** How many agreements it has begun. */
    int agreements;

    Attributes attributes = new Attributes();

    /** Both groups as one, if there are two. */
    final @Nullable Communicator union;

    /** Whether a rank may end without ending this job. */
    private final boolean outlivesRanks;

    CommunicatorState(Communicator comm, RankState caller, Teams teams) {
        this.comm = comm;
        this.union = teams.isInter() ? new Communicator(caller, Teams.of(teams.whole())) : null;
        this.outlivesRanks = caller.tolerant || teams.whole().hasJoinedRanks();
        this.caller = caller;
        this.teams = teams;
        this.team = teams.local();
        this.peers = teams.remote();
    }

    WeftException error(ErrorClass errorClass, String message) {
        return caller.rank.error(errorClass, message);
    }

    /** Ends the call that has failed, so that the handler may make calls of its own. */
    WeftException failed(WeftException error) {
        caller.leave();
        return handled(error);
    }

    /** Makes an error outside a call. */
    WeftException refusal(ErrorClass errorClass, String message) {
        return handled(error(errorClass, message));
    }

    WeftException handled(WeftException error) {
        errorHandler.handle(comm, error);
        return error;
    }

    /** Makes a call that is not on a fast path. */
    <T> T call(Supplier<T> body) {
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
    void check(Runnable checks) {
        try {
            checks.run();
        } catch (WeftException e) {
            throw handled(e);
        }
    }

    void requireOpen(Object call) {
        requireUnclosed(call);
        requireUnrevoked(call);
    }

    void requireUnrevoked(Object call) {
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

    WeftException error(Object call, Completion.Failure failure) {
        return error(failure.errorClass(), call + ": " + failure.message());
    }

    /** Returns a death that the program has not accepted, or the end of all senders: what ends a receive from any rank. */
    Completion.@Nullable Failure freshDeath() {
        List<Integer> dead = teams.whole().dead();
        if (dead.size() > acknowledged) {
            return caller.rank.deathOf(dead.get(acknowledged));
        }
        for (int member = 0; member < peers.size(); member++) {
            if (peers.finishOf(member) == null) {
                return null;
            }
        }
        return new Completion.Failure(ErrorClass.PEER_FAILED, "all ranks of the other group have finished");
    }

    /** Returns when a wait for a transfer is over, which for a receive from any rank may be before its end. */
    Condition endOf(Transfer transfer) {
        return outlivesRanks && transfer instanceof Receive receive && receive.lacksSender()
                ? new ReceiveOrDeath(this, receive)
                : transfer;
    }

    /** News of a death wakes every waiter. */
    private record ReceiveOrDeath(CommunicatorState owner, Receive receive) implements Condition {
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

    void requireUnclosed(Object call) {
        if (closed) {
            throw error(ErrorClass.COMMUNICATOR, call + " on a communicator that is closed");
        }
    }

    void requireOneGroup(Object call) {
        requireOpen(call);
        if (comm.isInter()) {
            throw error(ErrorClass.COMMUNICATOR, call + " is not defined on an intercommunicator");
        }
    }

    boolean isMember(int rank) {
        return rank >= 0 && rank < peers.size();
    }

    WeftException noSuchRank(ErrorClass errorClass, String use, int rank) {
        return error(
                errorClass,
                use + " " + rank + ", but the " + (comm.isInter() ? "other group" : "communicator") + " has ranks 0 to "
                        + (peers.size() - 1));
    }

    void requireUsable(Object call, Argument buffer, boolean writing) {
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
