package io.weft.c;

import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Blocks;
import io.weft.mpi.Communicator;
import io.weft.mpi.Packing;

/** The collectives that combine values, and their operations. */
final class ReductionCalls {
    /** The arguments that most of them begin with. */
    record Operands(long data, long result, long count, Type type, OpHandle operator) {
        boolean isInPlace() {
            return data == Abi.IN_PLACE;
        }

        Buf input(long items) {
            return type.at(isInPlace() ? result : data, items);
        }

        Buf output() {
            return type.at(result, count);
        }

        Op op() {
            return operator.on(type);
        }
    }

    private ReductionCalls() {}

    static OpHandle opCreate(CountWidth width, long function, boolean commutes) {
        return new OpHandle(null, C.checked(function), width, commutes);
    }

    static boolean opCommutative(OpHandle operator) {
        return operator.commutes;
    }

    static void opFree(Cell variable) {
        OpHandle operator = OpHandle.of(variable.get());
        operator.requireFreeable(Abi.ERR_OP);
        operator.free(variable, Abi.OP_NULL);
    }

    static void reduceLocal(Operands given) {
        Packing.reduce(given.type.at(given.data, given.count), given.output(), given.op());
    }

    static void reduce(Operands given, int root, CollectiveMode form) {
        if (root < 0) {
            form.run(all -> all.reduce(Buf.EMPTY, root == Abi.ROOT ? given.output() : null, Op.SUM, root));
        } else if (form.isRoot(root) && given.isInPlace()) {
            form.run(all -> all.reduce(given.output(), given.op(), root));
        } else {
            form.run(all -> all.reduce(
                    given.type.at(given.data, given.count),
                    form.isRoot(root) ? given.output() : null,
                    given.op(),
                    root));
        }
    }

    static void allreduce(Operands given, CollectiveMode form) {
        if (given.isInPlace()) {
            form.run(all -> all.allReduce(given.output(), given.op()));
        } else {
            form.run(all -> all.allReduce(given.input(given.count), given.output(), given.op()));
        }
    }

    static void scan(Operands given, CollectiveMode form) {
        if (given.isInPlace()) {
            form.run(all -> all.scan(given.output(), given.op()));
        } else {
            form.run(all -> all.scan(given.input(given.count), given.output(), given.op()));
        }
    }

    /** The first rank gets nothing, and need not give a place for it. */
    static void exscan(Operands given, CollectiveMode form) {
        if (given.isInPlace() || form.isRoot(0)) {
            form.run(all -> all.exclusiveScan(given.input(given.count), given.op()));
        } else {
            form.run(all -> all.exclusiveScan(given.input(given.count), given.output(), given.op()));
        }
    }

    static void reduceScatterBlock(Operands given, CollectiveMode form) {
        Buf data = given.input(given.count * form.comm().communicator().size());
        if (given.isInPlace()) {
            form.run(all -> all.reduceScatter(data, given.op()));
        } else {
            form.run(all -> all.reduceScatter(data, given.output(), given.op()));
        }
    }

    static void reduceScatter(long input, long result, Cell counts, Type type, OpHandle operator, CollectiveMode form) {
        Communicator ranks = form.comm().communicator();
        Blocks blocks = Blocks.of(counts.longs(ranks.size()));
        Operands given = new Operands(input, result, blocks.count(ranks.rank()), type, operator);
        Buf data = given.input(blocks.extent());
        if (given.isInPlace()) {
            form.run(all -> all.reduceScatter(data, blocks, given.op()));
        } else {
            form.run(all -> all.reduceScatter(data, blocks, given.output(), given.op()));
        }
    }
}
