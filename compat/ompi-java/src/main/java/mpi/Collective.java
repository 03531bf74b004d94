package mpi;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.mpi.Blocks;
import io.weft.mpi.CollectiveOperations;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the arguments of one collective into those of Weft's own. It looks only at those that count on this rank.
 *
 * @param on the communicator itself, or what makes the call non-blocking
 */
record Collective(String call, Communicator ranks, CollectiveOperations on) {
    void barrier() {
        on.barrier();
    }

    void broadcast(TypedBuffer buffer, int root) {
        on.broadcast(root == MPI.PROC_NULL ? Buf.EMPTY : one(buffer), root(root));
    }

    void gather(TypedBuffer data, TypedBuffer all, int root) {
        on.gather(own(data, root), isRoot(root) ? each(all) : null, root(root));
    }

    void gather(TypedBuffer buffer, int root) {
        on.gather(isRoot(root) ? each(buffer) : own(buffer, root), root(root));
    }

    void gather(TypedBuffer data, VectorBuffer all, int root) {
        Blocks blocks = isRoot(root) ? all.blocks(ranks.remoteSize()) : null;
        on.gather(own(data, root), blocks == null ? null : whole(all, blocks), blocks, root(root));
    }

    void gather(VectorBuffer all, int root) {
        Blocks blocks = all.blocks(ranks.remoteSize());
        on.gather(whole(all, blocks), blocks, root(root));
    }

    void scatter(TypedBuffer all, TypedBuffer buffer, int root) {
        on.scatter(isRoot(root) ? each(all) : null, own(buffer, root), root(root));
    }

    void scatter(TypedBuffer buffer, int root) {
        on.scatter(isRoot(root) ? each(buffer) : own(buffer, root), root(root));
    }

    void scatter(VectorBuffer all, TypedBuffer buffer, int root) {
        Blocks blocks = isRoot(root) ? all.blocks(ranks.remoteSize()) : null;
        on.scatter(blocks == null ? null : whole(all, blocks), blocks, own(buffer, root), root(root));
    }

    void scatter(VectorBuffer all, int root) {
        Blocks blocks = all.blocks(ranks.remoteSize());
        on.scatter(whole(all, blocks), blocks, root(root));
    }

    void allGather(TypedBuffer data, TypedBuffer all) {
        on.allGather(one(data), each(all));
    }

    void allGather(TypedBuffer all) {
        on.allGather(each(all));
    }

    void allGather(TypedBuffer data, VectorBuffer all) {
        Blocks blocks = all.blocks(ranks.remoteSize());
        on.allGather(one(data), whole(all, blocks), blocks);
    }

    void allGather(VectorBuffer all) {
        Blocks blocks = all.blocks(ranks.remoteSize());
        on.allGather(whole(all, blocks), blocks);
    }

    void allToAll(TypedBuffer data, TypedBuffer buffer) {
        on.allToAll(each(data), each(buffer));
    }

    void allToAll(VectorBuffer data, VectorBuffer buffer) {
        Blocks sent = data.blocks(ranks.remoteSize());
        Blocks received = buffer.blocks(ranks.remoteSize());
        on.allToAll(whole(data, sent), sent, whole(buffer, received), received);
    }

    void allToAll(List<Buf> data, List<Buf> buffers) {
        on.allToAll(data, buffers);
    }

    List<Buf> parts(@Nullable Object buffer, int[] counts, int[] displacements, Datatype[] types) {
        long[] lengths = Buffers.perRank(ranks.remoteSize(), counts);
        long[] origins = Buffers.perRank(ranks.remoteSize(), displacements);
        return IntStream.range(0, lengths.length)
                .mapToObj(i -> Buffers.placed(
                        call, buffer, lengths[i], i < types.length ? types[i] : MPI.DATATYPE_NULL, origins[i]))
                .toList();
    }

    void neighborAllGather(TypedBuffer data, TypedBuffer all) {
        on.neighborAllGather(one(data), times(all, sources()));
    }

    void neighborAllGather(TypedBuffer data, VectorBuffer all) {
        Blocks blocks = all.blocks(sources());
        on.neighborAllGather(one(data), whole(all, blocks), blocks);
    }

