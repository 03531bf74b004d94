package io.weft.mpi;

import io.weft.memory.Op;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;

/** The layer of {@link Communicator} that lets the commonest calls do without {@code Buf.of}. */
abstract sealed class Shortcuts extends ObjectCalls permits ConstructorCalls {
    Shortcuts(RankState caller, Teams teams) {
        super(caller, teams);
    }

    /** Does {@link #send(Buf, int, int)} on a whole array. */
    public void send(byte[] data, int destination, int tag) {
        sendFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #send(Buf, int, int)} on a whole array. */
    public void send(boolean[] data, int destination, int tag) {
        sendFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #send(Buf, int, int)} on a whole array. */
    public void send(char[] data, int destination, int tag) {
        sendFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #send(Buf, int, int)} on a whole array. */
    public void send(short[] data, int destination, int tag) {
        sendFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #send(Buf, int, int)} on a whole array. */
    public void send(int[] data, int destination, int tag) {
        sendFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #send(Buf, int, int)} on a whole array. */
    public void send(long[] data, int destination, int tag) {
        sendFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #send(Buf, int, int)} on a whole array. */
    public void send(float[] data, int destination, int tag) {
        sendFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #send(Buf, int, int)} on a whole array. */
    public void send(double[] data, int destination, int tag) {
        sendFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #send(Buf, int, int)} from a buffer's position to its limit. */
    public void send(Buffer data, int destination, int tag) {
        sendFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #send(Buf, int, int)} on a segment's bytes. */
    public void send(MemorySegment data, int destination, int tag) {
        sendFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a whole array. */
    public Request sendAsync(byte[] data, int destination, int tag) {
        return sendAsyncFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a whole array. */
    public Request sendAsync(boolean[] data, int destination, int tag) {
        return sendAsyncFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a whole array. */
    public Request sendAsync(char[] data, int destination, int tag) {
        return sendAsyncFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a whole array. */
    public Request sendAsync(short[] data, int destination, int tag) {
        return sendAsyncFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a whole array. */
    public Request sendAsync(int[] data, int destination, int tag) {
        return sendAsyncFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a whole array. */
    public Request sendAsync(long[] data, int destination, int tag) {
        return sendAsyncFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a whole array. */
    public Request sendAsync(float[] data, int destination, int tag) {
        return sendAsyncFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a whole array. */
    public Request sendAsync(double[] data, int destination, int tag) {
        return sendAsyncFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #sendAsync(Buf, int, int)} from a buffer's position to its limit. */
    public Request sendAsync(Buffer data, int destination, int tag) {
        return sendAsyncFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a segment's bytes. */
    public Request sendAsync(MemorySegment data, int destination, int tag) {
        return sendAsyncFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #receive(Buf, int, int)} on a whole array. */
    public Status receive(byte[] buffer, int source, int tag) {
        return receiveInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} on a whole array. */
    public Status receive(boolean[] buffer, int source, int tag) {
        return receiveInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} on a whole array. */
    public Status receive(char[] buffer, int source, int tag) {
        return receiveInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} on a whole array. */
    public Status receive(short[] buffer, int source, int tag) {
        return receiveInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} on a whole array. */
    public Status receive(int[] buffer, int source, int tag) {
        return receiveInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} on a whole array. */
    public Status receive(long[] buffer, int source, int tag) {
        return receiveInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} on a whole array. */
    public Status receive(float[] buffer, int source, int tag) {
        return receiveInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} on a whole array. */
    public Status receive(double[] buffer, int source, int tag) {
        return receiveInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} from a buffer's position to its limit. */
    public Status receive(Buffer buffer, int source, int tag) {
        return receiveInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} on a segment's bytes. */
    public Status receive(MemorySegment buffer, int source, int tag) {
        return receiveInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a whole array. */
    public Request receiveAsync(byte[] buffer, int source, int tag) {
        return receiveAsyncInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a whole array. */
    public Request receiveAsync(boolean[] buffer, int source, int tag) {
        return receiveAsyncInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a whole array. */
    public Request receiveAsync(char[] buffer, int source, int tag) {
        return receiveAsyncInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a whole array. */
    public Request receiveAsync(short[] buffer, int source, int tag) {
        return receiveAsyncInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a whole array. */
    public Request receiveAsync(int[] buffer, int source, int tag) {
        return receiveAsyncInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a whole array. */
    public Request receiveAsync(long[] buffer, int source, int tag) {
        return receiveAsyncInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a whole array. */
    public Request receiveAsync(float[] buffer, int source, int tag) {
        return receiveAsyncInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a whole array. */
    public Request receiveAsync(double[] buffer, int source, int tag) {
        return receiveAsyncInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} from a buffer's position to its limit. */
    public Request receiveAsync(Buffer buffer, int source, int tag) {
        return receiveAsyncInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a segment's bytes. */
    public Request receiveAsync(MemorySegment buffer, int source, int tag) {
        return receiveAsyncInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #broadcast(Buf, int)} on a whole array. */
    public void broadcast(byte[] buffer, int root) {
        broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} on a whole array. */
    public void broadcast(boolean[] buffer, int root) {
        broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} on a whole array. */
    public void broadcast(char[] buffer, int root) {
        broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} on a whole array. */
    public void broadcast(short[] buffer, int root) {
        broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} on a whole array. */
    public void broadcast(int[] buffer, int root) {
        broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} on a whole array. */
    public void broadcast(long[] buffer, int root) {
        broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} on a whole array. */
    public void broadcast(float[] buffer, int root) {
        broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} on a whole array. */
    public void broadcast(double[] buffer, int root) {
        broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} from a buffer's position to its limit. */
    public void broadcast(Buffer buffer, int root) {
        broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} on a segment's bytes. */
    public void broadcast(MemorySegment buffer, int root) {
        broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #allReduce(Buf, Op)} on a whole array. */
    public void allReduce(byte[] buffer, Op op) {
        allReduceIn(caller.input(buffer), op);
    }

    /** Does {@link #allReduce(Buf, Op)} on a whole array. */
    public void allReduce(boolean[] buffer, Op op) {
        allReduceIn(caller.input(buffer), op);
    }

    /** Does {@link #allReduce(Buf, Op)} on a whole array. */
    public void allReduce(char[] buffer, Op op) {
        allReduceIn(caller.input(buffer), op);
    }

    /** Does {@link #allReduce(Buf, Op)} on a whole array. */
    public void allReduce(short[] buffer, Op op) {
        allReduceIn(caller.input(buffer), op);
    }

    /** Does {@link #allReduce(Buf, Op)} on a whole array. */
    public void allReduce(int[] buffer, Op op) {
        allReduceIn(caller.input(buffer), op);
    }

    /** Does {@link #allReduce(Buf, Op)} on a whole array. */
    public void allReduce(long[] buffer, Op op) {
        allReduceIn(caller.input(buffer), op);
    }

    /** Does {@link #allReduce(Buf, Op)} on a whole array. */
    public void allReduce(float[] buffer, Op op) {
        allReduceIn(caller.input(buffer), op);
    }

    /** Does {@link #allReduce(Buf, Op)} on a whole array. */
    public void allReduce(double[] buffer, Op op) {
        allReduceIn(caller.input(buffer), op);
    }

    /** Does {@link #allReduce(Buf, Op)} from a buffer's position to its limit. */
    public void allReduce(Buffer buffer, Op op) {
        allReduceIn(caller.input(buffer), op);
    }

    /** Returns the root's value. */
    public boolean broadcast(boolean value, int root) {
        requireBlocking("broadcast of a value");
        boolean[] one = {value};
        broadcast(one, root);
        return one[0];
    }

    /** Returns the root's value. */
    public int broadcast(int value, int root) {
        requireBlocking("broadcast of a value");
        int[] one = {value};
        broadcast(one, root);
        return one[0];
    }

    /** Returns the root's value. */
    public long broadcast(long value, int root) {
        requireBlocking("broadcast of a value");
        long[] one = {value};
        broadcast(one, root);
        return one[0];
    }

    /** Returns the root's value. */
    public double broadcast(double value, int root) {
        requireBlocking("broadcast of a value");
        double[] one = {value};
        broadcast(one, root);
        return one[0];
    }

    /** Returns the combination of one value from each rank. */
    public boolean allReduce(boolean value, Op op) {
        requireBlocking("allReduce of a value");
        boolean[] one = {value};
        allReduce(one, op);
        return one[0];
    }
}
