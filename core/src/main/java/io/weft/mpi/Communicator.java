package io.weft.mpi;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A group of ranks that exchange messages, which never mix with those of another communicator. An intercommunicator has
 * two groups, and each sends to the other.
 *
 * <p>Calls take their data as a {@link io.weft.memory.Buf}, which says the element type and the count. The commonest also take an
 * array, an NIO buffer or a segment as it is. A call that returns no {@link Request} has finished with its buffers when
 * it returns. {@link CollectiveOperations} has the rules of the collectives.
 */
public final class Communicator extends RecoveryCalls implements AutoCloseable {

    private volatile Map<String, String> info = Map.of();

    Communicator(RankState caller, Teams teams) {
        super(caller, teams);
        caller.lock();
        try {
            caller.communicators.open(teams);
        } finally {
            caller.unlock();
        }
    }

    /** Returns the name that it was given on this rank, or the empty string. */
    public String name() {
        return teams.whole().name();
    }

    /** Names the communicator on this rank. */
    public void setName(String newName) {
        teams.whole().setName(requireNonNull(newName));
    }

    /** Returns the hints that it was given. Weft keeps them, and needs none. */
    public Map<String, String> info() {
        return info;
    }

    /** Adds hints, which replace those of the same keys. */
    public void setInfo(Map<String, String> hints) {
        Map<String, String> merged = new LinkedHashMap<>(info);
        merged.putAll(hints);
        info = Collections.unmodifiableMap(merged);
    }

    /** Ends the whole job, and never returns. The launcher exits with the given status; a job of threads throws instead. */
    @SuppressWarnings("DoNotCallSuggester")
    public void abort(int status) {
        throw caller.rank.job().abort(status);
    }

    /** Closes it once all its ranks have called this, and have delivered their buffered and freed sends on it. */
    public void disconnect() {
        caller.drive(caller.engine.flushed(team.context()), true);
        barrier();
        close();
    }

    /**
     * Frees the communicator on this rank, without waiting for the others. Requests under way still end. Its other
     * messages are dropped, now or when they come, and the synchronous send of such a message fails.
     */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        attributes.clear();
        closed = true;
        caller.lock();
        try {
            collectives.close();
            caller.communicators.close(teams);
            retireContexts();
        } finally {
            caller.unlock();
        }
        if (union != null) {
            union.close();
        }
    }

    /** A collective under way goes on posting receives, unless it has failed. */
    private void retireContexts() {
        if (!caller.isClosed()) {
            caller.engine.retire(team.context());
            if (teams.whole().fault() != null) {
                caller.engine.retire(team.collectiveContext());
            }
        }
    }

    @Override
    public String toString() {
        return "rank " + rank() + " of " + size() + (name().isEmpty() ? "" : " in " + name());
    }
}
