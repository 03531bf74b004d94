package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.collective.Collectives;
import io.weft.internal.collective.InterCollectives;
import io.weft.internal.collective.schedule.Call;
import io.weft.internal.collective.schedule.Partition;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** The collectives of a {@link Communicator} that combine values. */
final class ReductionCalls {
    private final Communicator comm;
    private final CommunicatorState state;
    private final RankState caller;
    private final CollectiveCalls collective;

    ReductionCalls(Communicator comm) {
        this.comm = comm;
        this.state = comm.state;
        this.caller = comm.state.caller;
        this.collective = comm.collective;
    }

    @SuppressWarnings("ReferenceEquality")
    void allReduce(@Nullable Buf data, @Nullable Buf result, Op op) {
        if (data == null
                || result == null
                || !data.isPlain()
                || !result.isPlain()
                || data.elementType() != result.elementType()
                || data.byteSize() > result.byteSize()
                || !comm.shortPath.tryAllReduce(
                        data.base(),
                        data.byteOffset(),
                        result.base(),
                        result.byteOffset(),
                        data.byteSize(),
                        data.elementType(),
                        op)) {
            Argument input = caller.input(data);
            run(Call.ALL_REDUCE, input, data == result ? input : caller.output(result), op, 0);
        }
    }

    void allReduce(@Nullable Object array, ElementType type, Op op) {
        if (array == null
                || !comm.shortPath.tryAllReduce(
                        array, 0, array, 0, (long) Array.getLength(array) * type.byteSize(), type, op)) {
            runInPlace(Call.ALL_REDUCE, array, op, 0);
        }
    }

    int allReduce(int value, Op op) {
        int[] one = caller.idleFrame().oneInt;
        one[0] = value;
        allReduceOne(one, ElementType.INT, op);
        return one[0];
    }

    long allReduce(long value, Op op) {
        long[] one = caller.idleFrame().oneLong;
        one[0] = value;
        allReduceOne(one, ElementType.LONG, op);
        return one[0];
    }

    double allReduce(double value, Op op) {
        double[] one = caller.idleFrame().oneDouble;
        one[0] = value;
        allReduceOne(one, ElementType.DOUBLE, op);
        return one[0];
    }

    private void allReduceOne(Object one, ElementType type, Op op) {
        if (!comm.shortPath.tryAllReduce(one, 0, one, 0, type.byteSize(), type, op)) {
            collective.requireBlocking("allReduce of a value");
            runInPlace(Call.ALL_REDUCE, one, op, 0);
        }
    }

    void runInPlace(Call call, @Nullable Object buffer, Op op, int root) {
        Argument both = caller.input(buffer);
        run(call, both, both, op, root);
    }

    void run(Call call, Argument input, Argument output, Op op, int root) {
        collective.begin(call);
        try {
            if (collective.inter == null) {
                reduceWithin(call, input, output, op, root);
            } else {
                reduceAcross(collective.inter, call, input, output, op, root);
            }
            collective.succeed();
        } catch (WeftException e) {
            throw state.failed(e);
        } finally {
            caller.leave();
        }
    }

    private void reduceWithin(Call call, Argument input, Argument output, Op given, int root) {
        collective.requireRoot(call, root);
        Op op = reduction(call, input, given);
        if (call != Call.REDUCE || root == comm.rank()) {
            fitResult(call, input, output, given);
        }
        if (call == Call.ALL_REDUCE) {
            collective.start().allReduce(input.span, output.span, op, input.type);
        } else if (call == Call.REDUCE) {
            collective.start().reduce(input.span, output.span, op, input.type, root);
        } else {
            collective.start().scan(input.span, output.span, op, input.type, call == Call.EXCLUSIVE_SCAN);
        }
    }

    private void reduceAcross(InterCollectives across, Call call, Argument input, Argument output, Op given, int root) {
        if (call != Call.REDUCE && call != Call.ALL_REDUCE) {
            state.requireOneGroup(call);
        }
        collective.requireRoot(call, root);
        Op op = root >= 0 ? reduction(call, input, given) : Op.SUM;
        if (call == Call.ALL_REDUCE) {
            fitResult(call, input, output, given);
        } else if (root == Mpi.ROOT) {
            state.requireUsable(call, output, true);
        }
        var _ = collective.start();
        if (call == Call.ALL_REDUCE) {
            across.allReduce(input.span, output.span, op, input.type);
        } else {
            across.reduce(input.span, output.span, op, input.type, root);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void fitResult(Call call, Argument input, Argument output, Op op) {
        requireResultType(call, input, output, op);
        collective.fit(call, output, input.bytes(), true);
        if (input != output) {
            input.separateFrom(output);
        }
    }

    void runReduceScatter(Argument input, @Nullable Blocks blocks, Argument output, Op op, boolean inPlace) {
        Call call = Call.REDUCE_SCATTER;
        collective.begin(call);
        try {
            Op resolved = reduction(call, input, op);
            requireResultType(call, input, output, op);
            if (blocks != null && !blocks.followEachOther()) {
                throw state.error(ErrorClass.ARGUMENT, call + " needs blocks that follow each other");
            }
            Partition partition = blocks == null
                    ? caller.frame().sentBlocks.uniform(collective.blockOf(call, input, comm.size()))
                    : collective.fit(call, input, blocks, comm.size(), caller.frame().sentBlocks, false);
            collective.fit(call, output, partition.bytes(comm.rank()), true);
            if (!inPlace) {
                input.separateFrom(output);
            }
            Collectives within = collective.start();
            if (collective.inter == null) {
                within.reduceScatter(input.span, output.span, partition, resolved, input.type);
            } else {
                collective.inter.reduceScatter(input.span, output.span, partition, resolved, input.type);
            }
            collective.succeed();
        } catch (WeftException e) {
            throw state.failed(e);
        } finally {
            caller.leave();
        }
    }

    private void requireResultType(Call call, Argument input, Argument output, Op op) {
        collective.requireMatchingTypes(call, input, output, input.bytes());
        if (input.isBytesFor(output, op)) {
            throw state.error(
                    ErrorClass.TYPE,
                    call + " of bytes into " + output.noun() + "; give the data the result's type with `as`");
        }
    }

    private Op reduction(Call call, Argument input, Op op) {
        state.requireUsable(call, input, false);
        Op resolved = input.resolve(op);
        if (resolved == null) {
            throw state.error(ErrorClass.OPERATION, call + ": " + input.whyNot(op));
        }
        return resolved;
    }
}
