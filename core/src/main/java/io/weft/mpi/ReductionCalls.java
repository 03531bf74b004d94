package io.weft.mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.collective.Collectives;
import io.weft.internal.collective.InterCollectives;
import io.weft.internal.collective.schedule.Call;
import io.weft.internal.collective.schedule.Partition;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Communicator} with the collectives that combine values. */
abstract sealed class ReductionCalls extends CollectiveCalls permits ExchangeCalls {
    ReductionCalls(RankState caller, Teams teams) {
        super(caller, teams);
    }

    @Override
    public void reduce(Buf data, @Nullable Buf result, Op op, int root) {
        reduce(Call.REDUCE, caller.input(data), caller.output(result), op, root);
    }

    @Override
    public void reduce(Buf buffer, Op op, int root) {
        Argument both = caller.input(buffer);
        reduce(Call.REDUCE, both, both, op, root);
    }

    @Override
    public void allReduce(Buf data, Buf result, Op op) {
        reduce(Call.ALL_REDUCE, caller.input(data), caller.output(result), op, 0);
    }

    @Override
    public void allReduce(Buf buffer, Op op) {
        allReduceIn(caller.input(buffer), op);
    }

    /** Returns the combination of one value from each rank. */
    public int allReduce(int value, Op op) {
        int[] one = caller.frame().oneInt;
        Argument buffer = scalar(one);
        one[0] = value;
        allReduceIn(buffer, op);
        return one[0];
    }

    /** Returns the combination of one value from each rank. */
    public long allReduce(long value, Op op) {
        long[] one = caller.frame().oneLong;
        Argument buffer = scalar(one);
        one[0] = value;
        allReduceIn(buffer, op);
        return one[0];
    }

    /** Returns the combination of one value from each rank. */
    public double allReduce(double value, Op op) {
        double[] one = caller.frame().oneDouble;
        Argument buffer = scalar(one);
        one[0] = value;
        allReduceIn(buffer, op);
        return one[0];
    }

    @Override
    public void scan(Buf data, Buf result, Op op) {
        reduce(Call.SCAN, caller.input(data), caller.output(result), op, 0);
    }

    @Override
    public void scan(Buf buffer, Op op) {
        Argument both = caller.input(buffer);
        reduce(Call.SCAN, both, both, op, 0);
    }

    @Override
    public void exclusiveScan(Buf data, Buf result, Op op) {
        reduce(Call.EXCLUSIVE_SCAN, caller.input(data), caller.output(result), op, 0);
    }

    @Override
    public void exclusiveScan(Buf buffer, Op op) {
        Argument both = caller.input(buffer);
        reduce(Call.EXCLUSIVE_SCAN, both, both, op, 0);
    }

    @Override
    public void reduceScatter(Buf data, Buf result, Op op) {
        reduceScatter(caller.input(data), null, caller.output(result), op, false);
    }

    @Override
    public void reduceScatter(Buf buffer, Op op) {
        reduceScatter(caller.input(buffer), null, caller.output(buffer), op, true);
    }

    @Override
    public void reduceScatter(Buf data, Blocks blocks, Buf result, Op op) {
        reduceScatter(caller.input(data), requireNonNull(blocks), caller.output(result), op, false);
    }

    @Override
    public void reduceScatter(Buf buffer, Blocks blocks, Op op) {
        reduceScatter(caller.input(buffer), requireNonNull(blocks), caller.output(buffer), op, true);
    }

    private Argument scalar(Object one) {
        requireBlocking("allReduce of a value");
        return caller.input(one);
    }

    final void allReduceIn(Argument buffer, Op op) {
        reduce(Call.ALL_REDUCE, buffer, buffer, op, 0);
    }

    private void reduce(Call call, Argument input, Argument output, Op op, int root) {
        begin(call);
        try {
            if (inter == null) {
                reduceWithin(call, input, output, op, root);
            } else {
                reduceAcross(inter, call, input, output, op, root);
            }
            succeed();
        } catch (WeftException e) {
            throw failed(e);
        } finally {
            caller.leave();
        }
    }

    private void reduceWithin(Call call, Argument input, Argument output, Op given, int root) {
        requireRoot(call, root);
        Op op = reduction(call, input, given);
        if (call != Call.REDUCE || root == rank()) {
            fitResult(call, input, output, given);
        }
        if (call == Call.ALL_REDUCE) {
            start().allReduce(input.span, output.span, op, input.type);
        } else if (call == Call.REDUCE) {
            start().reduce(input.span, output.span, op, input.type, root);
        } else {
            start().scan(input.span, output.span, op, input.type, call == Call.EXCLUSIVE_SCAN);
        }
    }

    private void reduceAcross(InterCollectives across, Call call, Argument input, Argument output, Op given, int root) {
        if (call != Call.REDUCE && call != Call.ALL_REDUCE) {
            requireOneGroup(call);
        }
        requireRoot(call, root);
        Op op = root >= 0 ? reduction(call, input, given) : Op.SUM;
        if (call == Call.ALL_REDUCE) {
            fitResult(call, input, output, given);
        } else if (root == Mpi.ROOT) {
            requireUsable(call, output, true);
        }
        var _ = start();
        if (call == Call.ALL_REDUCE) {
            across.allReduce(input.span, output.span, op, input.type);
        } else {
            across.reduce(input.span, output.span, op, input.type, root);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void fitResult(Call call, Argument input, Argument output, Op op) {
        requireResultType(call, input, output, op);
        fit(call, output, input.bytes(), true);
        if (input != output) {
            input.separateFrom(output);
        }
    }

    private void reduceScatter(Argument input, @Nullable Blocks blocks, Argument output, Op op, boolean inPlace) {
        Call call = Call.REDUCE_SCATTER;
        begin(call);
        try {
            Op resolved = reduction(call, input, op);
            requireResultType(call, input, output, op);
            if (blocks != null && !blocks.followEachOther()) {
                throw error(ErrorClass.ARGUMENT, call + " needs blocks that follow each other");
            }
            Partition partition = blocks == null
                    ? caller.frame().sentBlocks.uniform(blockOf(call, input, size()))
                    : fit(call, input, blocks, size(), caller.frame().sentBlocks, false);
            fit(call, output, partition.bytes(rank()), true);
            if (!inPlace) {
                input.separateFrom(output);
            }
            Collectives within = start();
            if (inter == null) {
                within.reduceScatter(input.span, output.span, partition, resolved, input.type);
            } else {
                inter.reduceScatter(input.span, output.span, partition, resolved, input.type);
            }
            succeed();
        } catch (WeftException e) {
            throw failed(e);
        } finally {
            caller.leave();
        }
    }

    private void requireResultType(Call call, Argument input, Argument output, Op op) {
        requireMatchingTypes(call, input, output, input.bytes());
        if (input.isBytesFor(output, op)) {
            throw error(
                    ErrorClass.TYPE,
                    call + " of bytes into " + output.noun() + "; give the data the result's type with `as`");
        }
    }

    private Op reduction(Call call, Argument input, Op op) {
        requireUsable(call, input, false);
        Op resolved = input.resolve(op);
        if (resolved == null) {
            throw error(ErrorClass.OPERATION, call + ": " + input.whyNot(op));
        }
        return resolved;
    }
}
