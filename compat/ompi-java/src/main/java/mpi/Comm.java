package mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.binding.ShortCalls;
import io.weft.memory.Buf;
import io.weft.mpi.Agreement;
import io.weft.mpi.Cartesian;
import io.weft.mpi.Communicator;
import io.weft.mpi.DistributedGraph;
import io.weft.mpi.Graph;
import io.weft.mpi.Packing;
import io.weft.mpi.ResultRequest;
import io.weft.mpi.SendMode;
import java.nio.Buffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A communicator. The methods have the meaning of the MPI functions of the same names. */
public class Comm implements Freeable, Cloneable {
    /** For {@link Intracomm#splitType}: the ranks of one host. */
    public static final int TYPE_SHARED = 0;

    private static final Keyvals KEYVALS = new Keyvals();

    final ErrorHandling errors = new ErrorHandling();
    private final PointToPoint pointToPoint = new PointToPoint(this);

    private @Nullable Communicator communicator;
    private @Nullable ResultRequest<Communicator> pendingDuplicate;

    /** Null while the communicator is. A closed one refuses the short path itself. */
    @Nullable
    ShortCalls shortCalls;

    private @Nullable Request request;

    Comm() {}

    /** Returns the number of ranks. */
    public int getSize() throws MPIException {
        return communicator().size();
    }

    /** Returns this rank's number. */
    public int getRank() throws MPIException {
        return communicator().rank();
    }

    /** Returns the ranks. */
    public Group getGroup() throws MPIException {
        return new Group(communicator().group());
    }

    /** Tells whether it has two groups. */
    public boolean isInter() throws MPIException {
        return communicator().isInter();
    }

    /** Tells whether it has been freed, or never had this rank. */
    public boolean isNull() {
        return communicator == null && pendingDuplicate == null;
    }

    @Override
    public void free() throws MPIException {
        end(Communicator::close);
    }

    /** Frees it once all its ranks have called this. */
    public void disconnect() throws MPIException {
        end(Communicator::disconnect);
    }

    /** Ends the whole job with a status. */
    public void abort(int errorcode) throws MPIException {
        Session.require();
        Session.abort(errorcode);
    }

    /** Names it on this rank. */
    public void setName(String name) throws MPIException {
        communicator().setName(name);
    }

    /** Returns its name, or the empty string. */
    public String getName() throws MPIException {
        return communicator().name();
    }

    /** Adds hints. */
    public void setInfo(Info info) throws MPIException {
        communicator().setInfo(Info.hints(info));
    }

    /** Returns a copy of its hints. */
    public Info getInfo() throws MPIException {
        return new Info(communicator().info());
    }

    /** Makes an attribute key. */
    public static int createKeyval() throws MPIException {
        return KEYVALS.create();
    }

    /** Frees an attribute key. */
    public static void freeKeyval(int keyval) throws MPIException {
        KEYVALS.free(keyval);
    }

