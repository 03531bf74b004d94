package io.weft.mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.collective.schedule.Call;
import io.weft.internal.shortpath.ShortPath;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks that exchange messages, which never mix with those of another communicator. An intercommunicator has
 * two groups, and each sends to the other.
 *
 * <p>Calls take their data as a {@link io.weft.memory.Buf}, which says the element type and the count. The commonest also take an
 * array, an NIO buffer or a segment as it is. A call that returns no {@link Request} has finished with its buffers when
 * it returns. {@link CollectiveOperations} has the rules of the collectives.
 */
public final class Communicator implements CollectiveOperations, AutoCloseable {
    final RankState caller;
    final CommunicatorState state;
    final ShortPath shortPath;

    // Each family of calls has a class of its own. Those that keep no state and are seldom used are made for each call.
    final PointToPointCalls pointToPoint;
    final CollectiveCalls collective;
    final ExchangeCalls exchanges;
    final ReductionCalls reductions;
    private final BlockCalls blockCalls;

    private volatile Map<String, String> info = Map.of();

    Communicator(RankState caller, Teams teams) {
        this.caller = caller;
        this.state = new CommunicatorState(this, caller, teams);
        this.collective = new CollectiveCalls(this);
        this.shortPath = new ShortPath(
                teams.local(), teams.remote(), collective.collectives, caller.communicators.requests, state::handled);
        this.pointToPoint = new PointToPointCalls(this);
        this.exchanges = new ExchangeCalls(this);
        this.reductions = new ReductionCalls(this);
        this.blockCalls = new BlockCalls(this);
        caller.lock();
        try {
            caller.communicators.open(teams);
        } finally {
            caller.unlock();
        }
    }

    /** Returns this rank's number in the communicator, from 0. */
    public int rank() {
        return state.team.rank();
    }

    /** Returns the number of ranks in the communicator or, if it has two groups, in this rank's. */
    public int size() {
        return state.team.size();
    }

    /** Tells whether it is an intercommunicator: two groups, each of which sends to the other. */
    public boolean isInter() {
        return state.teams.isInter();
    }

    /** Returns the number of ranks that can be sent to, which is {@link #size} unless there are two groups. */
    public int remoteSize() {
        return state.peers.size();
    }

    /** Returns the ranks that {@link #size} counts. */
    public Group group() {
        return new Group(state.team.members(), caller.rank.job().rank());
    }

    /** Returns the ranks that {@link #remoteSize} counts. */
    public Group remoteGroup() {
        return new Group(state.peers.members(), caller.rank.job().rank());
    }

    /** Returns the membership of the job that this communicator stems from. */
    public Mpi mpi() {
        return caller.mpi;
    }

    /** Returns who is told of an error before it is thrown. */
    public ErrorHandler errorHandler() {
        return state.errorHandler;
    }

    /** Sets who is told of an error before it is thrown. Communicators made from this one start with the same. */
    public void setErrorHandler(ErrorHandler handler) {
        state.errorHandler = requireNonNull(handler);
    }

    /**
     * Sends a message, and returns when the buffer may be used again. A message of up to 128 KiB does not wait for its
     * receive, unless the receiver already holds its budget of such messages; a longer one does. Messages from one rank
     * to another are matched in the order that they were sent.
     *
     * @param destination a rank, or {@link Mpi#PROC_NULL}
     * @param tag any number from 0 up
     */
    public void send(Buf data, int destination, int tag) {
        pointToPoint.send(data, destination, tag);
    }

    /** Sends a message, and returns as the mode says. */
    public void send(Buf data, int destination, int tag, SendMode mode) {
        if (mode == SendMode.STANDARD) {
            send(data, destination, tag);
        } else {
            pointToPoint.sendFrom(caller.input(data), destination, tag, requireNonNull(mode));
        }
    }

    /** Starts a {@link #send}. The buffer must not change until the request has ended. */
    public Request sendAsync(Buf data, int destination, int tag) {
        return pointToPoint.sendAsync(data, destination, tag);
    }

    /** Starts a send in a mode. The buffer must not change until the request has ended. */
    public Request sendAsync(Buf data, int destination, int tag, SendMode mode) {
        return mode == SendMode.STANDARD
                ? sendAsync(data, destination, tag)
                : pointToPoint.sendAsyncFrom(caller.input(data), destination, tag, requireNonNull(mode));
    }

    /**
     * Receives a message. It may be shorter than the buffer, whose rest stays as it was. A longer one is cut, and a
     * {@link ErrorClass#TRUNCATED} error. The elements must have the same types in the same order, unless one side has only bytes.
     *
     * @param source a rank, {@link Mpi#ANY_SOURCE} or {@link Mpi#PROC_NULL}
     * @param tag a tag, or {@link Mpi#ANY_TAG}
     */
    public Status receive(Buf buffer, int source, int tag) {
        return pointToPoint.receive(buffer, source, tag);
    }

    /** Starts a {@link #receive}. The buffer must not be used until the request has ended. */
    public Request receiveAsync(Buf buffer, int source, int tag) {
        return pointToPoint.receiveAsync(buffer, source, tag);
    }

    /**
     * Sends and receives at once, so that ranks in a ring or a pair cannot block each other. The buffers may overlap or
     * be the same, at the price of a copy.
     */
    public Status sendReceive(Buf data, int destination, int sendTag, Buf buffer, int source, int receiveTag) {
        return pointToPoint.sendReceive(data, destination, sendTag, buffer, source, receiveTag);
    }

    /** Waits for a message that {@link #receive} would get, and describes it without receiving it. */
    public Status probe(int source, int tag) {
        return pointToPoint.probe(source, tag);
    }

