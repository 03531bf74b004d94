package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import java.lang.reflect.Array;

/** The collectives of a {@link Communicator} on one value from each rank, which comes and goes in an array of one. */
final class ValueCalls {
    private final Communicator comm;

    ValueCalls(Communicator comm, String call) {
        this.comm = comm;
        comm.state.check(() -> comm.collective.requireBlocking(call + " of a value"));
    }

    <A> A reduce(A one, Op op, int root) {
        comm.reduce(Buf.ofArray(one), op, root);
        return one;
    }

    <R extends Record> R allReduce(R value, Op op) {
        @SuppressWarnings("unchecked")
        R[] one = (R[]) Array.newInstance(value.getClass(), 1);
        one[0] = value;
        comm.allReduce(Buf.ofRecords(one), op);
        return one[0];
    }

    <A> A scan(A one, Op op) {
        comm.scan(Buf.ofArray(one), op);
        return one;
    }

    /** Rank 0's result is left as it was given. */
    private <A> A exclusiveScan(A one, A result, Op op) {
        comm.exclusiveScan(Buf.ofArray(one), Buf.ofArray(result), op);
        return result;
    }

    // A cast turns an infinity into the largest or the smallest integer.
    int exclusiveScan(int value, Op op) {
        return exclusiveScan(new int[] {value}, new int[] {(int) identityOf(op)}, op)[0];
    }

    long exclusiveScan(long value, Op op) {
        return exclusiveScan(new long[] {value}, new long[] {(long) identityOf(op)}, op)[0];
    }

    double exclusiveScan(double value, Op op) {
        return exclusiveScan(new double[] {value}, new double[] {identityOf(op)}, op)[0];
    }

    <A> A allGather(A one, A all) {
        comm.allGather(Buf.ofArray(one), Buf.ofArray(all));
        return all;
    }

    private double identityOf(Op op) {
        if (!(op instanceof Op.Builtin builtin)) {
            throw comm.state.refusal(
                    ErrorClass.OPERATION,
                    "exclusiveScan of a value needs a predefined reduction, whose identity rank 0 gets; pass buffers for any other");
        }
        return switch (builtin) {
            case SUM, OR, XOR, BIT_OR, BIT_XOR -> 0;
            case PRODUCT, AND -> 1;
            case BIT_AND -> -1;
            case MIN -> Double.POSITIVE_INFINITY;
            case MAX -> Double.NEGATIVE_INFINITY;
        };
    }
}