    /** Keeps a value under a key. */
    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        KEYVALS.set(communicator().attributes(), keyval, value);
    }

    /** Returns the value of a key, or null. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return switch (keyval) {
            case MPI.TAG_UB -> Integer.MAX_VALUE;
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            case MPI.WTIME_IS_GLOBAL -> false;
            case MPI.APPNUM -> communicator().mpi().programNumber();
            case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
            case MPI.UNIVERSE_SIZE ->
                Math.max(MPI.COMM_WORLD.getSize(), Runtime.getRuntime().availableProcessors());
            default -> KEYVALS.get(communicator().attributes(), keyval);
        };
    }

    /** Removes the value of a key. */
    public void deleteAttr(int keyval) throws MPIException {
        KEYVALS.delete(communicator().attributes(), keyval);
    }

    /** Sets what an error does. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        errors.setHandler(errhandler);
    }

    /** Returns what an error does. */
    public Errhandler getErrhandler() throws MPIException {
        return errors.handler();
    }

    /** Ends the job, unless the error handler is {@link MPI#ERRORS_RETURN}. */
    public void callErrhandler(int errorCode) throws MPIException {
        errors.callHandler(errorCode);
    }

    /** Makes a communicator of the same ranks. This is a collective call. */
    public Comm dup() throws MPIException {
        return child(blank(), errors.get(() -> communicator().duplicate()));
    }

    /** Starts a {@link #dup}. The result can be used once its {@link #getRequest} has ended. */
    public Comm iDup() throws MPIException {
        ResultRequest<Communicator> duplicate = errors.get(() -> communicator().duplicateAsync());
        Comm child = child(blank(), null);
        child.expect(duplicate);
        child.request = new Request(errors, duplicate, null);
        return child;
    }

    /** Does {@link #dup} with hints. */
    public Comm dupWithInfo(Info info) throws MPIException {
        Comm child = dup();
        child.setInfo(info);
        return child;
    }

    /** Does {@link #dup}, with an unchecked exception. */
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
                localComm.errors.get(() -> localComm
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
        return new Group(errors.get(() -> communicator().failedRanks()));
    }

    /** Accepts the first few deaths, and returns how many are accepted. */
    public final int ackFailed(int count) throws MPIException {
        return errors.get(() -> communicator().acknowledgeFailures(count));
    }

    /** Makes its calls fail with {@link MPI#ERR_REVOKED} on all ranks. */
    public final void revoke() throws MPIException {
        errors.run(() -> communicator().revoke());
    }

    /** Tells whether this rank has learnt of a {@link #revoke}. */
    public final boolean isRevoked() throws MPIException {
        return communicator().isRevoked();
    }

    /** Makes a communicator of the ranks that are alive. */
    public Comm shrink() throws MPIException {
        return child(
                isInter() ? new Intercomm() : new Intracomm(),
                errors.get(() -> communicator().shrink()));
    }

    /**
     * Replaces {@code flag[0]} by the bitwise and of the survivors'. It then fails with {@link MPI#ERR_PROC_FAILED}, on all of
     * them, if one had not accepted a death.
     */
    public final void agree(int[] flag) throws MPIException {
        Agreement agreement = errors.get(() -> communicator().agree(flag[0]));
        flag[0] = agreement.flags();
        if (agreement.hasNewFailures()) {
            throw errors.failure(Session.error(ErrorClass.PEER_FAILED, "agree: a rank has died"));
        }
    }

    /** Sends a message, and returns when the buffer may be used again. */
    public void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        pointToPoint.send(buf, count, type, dest, tag);
    }

    /** Starts a {@link #send}. */
    public Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return pointToPoint.startSend("iSend", buf, count, type, dest, tag, SendMode.STANDARD);
    }

    /** Sets up a {@link #send} that can be started again and again. */
    public Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return pointToPoint.prepareSend("sendInit", buf, count, type, dest, tag, SendMode.STANDARD);
    }

    /** Sends a message, and returns once it has met its receive. */
    public void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        pointToPoint.sendInMode("sSend", buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
    }

    /** Starts a {@link #sSend}. */
    public Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return pointToPoint.startSend("isSend", buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
    }

    /** Sets up a {@link #sSend} that can be started again and again. */
    public Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return pointToPoint.prepareSend("sSendInit", buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
    }

    /** Sends a message, and never waits for its receive. */
    public void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        pointToPoint.sendInMode("bSend", buf, count, type, dest, tag, SendMode.BUFFERED);
    }

    /** Starts a {@link #bSend}. */
    public Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return pointToPoint.startSend("ibSend", buf, count, type, dest, tag, SendMode.BUFFERED);
    }

    /** Sets up a {@link #bSend} that can be started again and again. */
    public Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return pointToPoint.prepareSend("bSendInit", buf, count, type, dest, tag, SendMode.BUFFERED);
    }

    /** Sends a message, and promises that its receive has been posted. */
    public void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        pointToPoint.sendInMode("rSend", buf, count, type, dest, tag, SendMode.READY);
    }

    /** Starts a {@link #rSend}. */
    public Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return pointToPoint.startSend("irSend", buf, count, type, dest, tag, SendMode.READY);
    }

    /** Sets up a {@link #rSend} that can be started again and again. */
    public Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return pointToPoint.prepareSend("rSendInit", buf, count, type, dest, tag, SendMode.READY);
    }

    /** Receives a message of at most {@code count} items. The rest of the buffer stays as it is. */
    public Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        return pointToPoint.recv(buf, count, type, source, tag);
    }

    /** Starts a {@link #recv}. */
    public Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return pointToPoint.iRecv(buf, count, type, source, tag);
    }

    /** Sets up a {@link #recv} that can be started again and again. */
    public Prequest recvInit(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return pointToPoint.recvInit(buf, count, type, source, tag);
    }

    /** Sends and receives at once. */
    public Status sendRecv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        return pointToPoint.sendRecv(
                sendbuf, sendcount, sendtype, dest, sendtag, recvbuf, recvcount, recvtype, source, recvtag);
    }

    /** Sends a buffer and receives into it. */
    public Status sendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        return sendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
    }

    /** Waits for a message, and describes it. */
    public Status probe(int source, int tag) throws MPIException {
        return pointToPoint.probe(source, tag);
    }

    /** Describes a message that has come, or returns null. */
    public @Nullable Status iProbe(int source, int tag) throws MPIException {
        return pointToPoint.iProbe(source, tag);
    }

    /** Copies items into an array from a position on, and returns the position after them. */
    public int pack(@Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
            throws MPIException {
        return position
                + errors.get(() -> (int) Packing.pack(
                        Buffers.typed("pack", inbuf, incount, type),
                        Buf.of(outbuf, position, outbuf.length - position)));
    }

    /** Undoes {@link #pack}. */
    public int unpack(byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
            throws MPIException {
        return position
                + errors.get(() -> (int) Packing.unpack(
                        Buf.of(inbuf, position, inbuf.length - position),
                        Buffers.typed("unpack", outbuf, outcount, type)));
    }

    /** Returns the bytes that {@link #pack} takes. */
    public int packSize(int incount, Datatype type) throws MPIException {
        return errors.get(
                () -> MPI.toInt(Datatype.layoutOf(type).contiguous(incount).byteSize()));
    }

    /** Returns when every rank has called it. */
    public void barrier() throws MPIException {
        Communicator ranks = communicator();
        try {
            ranks.barrier();
        } catch (WeftException e) {
            throw errors.failure(e);
        }
    }

    /** Starts a {@link #barrier}. */
    public Request iBarrier() throws MPIException {
        return start("iBarrier", Collective::barrier);
    }

    /** Copies the root's buffer to the other ranks. */
    public void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        Communicator ranks = communicator();
        try {
            new Collective("bcast", ranks, ranks).broadcast(new TypedBuffer(buf, count, type), root);
        } catch (WeftException e) {
            throw errors.failure(e);
        }
    }

    /** Starts the {@code bcast} that has these arguments. */
    public Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start("iBcast", c -> c.broadcast(new TypedBuffer(buf, count, type), root));
    }

    /** Collects each rank's data on the root. */
    public void gather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        await(
                "gather",
                c -> c.gather(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new TypedBuffer(recvbuf, recvcount, recvtype),
                        root));
    }

    /** Starts the {@code gather} that has these arguments. */
    public Request iGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(
                "iGather",
                c -> c.gather(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new TypedBuffer(recvbuf, recvcount, recvtype),
                        root));
    }

    /** Gathers in place: the root's own block lies in its buffer. */
    public void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        await("gather", c -> c.gather(new TypedBuffer(buf, count, type), root));
    }

    /** Starts the {@code gather} that has these arguments. */
    public Request iGather(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start("iGather", c -> c.gather(new TypedBuffer(buf, count, type), root));
    }

    /** Gathers blocks of any sizes. */
    public void gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        await(
                "gatherv",
                c -> c.gather(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype),
                        root));
    }

    /** Starts the {@code gatherv} that has these arguments. */
    public Request iGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(
                "iGatherv",
                c -> c.gather(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype),
                        root));
    }

    /** Gathers in place. The root calls this overload. */
    public void gatherv(@Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root)
            throws MPIException {
        await("gatherv", c -> c.gather(new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype), root));
    }

    /** Starts the {@code gatherv} that has these arguments. */
    public Request iGatherv(@Nullable Buffer recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root)
            throws MPIException {
        return start("iGatherv", c -> c.gather(new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype), root));
    }

    /** Sends to a root that gathers in place. */
    public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        await("gatherv", c -> c.gather(new TypedBuffer(sendbuf, sendcount, sendtype), VectorBuffer.NONE, root));
    }

    /** Starts the {@code gatherv} that has these arguments. */
    public Request iGatherv(@Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return start("iGatherv", c -> c.gather(new TypedBuffer(sendbuf, sendcount, sendtype), VectorBuffer.NONE, root));
    }

    /** Gives each rank its block of the root's data. */
    public void scatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        await(
                "scatter",
                c -> c.scatter(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new TypedBuffer(recvbuf, recvcount, recvtype),
                        root));
    }

    /** Starts the {@code scatter} that has these arguments. */
    public Request iScatter(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(
                "iScatter",
                c -> c.scatter(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new TypedBuffer(recvbuf, recvcount, recvtype),
                        root));
    }

    /** Scatters in place: the root's own block stays where it is. */
    public void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        await("scatter", c -> c.scatter(new TypedBuffer(buf, count, type), root));
    }

    /** Starts the {@code scatter} that has these arguments. */
    public Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start("iScatter", c -> c.scatter(new TypedBuffer(buf, count, type), root));
    }

    /** Scatters blocks of any sizes. */
    public void scatterv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        await(
                "scatterv",
                c -> c.scatter(
                        new VectorBuffer(sendbuf, sendcounts, sdispls, sendtype),
                        new TypedBuffer(recvbuf, recvcount, recvtype),
                        root));
    }

    /** Starts the {@code scatterv} that has these arguments. */
    public Request iScatterv(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(
                "iScatterv",
                c -> c.scatter(
                        new VectorBuffer(sendbuf, sendcounts, sdispls, sendtype),
                        new TypedBuffer(recvbuf, recvcount, recvtype),
                        root));
    }

    /** Scatters in place. The root calls this overload. */
    public void scatterv(@Nullable Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root)
            throws MPIException {
        await("scatterv", c -> c.scatter(new VectorBuffer(sendbuf, sendcounts, sdispls, sendtype), root));
    }

    /** Starts the {@code scatterv} that has these arguments. */
    public Request iScatterv(@Nullable Buffer sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root)
            throws MPIException {
        return start("iScatterv", c -> c.scatter(new VectorBuffer(sendbuf, sendcounts, sdispls, sendtype), root));
    }

    /** Receives from a root that scatters in place. */
    public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        await("scatterv", c -> c.scatter(VectorBuffer.NONE, new TypedBuffer(recvbuf, recvcount, recvtype), root));
    }

    /** Starts the {@code scatterv} that has these arguments. */
    public Request iScatterv(@Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        return start(
                "iScatterv", c -> c.scatter(VectorBuffer.NONE, new TypedBuffer(recvbuf, recvcount, recvtype), root));
    }

    /** Gives every rank each rank's data. */
    public void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        await(
                "allGather",
                c -> c.allGather(
                        new TypedBuffer(sendbuf, sendcount, sendtype), new TypedBuffer(recvbuf, recvcount, recvtype)));
    }

    /** Starts the {@code allGather} that has these arguments. */
    public Request iAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(
                "iAllGather",
                c -> c.allGather(
                        new TypedBuffer(sendbuf, sendcount, sendtype), new TypedBuffer(recvbuf, recvcount, recvtype)));
    }

    /** Gathers on every rank, in place. */
    public void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        await("allGather", c -> c.allGather(new TypedBuffer(buf, count, type)));
    }

    /** Starts the {@code allGather} that has these arguments. */
    public Request iAllGather(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return start("iAllGather", c -> c.allGather(new TypedBuffer(buf, count, type)));
    }

    /** Gathers blocks of any sizes on every rank. */
    public void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        await(
                "allGatherv",
                c -> c.allGather(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Starts the {@code allGatherv} that has these arguments. */
    public Request iAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(
                "iAllGatherv",
                c -> c.allGather(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Gathers blocks of any sizes on every rank, in place. */
    public void allGatherv(@Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype)
            throws MPIException {
        await("allGatherv", c -> c.allGather(new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Starts the {@code allGatherv} that has these arguments. */
    public Request iAllGatherv(@Nullable Buffer recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype)
            throws MPIException {
        return start("iAllGatherv", c -> c.allGather(new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Sends each rank a block of its own. */
    public void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        Communicator ranks = communicator();
        try {
            new Collective("allToAll", ranks, ranks)
                    .allToAll(
                            new TypedBuffer(sendbuf, sendcount, sendtype),
                            new TypedBuffer(recvbuf, recvcount, recvtype));
        } catch (WeftException e) {
            throw errors.failure(e);
        }
    }

    /** Starts the {@code allToAll} that has these arguments. */
    public Request iAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(
                "iAllToAll",
                c -> c.allToAll(
                        new TypedBuffer(sendbuf, sendcount, sendtype), new TypedBuffer(recvbuf, recvcount, recvtype)));
    }

    /** Sends each rank a block of any size. */
    public void allToAllv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        await(
                "allToAllv",
                c -> c.allToAll(
                        new VectorBuffer(sendbuf, sendcounts, sdispls, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Starts the {@code allToAllv} that has these arguments. */
    public Request iAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(
                "iAllToAllv",
                c -> c.allToAll(
                        new VectorBuffer(sendbuf, sendcounts, sdispls, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Sends each rank a block of any type. Displacements count bytes. */
    public void allToAllw(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        await(
                "allToAllw",
                c -> c.allToAll(
                        c.parts(sendbuf, sendcounts, sdispls, sendtypes),
                        c.parts(recvbuf, recvcounts, rdispls, recvtypes)));
    }

    /** Starts the {@code allToAllw} that has these arguments. */
    public Request iAllToAllw(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        return start(
                "iAllToAllw",
                c -> c.allToAll(
                        c.parts(sendbuf, sendcounts, sdispls, sendtypes),
                        c.parts(recvbuf, recvcounts, rdispls, recvtypes)));
    }

    /** Gathers the data of this rank's neighbors. */
    public void neighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        await(
                "neighborAllGather",
                c -> c.neighborAllGather(
                        new TypedBuffer(sendbuf, sendcount, sendtype), new TypedBuffer(recvbuf, recvcount, recvtype)));
    }

    /** Starts the {@code neighborAllGather} that has these arguments. */
    public Request iNeighborAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(
                "iNeighborAllGather",
                c -> c.neighborAllGather(
                        new TypedBuffer(sendbuf, sendcount, sendtype), new TypedBuffer(recvbuf, recvcount, recvtype)));
    }

    /** Gathers blocks of any sizes from the neighbors. */
    public void neighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        await(
                "neighborAllGatherv",
                c -> c.neighborAllGather(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Starts the {@code neighborAllGatherv} that has these arguments. */
    public Request iNeighborAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(
                "iNeighborAllGatherv",
                c -> c.neighborAllGather(
                        new TypedBuffer(sendbuf, sendcount, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Sends each neighbor a block of its own. */
    public void neighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        await(
                "neighborAllToAll",
                c -> c.neighborAllToAll(
                        new TypedBuffer(sendbuf, sendcount, sendtype), new TypedBuffer(recvbuf, recvcount, recvtype)));
    }

    /** Starts the {@code neighborAllToAll} that has these arguments. */
    public Request iNeighborAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(
                "iNeighborAllToAll",
                c -> c.neighborAllToAll(
                        new TypedBuffer(sendbuf, sendcount, sendtype), new TypedBuffer(recvbuf, recvcount, recvtype)));
    }

    /** Sends each neighbor a block of any size. */
    public void neighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        await(
                "neighborAllToAllv",
                c -> c.neighborAllToAll(
                        new VectorBuffer(sendbuf, sendcounts, sdispls, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Starts the {@code neighborAllToAllv} that has these arguments. */
    public Request iNeighborAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(
                "iNeighborAllToAllv",
                c -> c.neighborAllToAll(
                        new VectorBuffer(sendbuf, sendcounts, sdispls, sendtype),
                        new VectorBuffer(recvbuf, recvcounts, rdispls, recvtype)));
    }

    /** Combines the ranks' data on the root. */
    public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        await(
                "reduce",
                c -> c.reduce(new TypedBuffer(sendbuf, count, type), new TypedBuffer(recvbuf, count, type), op, root));
    }

    /** Starts the {@code reduce} that has these arguments. */
    public Request iReduce(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return start(
                "iReduce",
                c -> c.reduce(new TypedBuffer(sendbuf, count, type), new TypedBuffer(recvbuf, count, type), op, root));
    }

    /** Reduces in place. */
    public void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        await("reduce", c -> c.reduce(new TypedBuffer(buf, count, type), op, root));
    }

    /** Starts the {@code reduce} that has these arguments. */
    public Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        return start("iReduce", c -> c.reduce(new TypedBuffer(buf, count, type), op, root));
    }

    /** Combines the ranks' data on every rank. */
    public void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        // Written out, as is the form in place, so that a warm call allocates nothing.
        Communicator ranks = communicator();
        try {
            if (!tryShort(sendbuf, recvbuf, count, type, op)) {
                ranks.allReduce(
                        Buffers.typed("allReduce", sendbuf, count, type),
                        Buffers.typed("allReduce", recvbuf, count, type),
                        Op.resolve(op, type));
            }
        } catch (WeftException e) {
            throw errors.failure(e);
        }
    }

    /** Starts the {@code allReduce} that has these arguments. */
    public Request iAllReduce(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return start(
                "iAllReduce",
                c -> c.allReduce(new TypedBuffer(sendbuf, count, type), new TypedBuffer(recvbuf, count, type), op));
    }

    /** Reduces on every rank, in place. */
    public void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        Communicator ranks = communicator();
        try {
            if (!tryShort(buf, buf, count, type, op)) {
                ranks.allReduce(Buffers.typed("allReduce", buf, count, type), Op.resolve(op, type));
            }
        } catch (WeftException e) {
            throw errors.failure(e);
        }
    }

    /** Starts the {@code allReduce} that has these arguments. */
    public Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start("iAllReduce", c -> c.allReduce(new TypedBuffer(buf, count, type), op));
    }

    /** Reduces, and gives each rank a block of the result. */
    public void reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        await("reduceScatter", c -> c.reduceScatter(sendbuf, recvbuf, recvcounts, type, op));
    }

    /** Starts the {@code reduceScatter} that has these arguments. */
    public Request iReduceScatter(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return start("iReduceScatter", c -> c.reduceScatter(sendbuf, recvbuf, recvcounts, type, op));
    }

    /** Reduces and scatters in place. The result lies at the start. */
    public void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        await("reduceScatter", c -> c.reduceScatter(buf, counts, type, op));
    }

    /** Starts the {@code reduceScatter} that has these arguments. */
    public Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op) throws MPIException {
        return start("iReduceScatter", c -> c.reduceScatter(buf, counts, type, op));
    }

    /** Reduces, and gives each rank an equal block of the result. */
    public void reduceScatterBlock(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        await(
                "reduceScatterBlock",
                c -> c.reduceScatter(new TypedBuffer(sendbuf, count, type), new TypedBuffer(recvbuf, count, type), op));
    }

    /** Starts the {@code reduceScatterBlock} that has these arguments. */
    public Request iReduceScatterBlock(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
        return start(
                "iReduceScatterBlock",
                c -> c.reduceScatter(new TypedBuffer(sendbuf, count, type), new TypedBuffer(recvbuf, count, type), op));
    }

    /** Reduces and scatters equal blocks in place. The result lies at the start. */
    public void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        await("reduceScatterBlock", c -> c.reduceScatter(new TypedBuffer(buf, count, type), op));
    }

    /** Starts the {@code reduceScatterBlock} that has these arguments. */
    public Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start("iReduceScatterBlock", c -> c.reduceScatter(new TypedBuffer(buf, count, type), op));
    }

    /** Sets each item of the second buffer to the combination of the first buffer's and itself. This needs no other rank. */
    public static void reduceLocal(@Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op)
            throws MPIException {
        Session.run(() -> Packing.reduce(
                Buffers.typed("reduceLocal", inBuf, count, type),
                Buffers.typed("reduceLocal", inOutBuf, count, type),
                Op.resolve(op, type)));
    }

    final void attach(@Nullable Communicator attached) {
        communicator = attached;
        shortCalls = attached == null ? null : new ShortCalls(attached);
    }

    final void expect(ResultRequest<Communicator> duplicate) {
        pendingDuplicate = duplicate;
    }

    final Communicator communicator() throws MPIException {
        Session.require();
        Communicator known = communicator;
        return known != null ? known : awaitDuplicate();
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

    /** The most frequent collectives do without this, since a lambda is slow to link. */
    final void await(String call, Consumer<Collective> collective) throws MPIException {
        Communicator ranks = communicator();
        try {
            collective.accept(new Collective(call, ranks, ranks));
        } catch (WeftException e) {
            throw errors.failure(e);
        }
    }

    final Request start(String call, Consumer<Collective> collective) throws MPIException {
        Communicator ranks = communicator();
        return errors.get(() ->
                new Request(errors, ranks.async(later -> collective.accept(new Collective(call, ranks, later))), null));
    }

    private Communicator awaitDuplicate() throws MPIException {
        ResultRequest<Communicator> duplicate = pendingDuplicate;
        if (duplicate == null) {
            throw errors.failure(Session.error(ErrorClass.COMMUNICATOR, "the communicator is null or has been freed"));
        }
        Communicator made = errors.get(duplicate::result);
        attach(made);
        pendingDuplicate = null;
        return made;
    }

    private void end(Consumer<Communicator> how) throws MPIException {
        if (equals(MPI.COMM_WORLD) || equals(MPI.COMM_SELF)) {
            throw errors.failure(Session.error(ErrorClass.COMMUNICATOR, "COMM_WORLD and COMM_SELF cannot be freed"));
        }
        errors.run(() -> how.accept(communicator()));
        attach(null);
    }

    private boolean tryShort(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, @Nullable Datatype type, @Nullable Op op) {
        return shortCalls != null
                && type != null
                && op != null
                && shortCalls.tryAllReduce(sendbuf, 0, recvbuf, 0, count, type.plain, op.builtin);
    }
}