    /** Describes a message that {@link #receive} would get, if one has come. */
    public Optional<Status> tryProbe(int source, int tag) {
        return pointToPoint.tryProbe(source, tag);
    }

    /** Is a {@link #probe} that reserves the message, so that no other thread receives it: MPI's matched probe. */
    public ClaimedMessage claim(int source, int tag) {
        return pointToPoint.claim(source, tag);
    }

    /** Is a {@link #tryProbe} that reserves the message. */
    public Optional<ClaimedMessage> tryClaim(int source, int tag) {
        return pointToPoint.tryClaim(source, tag);
    }

    /** Sets up a send that can be started again and again. The request keeps the buffer alive. */
    public PersistentRequest prepareSend(Buf data, int destination, int tag, SendMode mode) {
        return requests().prepareSend(data, destination, tag, mode);
    }

    /** Sets up a receive that can be started again and again. The request keeps the buffer alive. */
    public PersistentRequest prepareReceive(Buf buffer, int source, int tag) {
        return requests().prepareReceive(buffer, source, tag);
    }

    /** Sets up a send in equal partitions. It is paired for good with the next partitioned receive of its tag. */
    public PartitionedRequest preparePartitionedSend(Buf data, int partitions, int destination, int tag) {
        return requests().preparePartitionedSend(data, partitions, destination, tag);
    }

    /** Sets up a receive in equal partitions. Its source and tag are no wildcards. */
    public PartitionedRequest preparePartitionedReceive(Buf buffer, int partitions, int source, int tag) {
        return requests().preparePartitionedReceive(buffer, partitions, source, tag);
    }

    /** Starts a {@link #sendReceive}. The request has the status of the receive. */
    public Request sendReceiveAsync(Buf data, int destination, int sendTag, Buf buffer, int source, int receiveTag) {
        return requests().sendReceiveAsync(data, destination, sendTag, buffer, source, receiveTag);
    }

    /**
     * Makes a request that ends with a future, which any thread may complete: MPI's generalized request. If the result is
     * a {@link Status}, the request has that. Cancelling the request cancels the future.
     */
    public Request requestOf(CompletableFuture<?> future) {
        return requests().requestOf(future);
    }

    /**
     * Starts a collective, such as {@code async(all -> all.allReduce(buffer, Op.SUM))}. It goes on whenever this rank is in a
     * call, and its buffers belong to Weft until the request has ended.
     *
     * @param collective makes exactly one call, at once
     */
    public Request async(Consumer<CollectiveOperations> collective) {
        return this.collective.async(collective);
    }

    /** Sets up a collective, as for {@link #async}, that can be started again and again. This is a collective call itself. */
    public PersistentRequest prepare(Consumer<CollectiveOperations> collective) {
        return this.collective.prepare(collective);
    }

    @Override
    public void barrier() {
        if (!shortPath.tryBarrier()) {
            collective.barrier();
        }
    }

    @Override
    public void broadcast(Buf buffer, int root) {
        collective.broadcast(buffer, root);
    }

    @Override
    public void reduce(Buf data, @Nullable Buf result, Op op, int root) {
        reductions.run(Call.REDUCE, caller.input(data), caller.output(result), op, root);
    }

    @Override
    public void reduce(Buf buffer, Op op, int root) {
        reductions.runInPlace(Call.REDUCE, buffer, op, root);
    }

    @Override
    public void allReduce(Buf data, Buf result, Op op) {
        reductions.allReduce(data, result, op);
    }

    @Override
    public void allReduce(Buf buffer, Op op) {
        reductions.allReduce(buffer, buffer, op);
    }

    /** Returns the combination of one value from each rank. */
    public int allReduce(int value, Op op) {
        return reductions.allReduce(value, op);
    }

    /** Returns the combination of one value from each rank. */
    public long allReduce(long value, Op op) {
        return reductions.allReduce(value, op);
    }

    /** Returns the combination of one value from each rank. */
    public double allReduce(double value, Op op) {
        return reductions.allReduce(value, op);
    }

    @Override
    public void scan(Buf data, Buf result, Op op) {
        reductions.run(Call.SCAN, caller.input(data), caller.output(result), op, 0);
    }

    @Override
    public void scan(Buf buffer, Op op) {
        reductions.runInPlace(Call.SCAN, buffer, op, 0);
    }

    @Override
    public void exclusiveScan(Buf data, Buf result, Op op) {
        reductions.run(Call.EXCLUSIVE_SCAN, caller.input(data), caller.output(result), op, 0);
    }

    @Override
    public void exclusiveScan(Buf buffer, Op op) {
        reductions.runInPlace(Call.EXCLUSIVE_SCAN, buffer, op, 0);
    }

    @Override
    public void reduceScatter(Buf data, Buf result, Op op) {
        reductions.runReduceScatter(caller.input(data), null, caller.output(result), op, false);
    }

    @Override
    public void reduceScatter(Buf buffer, Op op) {
        reductions.runReduceScatter(caller.input(buffer), null, caller.output(buffer), op, true);
    }

    @Override
    public void reduceScatter(Buf data, Blocks blocks, Buf result, Op op) {
        reductions.runReduceScatter(caller.input(data), requireNonNull(blocks), caller.output(result), op, false);
    }

    @Override
    public void reduceScatter(Buf buffer, Blocks blocks, Op op) {
        reductions.runReduceScatter(caller.input(buffer), requireNonNull(blocks), caller.output(buffer), op, true);
    }

    @Override
    public void neighborAllGather(Buf data, Buf all) {
        exchanges.exchange(Call.NEIGHBOR_ALL_GATHER, caller.input(data), null, caller.output(all), null, 0);
    }

    @Override
    public void neighborAllGather(Buf data, Buf all, Blocks blocks) {
        exchanges.exchange(
                Call.NEIGHBOR_ALL_GATHER, caller.input(data), null, caller.output(all), requireNonNull(blocks), 0);
    }

