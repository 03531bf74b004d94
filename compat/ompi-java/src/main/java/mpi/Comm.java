package mpi;

import io.weft.ErrorClass;
import io.weft.mpi.Agreement;
import io.weft.mpi.Cartesian;
import io.weft.mpi.Communicator;
import io.weft.mpi.DistributedGraph;
import io.weft.mpi.Graph;
import io.weft.mpi.ResultRequest;
import org.jspecify.annotations.Nullable;

/** A communicator. The methods have the meaning of the MPI functions of the same names. */
public class Comm extends CommReductions implements Cloneable {
    /** For {@link Intracomm#splitType}: the ranks of one host. */
    public static final int TYPE_SHARED = 0;

    private @Nullable Request request;

    Comm() {}

    /** Makes a communicator of the same ranks. This is a collective call. */
    public Comm dup() throws MPIException {
        return child(blank(), get(() -> communicator().duplicate()));
    }

    /** Starts a {@link #dup}. The result can be used once its {@link #getRequest} has ended. */
    public Comm iDup() throws MPIException {
        ResultRequest<Communicator> duplicate = get(() -> communicator().duplicateAsync());
        Comm child = child(blank(), null);
        child.expect(duplicate);
        child.request = new Request(this, duplicate, null);
        return child;
    }

    /** Is {@link #dup} with hints. */
    public Comm dupWithInfo(Info info) throws MPIException {
        Comm child = dup();
        child.setInfo(info);
        return child;
    }

    /** Is {@link #dup}, with an unchecked exception. */
    @Override
    public Comm clone() {
        return Session.unchecked(this::dup);
    }

    /** Returns the request of the {@link #iDup} that made it, or null. */
    public final @Nullable Request getRequest() {
        return request;
    }

    /** Returns {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
    public static int compare(Comm comm1, Comm comm2) throws MPIException {
        return Group.code(comm1.communicator().compare(comm2.communicator()));
    }

    /** Joins two groups, whose leaders both belong to this communicator. This is a collective call of both groups. */
    public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
            throws MPIException {
        return localComm.child(
                new Intercomm(),
                localComm.get(() -> localComm
                        .communicator()
                        .link(localLeader, isNull() ? null : communicator(), remoteLeader, tag)));
    }

    /** Returns {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH} or {@link MPI#UNDEFINED}. */
    public final int getTopology() throws MPIException {
        return switch (communicator().topology().orElse(null)) {
            case Cartesian _ -> MPI.CART;
            case Graph _ -> MPI.GRAPH;
            case DistributedGraph _ -> MPI.DIST_GRAPH;
            case null -> MPI.UNDEFINED;
        };
    }

    /** Returns the ranks that are known to have died. This and the next five are ULFM's, which Open MPI has only in C. */
    public final Group getFailed() throws MPIException {
        return new Group(get(() -> communicator().failedRanks()));
    }

    /** Accepts the first few deaths, and returns how many are accepted. */
    public final int ackFailed(int count) throws MPIException {
        return get(() -> communicator().acknowledgeFailures(count));
    }

    /** Makes its calls fail with {@link MPI#ERR_REVOKED} on all ranks. */
    public final void revoke() throws MPIException {
        run(() -> communicator().revoke());
    }

    /** Tells whether this rank has learnt of a {@link #revoke}. */
    public final boolean isRevoked() throws MPIException {
        return communicator().isRevoked();
    }

    /** Makes a communicator of the ranks that are alive. */
    public Comm shrink() throws MPIException {
        return child(
                isInter() ? new Intercomm() : new Intracomm(),
                get(() -> communicator().shrink()));
    }

    /**
     * Replaces {@code flag[0]} by the bitwise and of the survivors'. It then fails with {@link MPI#ERR_PROC_FAILED}, on all of
     * them, if one had not accepted a death.
     */
    public final void agree(int[] flag) throws MPIException {
        Agreement agreement = get(() -> communicator().agree(flag[0]));
        flag[0] = agreement.flags();
        if (agreement.hasNewFailures()) {
            throw failure(Session.error(ErrorClass.PEER_FAILED, "agree: a rank has died"));
        }
    }

    /** Returns a null communicator of this one's class. */
    Comm blank() {
        return new Comm();
    }

    final <T extends Comm> T child(T blank, @Nullable Communicator made) throws MPIException {
        blank.attach(made);
        blank.setErrhandler(getErrhandler());
        return blank;
    }
}
