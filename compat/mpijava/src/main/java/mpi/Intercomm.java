package mpi;

import io.weft.mpi.Communicator;

/** A communicator between two groups of ranks. */
public class Intercomm extends Comm {
    Intercomm(Communicator communicator) {
        super(communicator);
    }

    /** Returns the number of ranks in the other group. */
    public int Remote_size() {
        return communicator().remoteSize();
    }

    /** Returns the other group. */
    public Group Remote_group() {
        return new Group(communicator().remoteGroup());
    }

    /** Makes a communicator of both groups, in which the one that says {@code high} comes last. */
    public Intracomm Merge(boolean high) {
        return new Intracomm(Session.get(() -> communicator().merge(high)));
    }
}