    @Override
    public void neighborAllToAll(Buf data, Buf buffer) {
        exchanges.exchange(Call.NEIGHBOR_ALL_TO_ALL, caller.input(data), null, caller.output(buffer), null, 0);
    }

    @Override
    public void neighborAllToAll(Buf data, Blocks sent, Buf buffer, Blocks received) {
        exchanges.exchange(
                Call.NEIGHBOR_ALL_TO_ALL,
                caller.input(data),
                requireNonNull(sent),
                caller.output(buffer),
                requireNonNull(received),
                0);
    }

    @Override
    public void neighborAllToAll(List<Buf> data, List<Buf> buffers) {
        neighborAllToAll(
                ExchangeCalls.joined(data),
                Blocks.ofBytes(data),
                ExchangeCalls.joined(buffers),
                Blocks.ofBytes(buffers));
    }

    @Override
    public void gather(Buf data, @Nullable Buf all, int root) {
        blockCalls.collect(Call.GATHER, caller.input(data), caller.output(all), null, root);
    }

    @Override
    public void gather(Buf buffer, int root) {
        blockCalls.gatherInPlace(buffer, null, root);
    }

    @Override
    public void gather(Buf data, @Nullable Buf all, @Nullable Blocks blocks, int root) {
        blockCalls.collect(Call.GATHER, caller.input(data), caller.output(all), BlockCalls.orUnknown(blocks), root);
    }

    @Override
    public void gather(Buf buffer, @Nullable Blocks blocks, int root) {
        blockCalls.gatherInPlace(buffer, BlockCalls.orUnknown(blocks), root);
    }

    @Override
    public void allGather(Buf data, Buf all) {
        blockCalls.allGather(data, all);
    }

    @Override
    public void allGather(Buf all) {
        blockCalls.collect(Call.ALL_GATHER, null, caller.output(all), null, rank());
    }

    @Override
    public void allGather(Buf data, Buf all, Blocks blocks) {
        blockCalls.collect(
                Call.ALL_GATHER, caller.input(data), caller.output(all), BlockCalls.orUnknown(blocks), rank());
    }

    @Override
    public void allGather(Buf all, Blocks blocks) {
        blockCalls.collect(Call.ALL_GATHER, null, caller.output(all), BlockCalls.orUnknown(blocks), rank());
    }

    @Override
    public void scatter(@Nullable Buf all, Buf buffer, int root) {
        blockCalls.distribute(caller.input(all), null, caller.output(buffer), root);
    }

    @Override
    public void scatter(Buf buffer, int root) {
        blockCalls.scatterInPlace(buffer, null, root);
    }

    @Override
    public void scatter(@Nullable Buf all, @Nullable Blocks blocks, Buf buffer, int root) {
        blockCalls.distribute(caller.input(all), BlockCalls.orUnknown(blocks), caller.output(buffer), root);
    }

    @Override
    public void scatter(Buf buffer, @Nullable Blocks blocks, int root) {
        blockCalls.scatterInPlace(buffer, BlockCalls.orUnknown(blocks), root);
    }

    @Override
    public void allToAll(Buf data, Buf buffer) {
        blockCalls.runAllToAll(caller.input(data), null, caller.output(buffer), null);
    }

    @Override
    public void allToAll(Buf buffer) {
        allToAll(buffer, buffer);
    }

    @Override
    public void allToAll(Buf data, Blocks sent, Buf buffer, Blocks received) {
        blockCalls.runAllToAll(
                caller.input(data), BlockCalls.orUnknown(sent), caller.output(buffer), BlockCalls.orUnknown(received));
    }

    @Override
    public void allToAll(Buf buffer, Blocks blocks) {
        allToAll(buffer, blocks, buffer, blocks);
    }

    @Override
    public void allToAll(List<Buf> data, List<Buf> buffers) {
        allToAll(
                ExchangeCalls.joined(data),
                Blocks.ofBytes(data),
                ExchangeCalls.joined(buffers),
                Blocks.ofBytes(buffers));
    }

    /** Receives a message into a new array of its size. */
    public byte[] receiveBytes(int source, int tag) {
        return receiveArray(byte[].class, source, tag);
    }

    /** Receives a message into a new array of its size. */
    public int[] receiveInts(int source, int tag) {
        return receiveArray(int[].class, source, tag);
    }

    /** Receives a message into a new array of its size. */
    public long[] receiveLongs(int source, int tag) {
        return receiveArray(long[].class, source, tag);
    }

    /** Receives a message into a new array of its size. */
    public float[] receiveFloats(int source, int tag) {
        return receiveArray(float[].class, source, tag);
    }

    /** Receives a message into a new array of its size. */
    public double[] receiveDoubles(int source, int tag) {
        return receiveArray(double[].class, source, tag);
    }

    /**
     * Receives a message into a new array of its size. It costs a {@link #claim} before the receive.
     *
     * @param arrayType that of an array of primitives or of {@linkplain Buf#ofRecords records}, such as {@code Particle[].class}
     * @throws WeftException if the message has other types, in which case it stays to be received
     */
    public <A> A receiveArray(Class<A> arrayType, int source, int tag) {
        return objects().receiveArray(arrayType, source, tag);
    }

    /** Sends a copy of a serializable object, or null. It waits for its receive as a {@link #send} of that size does. */
    public void sendObject(@Nullable Object value, int destination, int tag) {
        pointToPoint.sendFrom(objects().serialized(value), destination, tag, SendMode.STANDARD);
    }

    /** Starts a {@link #sendObject}. The object has been copied when this returns. */
    public Request sendObjectAsync(@Nullable Object value, int destination, int tag) {
        return pointToPoint.sendAsyncFrom(objects().serialized(value), destination, tag, SendMode.STANDARD);
    }

