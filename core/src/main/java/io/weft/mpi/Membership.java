package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.collective.schedule.Team;

/**
 * The first of the layers of {@link Communicator}, each of which adds one family of calls: the ranks, and the checks
 * that all calls share.
 */
abstract sealed class Membership permits PointToPointCalls {
    final Caller caller;
    final Team team;
    boolean closed;

    Membership(Caller caller, Team team) {
        this.caller = caller;
        this.team = team;
    }

    /** Returns this rank's number in the communicator, from 0. */
    public int rank() {
        return team.rank();
    }

    /** Returns the number of ranks in the communicator. */
    public int size() {
        return team.size();
    }

    final WeftException error(ErrorClass errorClass, String message) {
        return caller.rank.error(errorClass, message);
    }

    final void requireOpen(Object call) {
        if (closed) {
            throw error(ErrorClass.COMMUNICATOR, call + " on a communicator that is closed");
        }
    }

    final boolean isMember(int rank) {
        return rank >= 0 && rank < team.size();
    }

    final WeftException noSuchRank(ErrorClass errorClass, String use, int rank) {
        return error(errorClass, use + " " + rank + ", but the communicator has ranks 0 to " + (team.size() - 1));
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
