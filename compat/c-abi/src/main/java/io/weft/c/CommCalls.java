package io.weft.c;

import io.weft.mpi.Communicator;
import io.weft.mpi.ResultRequest;
import java.util.Map;
import java.util.OptionalInt;

/** Communicators and how they are made. */
final class CommCalls {
    private CommCalls() {}

    static int commRank(Comm comm) {
        return comm.communicator().rank();
    }

    static int commSize(Comm comm) {
        return comm.communicator().size();
    }

    static boolean commTestInter(Comm comm) {
        return comm.communicator().isInter();
    }

    static int commRemoteSize(Comm comm) {
        return inter(comm).remoteSize();
    }

    static GroupHandle commGroup(Comm comm) {
        return GroupHandle.holding(comm.communicator().group());
    }

    static GroupHandle commRemoteGroup(Comm comm) {
        return GroupHandle.holding(inter(comm).remoteGroup());
    }

    static int commCompare(Comm first, Comm second) {
        return GroupHandle.constant(first.communicator().compare(second.communicator()));
    }

    static Comm commDup(Comm comm) {
        return commDupWithInfo(comm, Map.of());
    }

    static Comm commDupWithInfo(Comm comm, Map<String, String> hints) {
        Comm duplicate = comm.child(comm.communicator().duplicate());
        try {
            return inherit(comm, duplicate, hints);
        } catch (Failure e) {
            duplicate.unuse();
            throw e;
        }
    }

    static RequestHandle commIdup(Comm comm, Cell result) {
        return commIdupWithInfo(comm, Map.of(), result);
    }

    static RequestHandle commIdupWithInfo(Comm comm, Map<String, String> hints, Cell result) {
        ResultRequest<Communicator> request = comm.communicator().duplicateAsync();
        result.set(inherit(comm, new Comm(request::result, comm.handler), hints).retain());
        return new RequestHandle(request, comm).using(comm);
    }

    static long commSplit(Comm comm, int color, int key) {
        if (color < 0 && color != Abi.UNDEFINED) {
            throw new Failure(Abi.ERR_ARG, "a color of " + color);
        }
        return comm.childOrNull(
                comm.communicator().split(color < 0 ? OptionalInt.empty() : OptionalInt.of(color), key));
    }

    static long commSplitType(Comm comm, int type, int key, Map<String, String> hints) {
        boolean guided = type == Abi.COMM_TYPE_HW_GUIDED || type == Abi.COMM_TYPE_RESOURCE_GUIDED;
        boolean byHost = type == Abi.COMM_TYPE_SHARED
                || (guided && "mpi_shared_memory".equals(hints.get("mpi_hw_resource_type")));
        return comm.childOrNull(comm.communicator().splitByHost(byHost, key));
    }

    static long commCreate(Comm comm, GroupHandle ranks) {
        return comm.childOrNull(comm.communicator().create(ranks.group));
    }

    static long commCreateGroup(Comm comm, GroupHandle ranks, int tag) {
        return comm.childOrNull(comm.communicator().createAmong(ranks.group, tag));
    }

    static Comm intercommCreate(Comm comm, int leader, long common, int remoteLeader, int tag) {
        Communicator local = comm.communicator();
        return comm.child(
                local.link(leader, local.rank() == leader ? Comm.of(common).communicator() : null, remoteLeader, tag));
    }

    static Comm intercommMerge(Comm comm, boolean high) {
        return comm.child(comm.communicator().merge(high));
    }

    static void commFree(Cell variable) {
        Comm comm = Comm.of(variable.get());
        comm.requireFreeable(Abi.ERR_COMM);
        comm.deleteAttributes();
        if (Comm.parent == comm.number()) {
            Comm.parent = Abi.COMM_NULL;
        }
        comm.free(variable, Abi.COMM_NULL);
        comm.unuse();
    }

    static void commDisconnect(Cell variable) {
        Comm comm = Comm.of(variable.get());
        comm.requireFreeable(Abi.ERR_COMM);
        comm.deleteAttributes();
        comm.communicator().disconnect();
        commFree(variable);
    }

    private static Comm inherit(Comm original, Comm duplicate, Map<String, String> hints) {
        duplicate.weighted = original.weighted;
        duplicate.setHints(hints);
        original.copyAttributesTo(duplicate);
        return duplicate;
    }

    private static Communicator inter(Comm comm) {
        if (!comm.communicator().isInter()) {
            throw new Failure(Abi.ERR_COMM, "the communicator has only one group");
        }
        return comm.communicator();
    }
}
