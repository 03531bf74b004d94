package mpi;

import static java.util.Objects.requireNonNull;

import io.weft.internal.binding.Serialization;
import io.weft.memory.Buf;
import io.weft.mpi.Agreement;
import io.weft.mpi.Cartesian;
import io.weft.mpi.Communicator;
import io.weft.mpi.Packing;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A communicator. The methods have the meaning of the MPI functions of the same names. */
public class Comm extends CommPointToPoint {
    private final Set<Integer> deletedKeys = ConcurrentHashMap.newKeySet();

    Comm(@Nullable Communicator communicator) {
        super(communicator);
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

    /** Is the other form, as mpiJava has it. */
    public int Pack(Object inbuf, int offset, int incount, Datatype datatype, byte[] outbuf, int position) {
        return pack(new Region(inbuf, offset, incount, datatype), Buf.of(outbuf), position);
    }

    /** Undoes {@link #Pack}. */
    public int Unpack(mpjbuf.Buffer inbuf, int position, Object outbuf, int offset, int outcount, Datatype datatype) {
        return unpack(inbuf.contents(), position, new Region(outbuf, offset, outcount, datatype));
    }

    /** Is the other form, as mpiJava has it. */
    public int Unpack(byte[] inbuf, int position, Object outbuf, int offset, int outcount, Datatype datatype) {
        return unpack(Buf.of(inbuf), position, new Region(outbuf, offset, outcount, datatype));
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

    private static int unpack(Buf packed, int position, Region room) {
        return position
                + Session.get(() -> {
                    int[] length = new int[1];
                    int head = (int) Packing.unpack(
                            rest(packed, position), room.holdsObjects() ? Buf.of(length) : room.memory());
                    if (room.holdsObjects()) {
                        room.store((Object[]) requireNonNull(Serialization.fromBytes(
                                Session.mpi(), packed.slice(position + (long) head, length[0]))));
                    }
                    return head + length[0];
                });
    }

    private static Buf rest(Buf packed, int position) {
        return packed.slice(position, packed.count() - position);
    }
}
