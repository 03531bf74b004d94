package io.weft.mpi;

import io.weft.ErrorClass;
import java.util.List;

/**
 * A library's own way into the job, which needs no communicator of the program: MPI's session. It makes communicators
 * from named sets of ranks.
 */
public final class Session implements AutoCloseable {
    /** The name of the set of all the job's ranks. */
    public static final String WORLD = "mpi://WORLD";

    /** The name of the set of this rank alone. */
    public static final String SELF = "mpi://SELF";

    private final Communicator self;
    private final Group world;
    private volatile boolean closed;

    Session(Communicator self, Group world) {
        this.self = self;
        this.world = world;
    }

    /** Returns the names of the sets that this rank is in. */
    public List<String> processSets() {
        return List.of(WORLD, SELF);
    }

    /** Returns the ranks of a set, whose name may be in any case. */
    public Group group(String processSet) {
        requireOpen();
        if (processSet.equalsIgnoreCase(WORLD)) {
            return world;
        }
        if (!processSet.equalsIgnoreCase(SELF)) {
            throw self.state.error(
                    ErrorClass.ARGUMENT, "there is no set of ranks named " + processSet + ", only " + processSets());
        }
        return self.group();
    }

    /**
     * Makes a communicator. This is a collective call of the ranks of the group.
     *
     * @param label tells this call from others of the same ranks, such as {@code org.example.solver}
     */
    public Communicator communicator(Group group, String label) {
        requireOpen();
        if (group.rank().isEmpty()) {
            throw self.state.error(
                    ErrorClass.GROUP,
                    "cannot make a communicator of the ranks " + group + ", which this rank is not among");
        }
        return self.constructors().found(group, "session " + label);
    }

    /** Makes an intercommunicator. This is a collective call of the ranks of both groups. */
    public Communicator intercommunicator(Group local, int leader, Group remote, int remoteLeader, String label) {
        Group leaders = local.include(leader).union(remote.include(remoteLeader));
        try (Communicator own = communicator(local, label)) {
            if (own.rank() != leader) {
                return own.link(leader, null, 0, 0);
            }
            boolean first = self.caller.rank.identityOf(local.members[leader])
                    < self.caller.rank.identityOf(remote.members[remoteLeader]);
            try (Communicator common = communicator(first ? leaders : leaders.include(1, 0), label)) {
                return own.link(leader, common, 1 - common.rank(), 0);
            }
        }
    }

    /** Ends the session. Its communicators live until they are closed. */
    @Override
    public void close() {
        closed = true;
    }

    private void requireOpen() {
        if (closed) {
            throw self.state.error(ErrorClass.STATE, "the session is closed");
        }
    }
}
