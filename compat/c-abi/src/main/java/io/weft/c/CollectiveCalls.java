package io.weft.c;

import io.weft.memory.Buf;
import io.weft.mpi.CollectiveOperations;
import io.weft.mpi.Topology;
import java.util.List;

/** The collectives that move blocks. */
final class CollectiveCalls {
    private CollectiveCalls() {}

    static void barrier(CollectiveMode form) {
        form.run(CollectiveOperations::barrier);
    }

    static void bcast(Region buffer, int root, CollectiveMode form) {
        form.run(all -> all.broadcast(root == Abi.PROC_NULL ? Buf.EMPTY : buffer.buf(), root));
    }

    static void gather(Region data, Region whole, int root, CollectiveMode form) {
        if (form.isRoot(root) && data.isInPlace() && root >= 0) {
            form.run(all -> all.gather(whole.times(form.peers()), root));
        } else {
            form.run(all ->
                    all.gather(form.own(data, root), form.isRoot(root) ? whole.times(form.peers()) : null, root));
        }
    }

    static void gatherv(Region data, VectorBuffer spread, int root, CollectiveMode form) {
        VectorBuffer.View whole = spread.view(form.isRoot(root) ? form.peers() : 0);
        if (form.isRoot(root) && data.isInPlace() && root >= 0) {
            form.run(all -> all.gather(whole.buffer(), whole.blocks(), root));
        } else {
            form.run(all -> all.gather(form.own(data, root), whole.buffer(), whole.blocks(), root));
        }
    }

    static void scatter(Region whole, Region buffer, int root, CollectiveMode form) {
        if (form.isRoot(root) && buffer.isInPlace() && root >= 0) {
            form.run(all -> all.scatter(whole.times(form.peers()), root));
        } else {
            form.run(all ->
                    all.scatter(form.isRoot(root) ? whole.times(form.peers()) : null, form.own(buffer, root), root));
        }
    }

    static void scatterv(VectorBuffer spread, Region buffer, int root, CollectiveMode form) {
        VectorBuffer.View whole = spread.view(form.isRoot(root) ? form.peers() : 0);
        if (form.isRoot(root) && buffer.isInPlace() && root >= 0) {
            form.run(all -> all.scatter(whole.buffer(), whole.blocks(), root));
        } else {
            form.run(all -> all.scatter(whole.buffer(), whole.blocks(), form.own(buffer, root), root));
        }
    }

    static void allgather(Region data, Region whole, CollectiveMode form) {
        if (data.isInPlace()) {
            form.run(all -> all.allGather(whole.times(form.peers())));
        } else {
            form.run(all -> all.allGather(data.buf(), whole.times(form.peers())));
        }
    }

    static void allgatherv(Region data, VectorBuffer spread, CollectiveMode form) {
        VectorBuffer.View whole = spread.view(form.peers());
        if (data.isInPlace()) {
            form.run(all -> all.allGather(whole.buffer(), whole.blocks()));
        } else {
            form.run(all -> all.allGather(data.buf(), whole.buffer(), whole.blocks()));
        }
    }

    static void alltoall(Region data, Region buffer, CollectiveMode form) {
        Buf received = buffer.times(form.peers());
        form.run(all -> all.allToAll(data.isInPlace() ? received : data.times(form.peers()), received));
    }

    static void alltoallv(VectorBuffer data, VectorBuffer buffer, CollectiveMode form) {
        VectorBuffer.View received = buffer.view(form.peers());
        VectorBuffer.View sent = data.isInPlace() ? received : data.view(form.peers());
        form.run(all -> all.allToAll(sent.buffer(), sent.blocks(), received.buffer(), received.blocks()));
    }

    static void alltoallw(VectorBuffer data, VectorBuffer buffer, CollectiveMode form) {
        List<Buf> received = buffer.parts(form.peers());
        form.run(all -> all.allToAll(data.isInPlace() ? received : data.parts(form.peers()), received));
    }

    static void neighborAllgather(Region data, Region whole, CollectiveMode form) {
        form.run(all -> all.neighborAllGather(data.times(Math.min(1, destinations(form))), whole.times(sources(form))));
    }

    static void neighborAllgatherv(Region data, VectorBuffer spread, CollectiveMode form) {
        VectorBuffer.View whole = spread.view(sources(form));
        form.run(all ->
                all.neighborAllGather(data.times(Math.min(1, destinations(form))), whole.buffer(), whole.blocks()));
    }

    static void neighborAlltoall(Region data, Region buffer, CollectiveMode form) {
        form.run(all -> all.neighborAllToAll(data.times(destinations(form)), buffer.times(sources(form))));
    }

    static void neighborAlltoallv(VectorBuffer data, VectorBuffer buffer, CollectiveMode form) {
        VectorBuffer.View sent = data.view(destinations(form));
        VectorBuffer.View received = buffer.view(sources(form));
        form.run(all -> all.neighborAllToAll(sent.buffer(), sent.blocks(), received.buffer(), received.blocks()));
    }

    static void neighborAlltoallw(VectorBuffer data, VectorBuffer buffer, CollectiveMode form) {
        form.run(all -> all.neighborAllToAll(data.parts(destinations(form)), buffer.parts(sources(form))));
    }

    private static int sources(CollectiveMode form) {
        return TopologyCalls.topology(form.comm(), Topology.class).sources().length;
    }

    private static int destinations(CollectiveMode form) {
        return TopologyCalls.topology(form.comm(), Topology.class).destinations().length;
    }
}
