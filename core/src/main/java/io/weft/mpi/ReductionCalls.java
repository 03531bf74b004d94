package io.weft.mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.collective.schedule.Call;
import io.weft.collective.schedule.Partition;
import io.weft.collective.schedule.Team;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.memory.access.Reducer;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Communicator} with the collectives that combine values. */
abstract sealed class ReductionCalls extends CollectiveCalls permits BlockCalls {
    ReductionCalls(Caller caller, Team team) {
        super(caller, team);
    }

    /** Combines the ranks' data, element by element, into the root's result. The other ranks may give null. */
    public void reduce(Buf data, @Nullable Buf result, Op op, int root) {
        reduce(Call.REDUCE, caller.input(data), caller.output(result), op, root);
    }

    /** Reduces in place: the root's buffer gets the result, and the others' stay as they are. */
    public void reduce(Buf buffer, Op op, int root) {
        Argument both = caller.input(buffer);
        reduce(Call.REDUCE, both, both, op, root);
    }

    /** Combines the ranks' data, element by element, into every rank's result. All get the same bits. */
    public void allReduce(Buf data, Buf result, Op op) {
        reduce(Call.ALL_REDUCE, caller.input(data), caller.output(result), op, 0);
    }

    /** Reduces to every rank, in place. */
    public void allReduce(Buf buffer, Op op) {
        allReduceIn(caller.input(buffer), op);
    }

    /** Returns the combination of one value from each rank. */
    public int allReduce(int value, Op op) {
        Argument buffer = caller.input(caller.oneInt);
        caller.oneInt[0] = value;
        allReduceIn(buffer, op);
        return caller.oneInt[0];
    }

    /** Returns the combination of one value from each rank. */
    public long allReduce(long value, Op op) {
        Argument buffer = caller.input(caller.oneLong);
        caller.oneLong[0] = value;
        allReduceIn(buffer, op);
        return caller.oneLong[0];
    }

    /** Returns the combination of one value from each rank. */
    public double allReduce(double value, Op op) {
        Argument buffer = caller.input(caller.oneDouble);
        caller.oneDouble[0] = value;
        allReduceIn(buffer, op);
        return caller.oneDouble[0];
    }

    /** Gives each rank the combination of the data of the ranks up to and including itself. */
    public void scan(Buf data, Buf result, Op op) {
        reduce(Call.SCAN, caller.input(data), caller.output(result), op, 0);
    }

    /** Scans in place. */
    public void scan(Buf buffer, Op op) {
        Argument both = caller.input(buffer);
        reduce(Call.SCAN, both, both, op, 0);
    }

    /** Gives each rank the combination of the data of the ranks before it. Rank 0's result stays as it is. */
    public void exclusiveScan(Buf data, Buf result, Op op) {
        reduce(Call.EXCLUSIVE_SCAN, caller.input(data), caller.output(result), op, 0);
    }

    /** Scans exclusively, in place. */
    public void exclusiveScan(Buf buffer, Op op) {
        Argument both = caller.input(buffer);
        reduce(Call.EXCLUSIVE_SCAN, both, both, op, 0);
    }

    /** Reduces data that consists of one equal block per rank, and gives each rank its block of the result. */
    public void reduceScatter(Buf data, Buf result, Op op) {
        reduceScatter(caller.input(data), null, caller.output(result), op, false);
    }

    /** Reduces and scatters equal blocks in place. A rank's block of the result goes to the start of its buffer. */
    public void reduceScatter(Buf buffer, Op op) {
        reduceScatter(caller.input(buffer), null, caller.output(buffer), op, true);
    }

    /** Reduces, and gives each rank its block of the result. The blocks must follow each other. */
    public void reduceScatter(Buf data, Blocks blocks, Buf result, Op op) {
        reduceScatter(caller.input(data), requireNonNull(blocks), caller.output(result), op, false);
    }

    /** Reduces and scatters blocks in place. A rank's block of the result goes to the start of its buffer. */
    public void reduceScatter(Buf buffer, Blocks blocks, Op op) {
        reduceScatter(caller.input(buffer), requireNonNull(blocks), caller.output(buffer), op, true);
    }

    final void allReduceIn(Argument buffer, Op op) {
        reduce(Call.ALL_REDUCE, buffer, buffer, op, 0);
    }

    @SuppressWarnings("ReferenceEquality")
    private void reduce(Call call, Argument input, Argument output, Op op, int root) {
        begin(call);
        try {
            requireRoot(call, root);
            requireReducible(call, input, op);
            if (call != Call.REDUCE || root == rank()) {
                requireMatchingTypes(call, input, output);
                fit(call, output, input.bytes(), true);
                if (input != output) {
                    separate(input, output);
                }
            }
            if (call == Call.ALL_REDUCE) {
                start().allReduce(input.span, output.span, op, input.type);
            } else if (call == Call.REDUCE) {
                start().reduce(input.span, output.span, op, input.type, root);
            } else {
                start().scan(input.span, output.span, op, input.type, call == Call.EXCLUSIVE_SCAN);
            }
            succeed();
        } finally {
            caller.leave();
        }
    }

    private void reduceScatter(Argument input, @Nullable Blocks blocks, Argument output, Op op, boolean inPlace) {
        Call call = Call.REDUCE_SCATTER;
        begin(call);
        try {
            requireReducible(call, input, op);
            requireMatchingTypes(call, input, output);
            if (blocks != null && !blocks.followEachOther()) {
                throw error(ErrorClass.ARGUMENT, call + " needs blocks that follow each other");
            }
            Partition partition = blocks == null
                    ? caller.sentBlocks.uniform(blockOf(call, input))
                    : fit(call, input, blocks, caller.sentBlocks, false);
            fit(call, output, partition.bytes(rank()), true);
            if (!inPlace) {
                separate(input, output);
            }
            start().reduceScatter(input.span, output.span, partition, op, input.type);
            succeed();
        } finally {
            caller.leave();
        }
    }

    private void requireReducible(Call call, Argument input, Op op) {
        requireUsable(call, input, false);
        if (op == null) {
            throw error(ErrorClass.OPERATION, call + " with a reduction that is null");
        }
        if (input.bytes() > 0 && !Reducer.supports(op, input.type)) {
            String name = op instanceof Op.Builtin ? op.toString() : "this reduction";
            throw error(ErrorClass.OPERATION, call + ": " + name + " is not defined for " + input.type + "s");
        }
    }
}
