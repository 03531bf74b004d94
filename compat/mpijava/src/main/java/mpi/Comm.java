package mpi;

import static java.util.Objects.requireNonNull;

import io.weft.internal.binding.Serialization;
import io.weft.internal.binding.ShortCalls;
import io.weft.memory.Buf;
import io.weft.mpi.Agreement;
import io.weft.mpi.Cartesian;
import io.weft.mpi.Communicator;
import io.weft.mpi.Packing;
import io.weft.mpi.SendMode;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A communicator. The methods have the meaning of the MPI functions of the same names. */
public class Comm {
    private final Set<Integer> deletedKeys = ConcurrentHashMap.newKeySet();
    private final PointToPoint pointToPoint = new PointToPoint(this);

    private @Nullable Communicator communicator;

    /** Null while the communicator is. */
    @Nullable
    ShortCalls shortCalls;

    Comm(@Nullable Communicator communicator) {
        this.communicator = communicator;
    }

    /** Returns the number of ranks. */
    public int Size() {
        return communicator().size();
    }

    /** Returns this rank's number. */
    public int Rank() {
        return communicator().rank();
    }

    /** Returns the ranks. */
    public Group Group() {
        return new Group(communicator().group());
    }

    /** Returns {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
    public static int Compare(Comm comm1, Comm comm2) {
        return Group.code(comm1.communicator().compare(comm2.communicator()));
    }

    /** Frees it. */
    public void Free() {
        if (equals(MPI.COMM_WORLD) || equals(MPI.COMM_SELF)) {
            throw new MPIException("COMM_WORLD and COMM_SELF cannot be freed");
        }
        Session.run(communicator()::close);
        attach(null);
    }

    /** Tells whether it has two groups. */
    public boolean Test_inter() {
        return communicator().isInter();
    }

    /** Joins two groups, whose leaders both belong to this communicator. This is a collective call of both groups. */
    public Intercomm Create_intercomm(Comm localComm, int localLeader, int remoteLeader, int tag) {
        return new Intercomm(
                Session.get(() -> localComm.communicator().link(localLeader, communicator(), remoteLeader, tag)));
    }

    /** Returns the value of {@link MPI#TAG_UB}, {@link MPI#HOST} or {@link MPI#IO}. */
    public Object Attr_get(int keyval) {
        Integer value = Map.of(MPI.TAG_UB, Integer.MAX_VALUE, MPI.HOST, MPI.PROC_NULL, MPI.IO, Rank())
                .get(keyval);
        if (value == null || deletedKeys.contains(keyval)) {
            throw new MPIException("the communicator has no attribute " + keyval);
        }
        return value;
    }

    /** Removes the value of a key. */
    public void Attr_delete(int keyval) {
        deletedKeys.add(keyval);
    }

    /** Returns {@link MPI#CART}, {@link MPI#GRAPH} or {@link MPI#UNDEFINED}. */
    public int Topo_test() {
        return communicator()
                .topology()
                .map(topology -> topology instanceof Cartesian ? MPI.CART : MPI.GRAPH)
                .orElse(MPI.UNDEFINED);
    }

    /** Returns the ranks that are known to have died. This and the next five are ULFM's, which MPJ Express lacks. */
    public Group Get_failed() {
        return new Group(Session.get(communicator()::failedRanks));
    }

    /** Accepts the first few deaths, and returns how many are accepted. */
    public int Ack_failed(int count) {
        return Session.get(() -> communicator().acknowledgeFailures(count));
    }

    /** Makes its calls fail on all ranks. */
    public void Revoke() {
        Session.run(communicator()::revoke);
    }

    /** Tells whether this rank has learnt of a {@link #Revoke}. */
    public boolean Is_revoked() {
        return communicator().isRevoked();
    }

    /** Makes a communicator of the ranks that are alive. */
    public Comm Shrink() {
        Communicator alive = Session.get(communicator()::shrink);
        return alive.isInter() ? new Intercomm(alive) : new Intracomm(alive);
    }

    /** Replaces {@code flag[0]} by the bitwise and of the survivors', and tells whether all of them had accepted every death. */
    public boolean Agree(int[] flag) {
        Agreement agreement = Session.get(() -> communicator().agree(flag[0]));
        flag[0] = agreement.flags();
        return !agreement.hasNewFailures();
    }

    /** Ends the whole job with a status. */
    public void Abort(int errorcode) {
        Session.abort(errorcode);
    }

    /** Makes a communicator of the same ranks, topology and class. This is a collective call. */
    @Override
    public Object clone() {
        Communicator copy = Session.get(communicator()::duplicate);
        return switch (this) {
            case Cartcomm _ -> new Cartcomm(copy);
            case Graphcomm _ -> new Graphcomm(copy);
            case Intercomm _ -> new Intercomm(copy);
            default -> new Intracomm(copy);
        };
    }

    /** Returns the bytes that {@link #Pack} takes. Those of objects are not known before, and count as none. */
    public int Pack_size(int incount, Datatype datatype) {
        return Math.multiplyExact(incount, datatype.getByteSize());
    }

    /** Copies items into a buffer from a position on, and returns the position after them. */
    public int Pack(Object inbuf, int offset, int incount, Datatype datatype, mpjbuf.Buffer outbuf, int position) {
        return pack(new Region(inbuf, offset, incount, datatype), outbuf.contents(), position);
    }

    /** Takes a byte array in place of the buffer, as in mpiJava. */
    public int Pack(Object inbuf, int offset, int incount, Datatype datatype, byte[] outbuf, int position) {
        return pack(new Region(inbuf, offset, incount, datatype), Buf.of(outbuf), position);
    }