    /**
     * Receives an object, which must pass the {@code object_filter} setting. To learn its source or tag, {@link #probe}
     * first. The result is null if null was sent, or the source is {@link Mpi#PROC_NULL}.
     *
     * @throws WeftException if the message is no object, in which case it stays to be received, or not of the type
     */
    public <T> T receiveObject(Class<T> type, int source, int tag) {
        return objects().receiveObject(type, source, tag);
    }

    /** Starts a {@link #receiveObject}, of any size. The status tells the source and the tag. */
    public <T> ResultRequest<T> receiveObjectAsync(Class<T> type, int source, int tag) {
        return objects().receiveObjectAsync(type, source, tag);
    }

    /** Returns the root's object at the root, and a copy of it on the other ranks, whose argument is ignored. */
    public <T> T broadcastObject(@Nullable T value, int root) {
        return objects().broadcastObject(value, root);
    }

    /** Returns copies of all the ranks' objects in rank order at the root, and an empty list on the other ranks. */
    public <T extends @Nullable Object> List<T> gatherObjects(T value, int root) {
        return objects().gatherObjects(value, root);
    }

    /** Returns copies of all the ranks' objects in rank order. */
    public <T extends @Nullable Object> List<T> allGatherObjects(T value) {
        return objects().allGatherObjects(value);
    }

    /** Returns on rank i a copy of the i-th of the root's objects. The other ranks' argument is ignored. */
    public <T> T scatterObjects(@Nullable List<? extends T> values, int root) {
        return objects().scatterObjects(values, root);
    }

    /** Sends each rank the object at its index, and returns what each has sent this one. This is a collective call. */
    public <T extends @Nullable Object> List<T> allToAllObjects(List<? extends T> values) {
        return objects().allToAllObjects(values);
    }

    /** Does {@link #send(Buf, int, int)} on a whole array. */
    public void send(byte[] data, int destination, int tag) {
        pointToPoint.send(data, ElementType.BYTE, destination, tag);
    }

    /** Does {@link #send(Buf, int, int)} on a whole array. */
    public void send(boolean[] data, int destination, int tag) {
        pointToPoint.send(data, ElementType.BOOLEAN, destination, tag);
    }

    /** Does {@link #send(Buf, int, int)} on a whole array. */
    public void send(char[] data, int destination, int tag) {
        pointToPoint.send(data, ElementType.CHAR, destination, tag);
    }

    /** Does {@link #send(Buf, int, int)} on a whole array. */
    public void send(short[] data, int destination, int tag) {
        pointToPoint.send(data, ElementType.SHORT, destination, tag);
    }

    /** Does {@link #send(Buf, int, int)} on a whole array. */
    public void send(int[] data, int destination, int tag) {
        pointToPoint.send(data, ElementType.INT, destination, tag);
    }

    /** Does {@link #send(Buf, int, int)} on a whole array. */
    public void send(long[] data, int destination, int tag) {
        pointToPoint.send(data, ElementType.LONG, destination, tag);
    }

    /** Does {@link #send(Buf, int, int)} on a whole array. */
    public void send(float[] data, int destination, int tag) {
        pointToPoint.send(data, ElementType.FLOAT, destination, tag);
    }

    /** Does {@link #send(Buf, int, int)} on a whole array. */
    public void send(double[] data, int destination, int tag) {
        pointToPoint.send(data, ElementType.DOUBLE, destination, tag);
    }

