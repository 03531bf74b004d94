package mpi;

import io.weft.mpi.Blocks;
import io.weft.mpi.Communicator;
import java.util.List;

/** Hands a collective to Weft's call for elements, or to its call for objects. */
record Collective(Communicator ranks) {
    void broadcast(Region buffer, int root) {
        if (!buffer.holdsObjects()) {
            ranks.broadcast(buffer.memory(), root);
        } else if (ranks.rank() == root) {
            var _ = ranks.broadcastObject(buffer.objects(), root);
        } else {
            buffer.store(ranks.broadcastObject(null, root));
        }
    }

    void gather(Region data, BlockBuffer all, int root) {
        if (data.holdsObjects()) {
            List<Object[]> objects = ranks.gatherObjects(data.objects(), root);
            if (ranks.rank() == root) {
                all.store(objects);
            }
        } else if (all.even()) {
            ranks.gather(data.memory(), ranks.rank() == root ? all.memory() : null, root);
        } else if (ranks.rank() == root) {
            ranks.gather(data.memory(), all.memory(), all.blocks().get(), root);
        } else {
            ranks.gather(data.memory(), null, null, root);
        }
    }

    void scatter(BlockBuffer all, Region buffer, int root) {
        if (buffer.holdsObjects()) {
            buffer.store(ranks.scatterObjects(ranks.rank() == root ? all.objects(ranks.size()) : null, root));
        } else if (all.even()) {
            ranks.scatter(ranks.rank() == root ? all.memory() : null, buffer.memory(), root);
        } else if (ranks.rank() == root) {
            ranks.scatter(all.memory(), all.blocks().get(), buffer.memory(), root);
        } else {
            ranks.scatter(null, null, buffer.memory(), root);
        }
    }

    void allGather(Region data, BlockBuffer all) {
        if (data.holdsObjects()) {
            all.store(ranks.allGatherObjects(data.objects()));
        } else if (all.even()) {
            ranks.allGather(data.memory(), all.memory());
        } else {
            ranks.allGather(data.memory(), all.memory(), all.blocks().get());
        }
    }

    /** Each region is the first of equal blocks. */
    void allToAll(Region data, Region buffer) {
        int size = ranks.size();
        if (data.holdsObjects()) {
            allToAll(BlockBuffer.equal(data, size), BlockBuffer.equal(buffer, size));
        } else {
            ranks.allToAll(
                    data.part(0, (long) data.count() * size).memory(),
                    buffer.part(0, (long) buffer.count() * size).memory());
        }
    }

    void allToAll(BlockBuffer data, BlockBuffer buffer) {
        if (data.all().holdsObjects()) {
            buffer.store(ranks.allToAllObjects(data.objects(ranks.size())));
        } else {
            ranks.allToAll(
                    data.memory(),
                    data.blocks().get(),
                    buffer.memory(),
                    buffer.blocks().get());
        }
    }

    void reduce(Region data, Region result, Op op, int root) {
        if (!data.holdsObjects()) {
            ranks.reduce(
                    op.operand(data), ranks.rank() == root ? op.operand(result) : null, op.resolve(data.type()), root);
            return;
        }
        List<Object[]> operands = ranks.gatherObjects(data.objects(), root);
        if (ranks.rank() == root) {
            result.store(op.fold(operands, data));
        }
    }

    void allReduce(Region data, Region result, Op op) {
        if (data.holdsObjects()) {
            result.store(op.fold(ranks.allGatherObjects(data.objects()), data));
        } else {
            ranks.allReduce(op.operand(data), op.operand(result), op.resolve(data.type()));
        }
    }

    void scan(Region data, Region result, Op op) {
        if (data.holdsObjects()) {
            result.store(op.fold(ranks.allGatherObjects(data.objects()).subList(0, ranks.rank() + 1), data));
        } else {
            ranks.scan(op.operand(data), op.operand(result), op.resolve(data.type()));
        }
    }

    void reduceScatter(Region start, Blocks blocks, Region resultStart, Op op) {
        Region result = resultStart.part(0, blocks.count(ranks.rank()));
        if (start.holdsObjects()) {
            result.store(op.fold(
                    ranks.allToAllObjects(new BlockBuffer(start, false, () -> blocks).objects(ranks.size())),
                    start.part(0, result.count())));
        } else {
            ranks.reduceScatter(
                    op.operand(start.part(0, blocks.extent())), blocks, op.operand(result), op.resolve(start.type()));
        }
    }
}