    /** Undoes {@link #Pack}. */
    public int Unpack(mpjbuf.Buffer inbuf, int position, Object outbuf, int offset, int outcount, Datatype datatype) {
        return unpack(inbuf.contents(), position, new Region(outbuf, offset, outcount, datatype));
    }

    /** Takes a byte array in place of the buffer, as in mpiJava. */
    public int Unpack(byte[] inbuf, int position, Object outbuf, int offset, int outcount, Datatype datatype) {
        return unpack(Buf.of(inbuf), position, new Region(outbuf, offset, outcount, datatype));
    }

    /** Sends a message, and returns when the buffer may be used again. */
    public void Send(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        pointToPoint.send(buf, offset, count, datatype, dest, tag);
    }

    /** Starts a {@link #Send}. */
    public Request Isend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return pointToPoint.start(new Region(buf, offset, count, datatype), dest, tag, SendMode.STANDARD);
    }

    /** Sets up a {@link #Send} that can be started again and again. */
    public Prequest Send_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return new Prequest(() -> Isend(buf, offset, count, datatype, dest, tag));
    }

    /** Sends a message, and returns once it has met its receive. */
    public void Ssend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        pointToPoint.send(new Region(buf, offset, count, datatype), dest, tag, SendMode.SYNCHRONOUS);
    }

    /** Starts a {@link #Ssend}. */
    public Request Issend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return pointToPoint.start(new Region(buf, offset, count, datatype), dest, tag, SendMode.SYNCHRONOUS);
    }

    /** Sets up a {@link #Ssend} that can be started again and again. */
    public Prequest Ssend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return new Prequest(() -> Issend(buf, offset, count, datatype, dest, tag));
    }

    /** Sends a message, and never waits for its receive. */
    public void Bsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        pointToPoint.send(new Region(buf, offset, count, datatype), dest, tag, SendMode.BUFFERED);
    }

    /** Starts a {@link #Bsend}. */
    public Request Ibsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return pointToPoint.start(new Region(buf, offset, count, datatype), dest, tag, SendMode.BUFFERED);
    }

    /** Sets up a {@link #Bsend} that can be started again and again. */
    public Prequest Bsend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return new Prequest(() -> Ibsend(buf, offset, count, datatype, dest, tag));
    }

    /** Sends a message, and promises that its receive has been posted. */
    public void Rsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        pointToPoint.send(new Region(buf, offset, count, datatype), dest, tag, SendMode.READY);
    }

    /** Starts a {@link #Rsend}. */
    public Request Irsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return pointToPoint.start(new Region(buf, offset, count, datatype), dest, tag, SendMode.READY);
    }

    /** Sets up a {@link #Rsend} that can be started again and again. */
    public Prequest Rsend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return new Prequest(() -> Irsend(buf, offset, count, datatype, dest, tag));
    }

    /** Receives a message of at most {@code count} items. The rest of the buffer stays as it is. */
    public Status Recv(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag) {
        return pointToPoint.receive(buf, offset, count, datatype, source, tag);
    }

    /** Starts a {@link #Recv}. */
    public Request Irecv(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag) {
        return pointToPoint.startReceive(buf, offset, count, datatype, source, tag);
    }

    /** Sets up a {@link #Recv} that can be started again and again. */
    public Prequest Recv_init(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag) {
        return new Prequest(() -> Irecv(buf, offset, count, datatype, source, tag));
    }

    /** Sends and receives at once. */
    public Status Sendrecv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag) {
        return pointToPoint.sendReceive(
                sendbuf,
                sendoffset,
                sendcount,
                sendtype,
                dest,
                sendtag,
                recvbuf,
                recvoffset,
                recvcount,
                recvtype,
                source,
                recvtag);
    }

    /** Sends a buffer and receives into it. */
    public Status Sendrecv_replace(
            @Nullable Object buf,
            int offset,
            int count,
            Datatype datatype,
            int dest,
            int sendtag,
            int source,
            int recvtag) {
        return Sendrecv(buf, offset, count, datatype, dest, sendtag, buf, offset, count, datatype, source, recvtag);
    }

    /** Waits for a message, and describes it. */
    public Status Probe(int source, int tag) {
        return pointToPoint.probe(source, tag);
    }

    /** Describes a message that has come, or returns null. */
    public @Nullable Status Iprobe(int source, int tag) {
        return pointToPoint.tryProbe(source, tag);
    }

    final void attach(@Nullable Communicator attached) {
        communicator = attached;
        shortCalls = attached == null ? null : new ShortCalls(attached);
    }

    final Communicator communicator() {
        var _ = Session.mpi();
        if (communicator == null) {
            throw new MPIException("the communicator has been freed");
        }
        return communicator;
    }

    /** Objects are packed as the length of their serialized form, and that. */
    private static int pack(Region data, Buf packed, int position) {
        return position
                + Session.get(() -> {
                    Buf serialized =
                            data.holdsObjects() ? Buf.of(Serialization.toBytes(Session.mpi(), data.objects())) : null;
                    return (int) Packing.pack(
                            serialized == null
                                    ? data.memory()
                                    : Buf.join(Buf.of(new int[] {(int) serialized.count()}), serialized),
                            rest(packed, position));
                });
    }

    private static int unpack(Buf packed, int position, Region buffer) {
        return position
                + Session.get(() -> {
                    int[] length = new int[1];
                    int head = (int) Packing.unpack(
                            rest(packed, position), buffer.holdsObjects() ? Buf.of(length) : buffer.memory());
                    if (buffer.holdsObjects()) {
                        buffer.store((Object[]) requireNonNull(Serialization.fromBytes(
                                Session.mpi(), packed.slice(position + (long) head, length[0]))));
                    }
                    return head + length[0];
                });
    }

    private static Buf rest(Buf packed, int position) {
        return packed.slice(position, packed.count() - position);
    }
}