    /** Does {@link #send(Buf, int, int)} from a buffer's position to its limit. */
    public void send(Buffer data, int destination, int tag) {
        pointToPoint.sendFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #send(Buf, int, int)} on a segment's bytes. */
    public void send(MemorySegment data, int destination, int tag) {
        pointToPoint.sendFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a whole array. */
    public Request sendAsync(byte[] data, int destination, int tag) {
        return pointToPoint.sendAsync(data, ElementType.BYTE, destination, tag);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a whole array. */
    public Request sendAsync(boolean[] data, int destination, int tag) {
        return pointToPoint.sendAsync(data, ElementType.BOOLEAN, destination, tag);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a whole array. */
    public Request sendAsync(char[] data, int destination, int tag) {
        return pointToPoint.sendAsync(data, ElementType.CHAR, destination, tag);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a whole array. */
    public Request sendAsync(short[] data, int destination, int tag) {
        return pointToPoint.sendAsync(data, ElementType.SHORT, destination, tag);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a whole array. */
    public Request sendAsync(int[] data, int destination, int tag) {
        return pointToPoint.sendAsync(data, ElementType.INT, destination, tag);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a whole array. */
    public Request sendAsync(long[] data, int destination, int tag) {
        return pointToPoint.sendAsync(data, ElementType.LONG, destination, tag);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a whole array. */
    public Request sendAsync(float[] data, int destination, int tag) {
        return pointToPoint.sendAsync(data, ElementType.FLOAT, destination, tag);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a whole array. */
    public Request sendAsync(double[] data, int destination, int tag) {
        return pointToPoint.sendAsync(data, ElementType.DOUBLE, destination, tag);
    }

    /** Does {@link #sendAsync(Buf, int, int)} from a buffer's position to its limit. */
    public Request sendAsync(Buffer data, int destination, int tag) {
        return pointToPoint.sendAsyncFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #sendAsync(Buf, int, int)} on a segment's bytes. */
    public Request sendAsync(MemorySegment data, int destination, int tag) {
        return pointToPoint.sendAsyncFrom(caller.input(data), destination, tag, SendMode.STANDARD);
    }

    /** Does {@link #receive(Buf, int, int)} on a whole array. */
    public Status receive(byte[] buffer, int source, int tag) {
        return pointToPoint.receive(buffer, ElementType.BYTE, source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} on a whole array. */
    public Status receive(boolean[] buffer, int source, int tag) {
        return pointToPoint.receive(buffer, ElementType.BOOLEAN, source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} on a whole array. */
    public Status receive(char[] buffer, int source, int tag) {
        return pointToPoint.receive(buffer, ElementType.CHAR, source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} on a whole array. */
    public Status receive(short[] buffer, int source, int tag) {
        return pointToPoint.receive(buffer, ElementType.SHORT, source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} on a whole array. */
    public Status receive(int[] buffer, int source, int tag) {
        return pointToPoint.receive(buffer, ElementType.INT, source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} on a whole array. */
    public Status receive(long[] buffer, int source, int tag) {
        return pointToPoint.receive(buffer, ElementType.LONG, source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} on a whole array. */
    public Status receive(float[] buffer, int source, int tag) {
        return pointToPoint.receive(buffer, ElementType.FLOAT, source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} on a whole array. */
    public Status receive(double[] buffer, int source, int tag) {
        return pointToPoint.receive(buffer, ElementType.DOUBLE, source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} from a buffer's position to its limit. */
    public Status receive(Buffer buffer, int source, int tag) {
        return pointToPoint.receiveInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receive(Buf, int, int)} on a segment's bytes. */
    public Status receive(MemorySegment buffer, int source, int tag) {
        return pointToPoint.receiveInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a whole array. */
    public Request receiveAsync(byte[] buffer, int source, int tag) {
        return pointToPoint.receiveAsync(buffer, ElementType.BYTE, source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a whole array. */
    public Request receiveAsync(boolean[] buffer, int source, int tag) {
        return pointToPoint.receiveAsync(buffer, ElementType.BOOLEAN, source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a whole array. */
    public Request receiveAsync(char[] buffer, int source, int tag) {
        return pointToPoint.receiveAsync(buffer, ElementType.CHAR, source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a whole array. */
    public Request receiveAsync(short[] buffer, int source, int tag) {
        return pointToPoint.receiveAsync(buffer, ElementType.SHORT, source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a whole array. */
    public Request receiveAsync(int[] buffer, int source, int tag) {
        return pointToPoint.receiveAsync(buffer, ElementType.INT, source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a whole array. */
    public Request receiveAsync(long[] buffer, int source, int tag) {
        return pointToPoint.receiveAsync(buffer, ElementType.LONG, source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a whole array. */
    public Request receiveAsync(float[] buffer, int source, int tag) {
        return pointToPoint.receiveAsync(buffer, ElementType.FLOAT, source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a whole array. */
    public Request receiveAsync(double[] buffer, int source, int tag) {
        return pointToPoint.receiveAsync(buffer, ElementType.DOUBLE, source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} from a buffer's position to its limit. */
    public Request receiveAsync(Buffer buffer, int source, int tag) {
        return pointToPoint.receiveAsyncInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #receiveAsync(Buf, int, int)} on a segment's bytes. */
    public Request receiveAsync(MemorySegment buffer, int source, int tag) {
        return pointToPoint.receiveAsyncInto(caller.output(buffer), source, tag);
    }

    /** Does {@link #broadcast(Buf, int)} on a whole array. */
    public void broadcast(byte[] buffer, int root) {
        collective.broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} on a whole array. */
    public void broadcast(boolean[] buffer, int root) {
        collective.broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} on a whole array. */
    public void broadcast(char[] buffer, int root) {
        collective.broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} on a whole array. */
    public void broadcast(short[] buffer, int root) {
        collective.broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} on a whole array. */
    public void broadcast(int[] buffer, int root) {
        collective.broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} on a whole array. */
    public void broadcast(long[] buffer, int root) {
        collective.broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} on a whole array. */
    public void broadcast(float[] buffer, int root) {
        collective.broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} on a whole array. */
    public void broadcast(double[] buffer, int root) {
        collective.broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} from a buffer's position to its limit. */
    public void broadcast(Buffer buffer, int root) {
        collective.broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #broadcast(Buf, int)} on a segment's bytes. */
    public void broadcast(MemorySegment buffer, int root) {
        collective.broadcastIn(caller.output(buffer), root);
    }

    /** Does {@link #allReduce(Buf, Op)} on a whole array. */
    public void allReduce(byte[] buffer, Op op) {
        reductions.allReduce(buffer, ElementType.BYTE, op);
    }

    /** Does {@link #allReduce(Buf, Op)} on a whole array. */
    public void allReduce(boolean[] buffer, Op op) {
        reductions.allReduce(buffer, ElementType.BOOLEAN, op);
    }

    /** Does {@link #allReduce(Buf, Op)} on a whole array. */
    public void allReduce(char[] buffer, Op op) {
        reductions.allReduce(buffer, ElementType.CHAR, op);
    }

    /** Does {@link #allReduce(Buf, Op)} on a whole array. */
    public void allReduce(short[] buffer, Op op) {
        reductions.allReduce(buffer, ElementType.SHORT, op);
    }

    /** Does {@link #allReduce(Buf, Op)} on a whole array. */
    public void allReduce(int[] buffer, Op op) {
        reductions.allReduce(buffer, ElementType.INT, op);
    }

    /** Does {@link #allReduce(Buf, Op)} on a whole array. */
    public void allReduce(long[] buffer, Op op) {
        reductions.allReduce(buffer, ElementType.LONG, op);
    }

    /** Does {@link #allReduce(Buf, Op)} on a whole array. */
    public void allReduce(float[] buffer, Op op) {
        reductions.allReduce(buffer, ElementType.FLOAT, op);
    }

    /** Does {@link #allReduce(Buf, Op)} on a whole array. */
    public void allReduce(double[] buffer, Op op) {
        reductions.allReduce(buffer, ElementType.DOUBLE, op);
    }

    /** Does {@link #allReduce(Buf, Op)} from a buffer's position to its limit. */
    public void allReduce(Buffer buffer, Op op) {
        reductions.runInPlace(Call.ALL_REDUCE, buffer, op, 0);
    }

    /** Returns the root's value. */
    public boolean broadcast(boolean value, int root) {
        collective.requireBlocking("broadcast of a value");
        boolean[] one = {value};
        broadcast(one, root);
        return one[0];
    }

    /** Returns the root's value. */
    public int broadcast(int value, int root) {
        collective.requireBlocking("broadcast of a value");
        int[] one = {value};
        broadcast(one, root);
        return one[0];
    }

    /** Returns the root's value. */
    public long broadcast(long value, int root) {
        collective.requireBlocking("broadcast of a value");
        long[] one = {value};
        broadcast(one, root);
        return one[0];
    }

    /** Returns the root's value. */
    public double broadcast(double value, int root) {
        collective.requireBlocking("broadcast of a value");
        double[] one = {value};
        broadcast(one, root);
        return one[0];
    }

    /** Returns the combination of one value from each rank. */
    public boolean allReduce(boolean value, Op op) {
        collective.requireBlocking("allReduce of a value");
        boolean[] one = {value};
        allReduce(one, op);
        return one[0];
    }

    /** Returns the combination of one record from each rank, as by {@link Op#MIN_LOCATION}. */
    public <R extends Record> R allReduce(R value, Op op) {
        return new ValueCalls(this, "allReduce").allReduce(value, op);
    }

    /** Returns the combination of one value from each rank at the root, and the rank's own value elsewhere. */
    public int reduce(int value, Op op, int root) {
        return new ValueCalls(this, "reduce").reduce(new int[] {value}, op, root)[0];
    }

    /** Returns the combination of one value from each rank at the root, and the rank's own value elsewhere. */
    public long reduce(long value, Op op, int root) {
        return new ValueCalls(this, "reduce").reduce(new long[] {value}, op, root)[0];
    }

    /** Returns the combination of one value from each rank at the root, and the rank's own value elsewhere. */
    public double reduce(double value, Op op, int root) {
        return new ValueCalls(this, "reduce").reduce(new double[] {value}, op, root)[0];
    }

    /** Returns the combination of the values of the ranks up to and including this one. */
    public int scan(int value, Op op) {
        return new ValueCalls(this, "scan").scan(new int[] {value}, op)[0];
    }

    /** Returns the combination of the values of the ranks up to and including this one. */
    public long scan(long value, Op op) {
        return new ValueCalls(this, "scan").scan(new long[] {value}, op)[0];
    }

    /** Returns the combination of the values of the ranks up to and including this one. */
    public double scan(double value, Op op) {
        return new ValueCalls(this, "scan").scan(new double[] {value}, op)[0];
    }

    /** Returns a predefined reduction of the values of the ranks before this one. Rank 0 gets its identity, such as 0 for a sum. */
    public int exclusiveScan(int value, Op op) {
        return new ValueCalls(this, "exclusiveScan").exclusiveScan(value, op);
    }

    /** Returns a predefined reduction of the values of the ranks before this one. Rank 0 gets its identity, such as 0 for a sum. */
    public long exclusiveScan(long value, Op op) {
        return new ValueCalls(this, "exclusiveScan").exclusiveScan(value, op);
    }

    /** Returns a predefined reduction of the values of the ranks before this one. Rank 0 gets its identity, such as 0 for a sum. */
    public double exclusiveScan(double value, Op op) {
        return new ValueCalls(this, "exclusiveScan").exclusiveScan(value, op);
    }

    /** Returns one value from each rank, in rank order. */
    public int[] allGather(int value) {
        return new ValueCalls(this, "allGather").allGather(new int[] {value}, new int[remoteSize()]);
    }

    /** Returns one value from each rank, in rank order. */
    public long[] allGather(long value) {
        return new ValueCalls(this, "allGather").allGather(new long[] {value}, new long[remoteSize()]);
    }

    /** Returns one value from each rank, in rank order. */
    public double[] allGather(double value) {
        return new ValueCalls(this, "allGather").allGather(new double[] {value}, new double[remoteSize()]);
    }

    /**
     * Returns the ranks' arrays one after another at the root, and an empty array elsewhere. Their lengths may differ. It costs an
     * all-gather of one long from each rank, the gather, and the new array.
     *
     * @param data an array of primitives or of {@linkplain Buf#ofRecords records}, as for every call on arrays
     */
    public <A> A gatherArrays(A data, int root) {
        return new ArrayCalls(this, "gatherArrays").gather(data, root);
    }

    /** Is {@link #gatherArrays} that returns the result on every rank. It costs two all-gathers and the new array. */
    public <A> A allGatherArrays(A data) {
        return new ArrayCalls(this, "allGatherArrays").allGather(data);
    }

    /**
     * Returns this rank's block of the root's array. It costs a scatter of one long to each rank, the scatter, and the new array.
     *
     * @param all on the other ranks, any array of the same type, such as an empty one
     * @param blocks the other ranks may give null
     */
    public <A> A scatterArrays(A all, @Nullable Blocks blocks, int root) {
        return new ArrayCalls(this, "scatterArrays").scatter(all, blocks, root);
    }

    /** Is {@link #scatterArrays(Object, Blocks, int)} with {@linkplain Blocks#even even} blocks. */
    public <A> A scatterArrays(A all, int root) {
        return new ArrayCalls(this, "scatterArrays").scatterEvenly(all, root);
    }

    /**
     * Sends each rank its block of an array, and returns what all have sent this one, in rank order. It costs an all-to-all of one
     * long for each pair of ranks, the all-to-all of the data, and the new array.
     */
    public <A> A allToAllArrays(A data, Blocks sent) {
        return new ArrayCalls(this, "allToAllArrays").allToAll(data, sent);
    }

    /** Is {@link #allToAllArrays} among the neighbors of the {@link Topology}. Both of its exchanges reach only those. */
    public <A> A neighborAllToAllArrays(A data, Blocks sent) {
        return new ArrayCalls(this, "neighborAllToAllArrays").neighborAllToAll(data, sent);
    }

    /**
     * Sends each element of an array to a rank, and returns what all have sent this one: in rank order, and from one rank in the
     * order of its array. It costs a copy that is grouped by rank, and an {@link #allToAllArrays}.
     *
     * @param destination gives the rank for the element at an index
     */
    public <A> A redistribute(A data, IntUnaryOperator destination) {
        return new ArrayCalls(this, "redistribute").redistribute(data, destination);
    }

    /**
     * Returns the elements at some indices of an array of which each rank holds a block. This is a collective call. It costs three
     * all-to-alls, of the counts, the indices and the elements, and two copies of each of those two. A repeated index travels again.
     *
     * @param own this rank's block
     * @param blocks the same on all ranks
     * @param indices into the whole array, in any order
     */
    public <A> A gatherByIndex(A own, Blocks blocks, long[] indices) {
        return new ArrayCalls(this, "gatherByIndex").gatherByIndex(own, blocks, indices);
    }

    /** Returns the values that are kept on the communicator. They are disposed of when it is closed. */
    public Attributes attributes() {
        return state.attributes;
    }

    /** Makes a communicator of the same ranks and topology, with copies of the attributes. This is a collective call. */
    public Communicator duplicate() {
        return duplicateAsync().result();
    }

    /** Starts a {@link #duplicate}. */
    public ResultRequest<Communicator> duplicateAsync() {
        return constructors().duplicateAsync();
    }

    /**
     * Makes one communicator for each color, and returns this rank's. Its ranks are ordered by key, and then as they are
     * here. This is a collective call.
     */
    public Communicator split(int color, int key) {
        return constructors().split(color, key);
    }

    /** Is {@link #split(int, int)} in which a rank with no color gets nothing, as does one whose color the other group lacks. */
    public Optional<Communicator> split(OptionalInt color, int key) {
        return constructors().split(color, key);
    }

    /** Splits the ranks by their machine, on which they can share memory: MPI's split-type. */
    public Optional<Communicator> splitByHost(boolean taking, int key) {
        return constructors().splitByHost(taking, key);
    }

    /**
     * Makes a communicator of a part of this rank's group. This is a collective call of all ranks, which may give
     * different groups that have no rank in common. A rank that is not in its group gets nothing.
     */
    public Optional<Communicator> create(Group group) {
        return constructors().create(group);
    }

    /** Is {@link #create} that only the ranks of the group call. The tag tells apart calls of several threads. */
    public Optional<Communicator> createAmong(Group group, int tag) {
        return constructors().createAmong(group, tag);
    }

    /**
     * Makes one group of the two of an intercommunicator. This is a collective call.
     *
     * @param high whether this rank's group comes second, if the other says the opposite
     */
    public Communicator merge(boolean high) {
        return constructors().merge(high);
    }

    /** Compares two communicators by their ranks. */
    public Similarity compare(Communicator other) {
        return constructors().compare(other);
    }

    /** Returns this rank's neighbors, if the communicator was made with any. */
    public Optional<Topology> topology() {
        return Optional.ofNullable(state.topology);
    }

    /** Returns the grid of a communicator that has one. */
    public Cartesian cartesian() {
        return topologies().cartesian();
    }

    /**
     * Makes a communicator whose ranks lie on a grid. This is a collective call. Ranks beyond the grid get nothing.
     *
     * @see Cartesian#balance
     */
    public Optional<Communicator> withGrid(int[] dimensions, boolean[] periodic) {
        return topologies().withGrid(dimensions, periodic);
    }

    /** Cuts a grid into slices that keep some dimensions, and returns this rank's. This is a collective call. */
    public Communicator sliceGrid(boolean... kept) {
        return topologies().sliceGrid(kept);
    }

    /** Makes a communicator from the neighbors of every rank. This is a collective call. Ranks beyond the graph get nothing. */
    public Optional<Communicator> withGraph(int[][] neighbors) {
        return topologies().withGraph(neighbors);
    }

    /** Makes a communicator in which each rank gives the edges that meet it. This is a collective call. */
    public Communicator withNeighbors(DistributedGraph own) {
        return topologies().withNeighbors(own);
    }

    /** Is {@link #withNeighbors(DistributedGraph)} for the ranks that this one receives from, and those that it sends to. */
    public Communicator withNeighbors(int[] sources, int[] destinations) {
        return topologies().withNeighbors(sources, destinations);
    }

    /** Is {@link #withNeighbors(int[], int[])} for neighbors that this rank both receives from and sends to. */
    public Communicator withNeighbors(int[] neighbors) {
        return withNeighbors(neighbors, neighbors);
    }

    /** Makes a communicator from edges that any rank may give. This is a collective call. */
    public Communicator withEdges(List<DistributedGraph.Edge> edges) {
        return topologies().withEdges(edges);
    }

    /**
     * Makes an intercommunicator with a group that has none of these ranks. This is a collective call of both groups.
     *
     * @param leader the rank here that speaks for this group, and whose other arguments count
     * @param common a communicator that has both leaders
     * @param remoteLeader the other leader's rank in that
     * @param tag tells apart calls between the same leaders
     */
    public Communicator link(int leader, @Nullable Communicator common, int remoteLeader, int tag) {
        return meetings().link(leader, common, remoteLeader, tag);
    }

    /**
     * Waits for a group to {@link #connect}, and makes an intercommunicator with it. This is a collective call.
     *
     * @param port a port that the root has opened; the other ranks may give null
     */
    public Communicator accept(@Nullable Port port, int root) {
        return meetings().accept(port, root);
    }

    /**
     * Makes an intercommunicator with the group that accepts on a port. This is a collective call. It fails if the other
     * has not accepted within the {@code handshake_timeout} setting.
     *
     * @param portName the {@linkplain Port#name() name}; only the root's counts
     */
    public Communicator connect(@Nullable String portName, int root) {
        return meetings().connect(portName, root);
    }

    /**
     * Starts a new job, and makes an intercommunicator with its ranks, for which it is their {@link Mpi#parent()}. This is
     * a collective call.
     *
     * @param programs what the new ranks run, in their order; only the root's count
     */
    public Communicator spawn(@Nullable List<Spawn> programs, int root) {
        return meetings().spawn(programs, root);
    }

    /** Returns the ranks that are known to have died, in the order that this became known. It only grows. */
    public Group failedRanks() {
        return recovery().failedRanks();
    }

    /**
     * Accepts the first few deaths of {@link #failedRanks}, so that they no longer fail a receive from any rank.
     *
     * @return how many are accepted now
     */
    public int acknowledgeFailures(int count) {
        return recovery().acknowledgeFailures(count);
    }

    /**
     * Makes the calls on this communicator throw {@link ErrorClass#REVOKED} on all its ranks, also those under way. Only
     * the calls for recovery and {@code close} still work. It waits for no other rank.
     */
    public void revoke() {
        recovery().revoke();
    }

    /** Tells whether this rank has learnt of a {@link #revoke}. */
    public boolean isRevoked() {
        return caller.failures.isRevoked(state.team.context());
    }

    /** Makes a communicator of the ranks that are alive, in their order. All of those call it, and no death makes it fail. */
    public Communicator shrink() {
        return shrinkAsync().result();
    }

    /** Starts a {@link #shrink}. */
    public ResultRequest<Communicator> shrinkAsync() {
        return recovery().shrinkAsync();
    }

    /** Gives all survivors the same answer. All of those call it, and no death makes it fail. */
    public Agreement agree(int flags) {
        return agreeAsync(flags).result();
    }

    /** Starts an {@link #agree}. */
    public ResultRequest<Agreement> agreeAsync(int flags) {
        return recovery().agreeAsync(flags);
    }

    /**
     * Returns the part of its implementation that is of a class, as {@code java.sql.Wrapper} does. Windows, files, OpenSHMEM and the bindings are
     * built on those parts, and a program has no use for them.
     *
     * @throws WeftException if it has no such part
     */
    public <T> T unwrap(Class<T> part) {
        Object found = part.isInstance(shortPath) ? shortPath : state.teams.whole();
        if (!part.isInstance(found)) {
            throw state.error(ErrorClass.ARGUMENT, "a communicator has no part of " + part);
        }
        return part.cast(found);
    }

    /** Returns the name that it was given on this rank, or the empty string. */
    public String name() {
        return state.teams.whole().name();
    }

    /** Names the communicator on this rank. */
    public void setName(String newName) {
        state.teams.whole().setName(requireNonNull(newName));
    }

    /** Returns the hints that it was given. Weft keeps them, and needs none. */
    public Map<String, String> info() {
        return info;
    }

    /** Adds hints, which replace those of the same keys. */
    public void setInfo(Map<String, String> hints) {
        Map<String, String> merged = new LinkedHashMap<>(info);
        merged.putAll(hints);
        info = Collections.unmodifiableMap(merged);
    }

    /** Ends the whole job, and never returns. The launcher exits with the given status; a job of threads throws instead. */
    @SuppressWarnings("DoNotCallSuggester")
    public void abort(int status) {
        throw caller.rank.job().abort(status);
    }

    /** Closes it once all its ranks have called this, and have delivered their buffered and freed sends on it. */
    public void disconnect() {
        caller.drive(caller.engine.flushed(state.team.context()), true);
        barrier();
        close();
    }

    /**
     * Frees the communicator on this rank, without waiting for the others. Requests under way still end. Its other
     * messages are dropped, now or when they come, and the synchronous send of such a message fails.
     */
    @Override
    public void close() {
        if (state.closed) {
            return;
        }
        state.attributes.clear();
        state.closed = true;
        caller.lock();
        try {
            shortPath.close();
            collective.collectives.close();
            caller.communicators.close(state.teams);
            retireContexts();
        } finally {
            caller.unlock();
        }
        if (state.union != null) {
            state.union.close();
        }
    }

    /** A collective under way goes on posting receives, unless it has failed. */
    private void retireContexts() {
        if (!caller.isClosed()) {
            caller.engine.retire(state.team.context());
            if (state.teams.whole().fault() != null) {
                caller.engine.retire(state.team.collectiveContext());
            }
        }
    }

    private RequestCalls requests() {
        return new RequestCalls(this);
    }

    private ObjectCalls objects() {
        return new ObjectCalls(this);
    }

    ConstructorCalls constructors() {
        return new ConstructorCalls(this);
    }

    private TopologyCalls topologies() {
        return new TopologyCalls(this);
    }

    private IntercommCalls meetings() {
        return new IntercommCalls(this);
    }

    private RecoveryCalls recovery() {
        return new RecoveryCalls(this);
    }

    @Override
    public String toString() {
        return "rank " + rank() + " of " + size() + (name().isEmpty() ? "" : " in " + name());
    }
}