    void neighborAllToAll(TypedBuffer data, TypedBuffer buffer) {
        on.neighborAllToAll(times(data, destinations()), times(buffer, sources()));
    }

    void neighborAllToAll(VectorBuffer data, VectorBuffer buffer) {
        Blocks sent = data.blocks(destinations());
        Blocks received = buffer.blocks(sources());
        on.neighborAllToAll(whole(data, sent), sent, whole(buffer, received), received);
    }

    void reduce(TypedBuffer data, TypedBuffer result, Op op, int root) {
        on.reduce(own(data, root), isRoot(root) ? one(result) : null, Op.resolve(op, data.type()), root(root));
    }

    void reduce(TypedBuffer buffer, Op op, int root) {
        on.reduce(one(buffer), Op.resolve(op, buffer.type()), root(root));
    }

    void allReduce(TypedBuffer data, TypedBuffer result, Op op) {
        on.allReduce(one(data), one(result), Op.resolve(op, data.type()));
    }

    void allReduce(TypedBuffer buffer, Op op) {
        on.allReduce(one(buffer), Op.resolve(op, buffer.type()));
    }

    void reduceScatter(TypedBuffer data, TypedBuffer result, Op op) {
        on.reduceScatter(times(data, ranks.size()), one(result), Op.resolve(op, data.type()));
    }

    void reduceScatter(TypedBuffer buffer, Op op) {
        on.reduceScatter(times(buffer, ranks.size()), Op.resolve(op, buffer.type()));
    }

    void reduceScatter(@Nullable Object data, @Nullable Object result, int[] counts, Datatype type, Op op) {
        Blocks blocks = Blocks.of(Buffers.perRank(ranks.size(), counts));
        on.reduceScatter(
                Buffers.typed(call, data, blocks.extent(), type),
                blocks,
                Buffers.typed(call, result, blocks.count(ranks.rank()), type),
                Op.resolve(op, type));
    }

    void reduceScatter(@Nullable Object buffer, int[] counts, Datatype type, Op op) {
        Blocks blocks = Blocks.of(Buffers.perRank(ranks.size(), counts));
        on.reduceScatter(Buffers.typed(call, buffer, blocks.extent(), type), blocks, Op.resolve(op, type));
    }

    void scan(TypedBuffer data, TypedBuffer result, Op op, boolean inclusive) {
        if (inclusive) {
            on.scan(one(data), one(result), Op.resolve(op, data.type()));
        } else {
            on.exclusiveScan(one(data), one(result), Op.resolve(op, data.type()));
        }
    }

    void scan(TypedBuffer buffer, Op op, boolean inclusive) {
        if (inclusive) {
            on.scan(one(buffer), Op.resolve(op, buffer.type()));
        } else {
            on.exclusiveScan(one(buffer), Op.resolve(op, buffer.type()));
        }
    }

    private Buf one(TypedBuffer items) {
        return times(items, 1);
    }

    private Buf each(TypedBuffer items) {
        return times(items, ranks.remoteSize());
    }

    private Buf times(TypedBuffer items, long blocks) {
        return Buffers.typed(call, items.buffer(), items.count() * blocks, items.type());
    }

    /** The root's group of an intercommunicator has no blocks of its own. */
    private Buf own(TypedBuffer items, int root) {
        return root == MPI.ROOT || root == MPI.PROC_NULL ? Buf.EMPTY : one(items);
    }

    private Buf whole(VectorBuffer spread, Blocks blocks) {
        return Buffers.typed(call, spread.buffer(), blocks.extent(), spread.type());
    }

    private boolean isRoot(int root) {
        return root == (ranks.isInter() ? MPI.ROOT : ranks.rank());
    }

    private static int root(int root) {
        if (root < 0 && root != MPI.ROOT && root != MPI.PROC_NULL) {
            throw Session.error(ErrorClass.ROOT, "there is no root " + root);
        }
        return root == MPI.ROOT ? Mpi.ROOT : root == MPI.PROC_NULL ? Mpi.PROC_NULL : root;
    }

    private int sources() {
        return ranks.topology().map(topology -> topology.sources().length).orElse(0);
    }

    private int destinations() {
        return ranks.topology().map(topology -> topology.destinations().length).orElse(0);
    }
}
