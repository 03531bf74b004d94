package io.weft.c.shmem;

import io.weft.c.Reduction;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.shmem.Team;

/** The collectives of teams and of active sets. C gets 0 from each, which means success. */
final class CollectiveCalls {
    private CollectiveCalls() {}

    static void barrierAll() {
        Pe.current().shmem.barrier();
    }

    static void teamSync(TeamHandle handle) {
        handle.team.sync();
    }

    static void barrier(TeamHandle handle) {
        handle.team.barrier();
    }

    /** The broadcast of an active set leaves the root's destination alone. */
    static void broadcast(TeamHandle handle, Copy copy, int root, boolean toRoot) {
        Team team = handle.team;
        if (team.pe() != root) {
            team.broadcast(copy.destBuffer(), root);
        } else if (toRoot) {
            team.broadcast(copy.sourceBuffer(), copy.destBuffer(), root);
        } else {
            team.broadcast(copy.sourceBuffer(), root);
        }
    }

    static void collect(TeamHandle handle, Copy copy) {
        long total = handle.team.allReduce(copy.bytes(), Op.SUM);
        long _ = handle.team.collect(copy.sourceBuffer(), Elements.at(copy.dest(), total));
    }

    static void fcollect(TeamHandle handle, Copy copy) {
        handle.team.allGather(
                copy.sourceBuffer(), Elements.at(copy.dest(), Elements.bytes(handle.team.size(), copy.bytes())));
    }

    static void alltoall(TeamHandle handle, Copy copy, long destStride, long sourceStride) {
        long count = Elements.bytes(copy.count(), handle.team.size());
        handle.team.allToAll(
                Elements.strided(copy.source(), count, 1, sourceStride, copy.width()),
                Elements.strided(copy.dest(), count, 1, destStride, copy.width()));
    }

    static void reduce(TeamHandle handle, long dest, long source, Reduction reduction) {
        handle.team.allReduce(items(reduction, source), items(reduction, dest), reduction.op());
    }

    static void scan(TeamHandle handle, long dest, long source, Reduction reduction, boolean inclusive) {
        if (inclusive) {
            handle.team.scan(items(reduction, source), items(reduction, dest), reduction.op());
        } else {
            handle.team.exclusiveScan(items(reduction, source), items(reduction, dest), reduction.op());
        }
    }

    private static Buf items(Reduction reduction, long address) {
        return reduction.items(Elements.bytes(reduction.count(), 1) == 0 ? address : Elements.checked(address));
    }
}
