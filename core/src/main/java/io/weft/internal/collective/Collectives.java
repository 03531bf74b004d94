package io.weft.internal.collective;

import io.weft.internal.bootstrap.Rank;
import io.weft.internal.buffer.Reducer;
import io.weft.internal.buffer.Span;
import io.weft.internal.buffer.TypeMatching;
import io.weft.internal.collective.algorithm.Linear;
import io.weft.internal.collective.algorithm.PrefixDoubling;
import io.weft.internal.collective.schedule.Call;
import io.weft.internal.collective.schedule.Neighborhood;
import io.weft.internal.collective.schedule.NodeTopology;
import io.weft.internal.collective.schedule.Partition;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.collective.shm.BlockExchange;
import io.weft.internal.collective.shm.SharedMemoryCollectives;
import io.weft.internal.collective.shm.SharedSlots;
import io.weft.internal.transport.SharedMemory;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of one team. The caller has checked the arguments: each span has exactly the size that the
 * call uses, and an input either is the output (or this member's block of it) or does not overlap it.
 */
public final class Collectives {
    private static final int BLOCK_CALLS_BEFORE_SHARING = 16;
    /** A long block counts as several calls. */
    private static final int BLOCK_BYTES_AS_CALL = 64 * 1024;

    /** From here on, a vector or a block in a GPU's memory goes as messages, which stay on the devices. One more step then costs little. */
    private static final int LONG_BYTES = 512 * 1024;

    private static final int BARRIER_SIGNATURE = Call.BARRIER.signature(Call.NO_ROOT, 0);

    private final Team team;
    private final CollectiveContext context;
    private final DecisionTable decisions;
    private final ScheduleBuilder builder;
    private final @Nullable NodeTopology nodes;

    /** The nodes follow the transports, and these the placement alone. They are the same unless a node is a process. */
    private final @Nullable NodeTopology hosts;

    private final ScheduleRunner runner;
    private boolean negotiated;
    private long blockCalls;
    private @Nullable SharedMemory memory;
    private @Nullable SharedMemoryCollectives sharedPath;

    /** Set from the first message of a collective to its end, and so for good if it throws. */
    public boolean unfinished;

    /** Null until the short path may make such a call. */
    private @Nullable SharedMemoryCollectives shortBarriers;

    private @Nullable SharedMemoryCollectives shortAllReduces;
    private @Nullable SharedMemoryCollectives shortBroadcasts;
    private @Nullable BlockExchange shortAllGathers;
    private final Span shortInput = new Span();
    private final Span shortOutput = new Span();

    /** The last short allreduce, whose checks and signature hold for another of its kind. */
    private Op.@Nullable Builtin shortOp;

    private @Nullable ElementType shortType;
    private long shortBytes;
    private int shortSignature;

    public Collectives(Team team, CollectiveContext context) {
        this.team = team;
        this.context = context;
        this.builder = context.builder;
        this.decisions = builder.decisions;
        this.nodes = nodesOf(team);
        this.hosts = nodes == null ? null : hostsOf(team);
        this.negotiated = nodes != null && nodes.count() > 1;
        this.runner = new ScheduleRunner(team, context);
    }

    /** Returns null if all members are known to be on one node, or if some are of another job. */
    private static @Nullable NodeTopology nodesOf(Team team) {
        Rank self = team.self();
        return self.isOneNode() || team.hasJoinedRanks()
                ? null
                : new NodeTopology(
                        Arrays.stream(team.members()).map(self::nodeOf).toArray(), team.rank());
    }

    private static NodeTopology hostsOf(Team team) {
        int[] hostOf = team.self().job().hosts().places(team.self().job().size());
        return new NodeTopology(
                Arrays.stream(team.members()).map(rank -> hostOf[rank]).toArray(), team.rank());
    }

    /** Returns the groups if a call goes in two levels. Where their members are not consecutive, that changes the order of the members. */
    private static @Nullable NodeTopology levels(@Nullable NodeTopology groups, boolean inOrder) {
        return groups != null && groups.hasTwoLevels() && (!inOrder || groups.areConsecutive()) ? groups : null;
    }

    private @Nullable NodeTopology levels(boolean inOrder) {
        return levels(nodes, inOrder);
    }

    /** Two levels change the grouping of the operands. Where that could change the bits, the transports have no say in it. */
    private @Nullable NodeTopology levels(Op op, ElementType type) {
        boolean mayRound = type == ElementType.DOUBLE || type == ElementType.FLOAT || op instanceof Op.OfItems;
        return levels(mayRound ? hosts : nodes, !(op instanceof Op.Builtin));
    }

    public ScheduleRunner runner() {
        return runner;
    }

    /** Makes a barrier if an earlier one has gone through shared memory, and tells whether it has. */
    public boolean tryShortBarrier() {
        if (shortBarriers == null || unfinished || runner.deferrer != null) {
            return false;
        }
        unfinished = true;
        int _ = team.begin(BARRIER_SIGNATURE);
        shortBarriers.barrier(BARRIER_SIGNATURE);
        unfinished = false;
        return true;
    }

    /** Is {@link #tryShortBarrier} for an allreduce of a few numbers. It checks the reduction, and the buffers lie in {@link Storage}. */
    @SuppressWarnings("ReferenceEquality")
    public boolean tryShortAllReduce(
            Object input, long inputOffset, Object output, long outputOffset, long bytes, ElementType type, Op op) {
        if (shortAllReduces == null
                || unfinished
                || runner.deferrer != null
                || !(op instanceof Op.Builtin builtin)
                || ((builtin != shortOp || type != shortType || bytes != shortBytes)
                        && !tryPreparingShort(builtin, type, bytes))) {
            return false;
        }
        unfinished = true;
        int _ = team.begin(shortSignature);
        shortAllReduces.allReduceShort(
                shortSignature, input, inputOffset, output, outputOffset, (int) bytes, type, builtin);
        unfinished = false;
        return true;
    }

    /** Makes a broadcast if an earlier one has used shared memory, and tells whether it has. */
    public boolean tryShortBroadcast(Object storage, long offset, long bytes, int root) {
        if (shortBroadcasts == null || bytes >= LONG_BYTES || unfinished || runner.deferrer != null) {
            return false;
        }
        int signature = Call.BROADCAST.signature(root, bytes);
        unfinished = true;
        int _ = team.begin(signature);
        shortBroadcasts.broadcast(signature, shortOutput.wrap(storage, offset, bytes), root);
        shortOutput.forget();
        unfinished = false;
        return true;
    }

    /** Does the same for an allgather of equal blocks, between buffers that do not overlap. */
    public boolean tryShortAllGather(Object input, long inputOffset, Object output, long outputOffset, long block) {
        if (shortAllGathers == null
                || block >= LONG_BYTES
                || unfinished
                || runner.deferrer != null
                || !BlockExchange.suitsAllGather(block, team.size())) {
            return false;
        }
        long bytes = block * team.size();
        int signature = Call.ALL_GATHER.signature(Call.NO_ROOT, bytes);
        unfinished = true;
        int _ = team.begin(signature);
        shortAllGathers.allGather(
                signature, shortInput.wrap(input, inputOffset, block), shortOutput.wrap(output, outputOffset, bytes));
        shortInput.forget();
        shortOutput.forget();
        unfinished = false;
        return true;
    }

    private boolean tryPreparingShort(Op.Builtin op, ElementType type, long bytes) {
        if (bytes == 0
                || bytes > SharedSlots.INLINE_BYTES
                || type.byteSize() < Integer.BYTES
                || !Reducer.supports(op, type)) {
            return false;
        }
        shortOp = op;
        shortType = type;
        shortBytes = bytes;
        shortSignature = signature(Call.ALL_REDUCE, Call.NO_ROOT, bytes, op, type);
        return true;
    }

    public void barrier() {
        int signature = BARRIER_SIGNATURE;
        SharedMemoryCollectives shared = sharedPath(signature, decisions.barrier, 0, context.nothing, context.nothing);
        if (shared != null) {
            shortBarriers = shared;
            shared.barrier(signature);
            return;
        }
        builder.barrier(runner.begin(), levels(false));
        runner.run(signature, context.nothing, context.nothing);
    }

    public void broadcast(Span buffer, int root) {
        long bytes = buffer.bytes();
        int signature = Call.BROADCAST.signature(root, bytes);
        SharedMemoryCollectives shared = sharedPath(signature, decisions.broadcast, bytes, buffer, buffer);
        if (shared != null) {
            shortBroadcasts = shared;
            shared.broadcast(signature, buffer, root);
            return;
        }
        builder.broadcast(runner.begin(), levels(false), root, bytes);
        runner.run(signature, buffer, buffer);
    }

    public void reduce(Span input, Span output, Op op, ElementType type, int root) {
        long bytes = input.bytes();
        int signature = signature(Call.REDUCE, root, bytes, op, type);
        SharedMemoryCollectives shared = sharedForReduction(signature, decisions.reduce, op, input, output);
        if (shared != null) {
            shared.reduce(signature, input, output, op, type, root);
            return;
        }
        builder.reduce(runner.begin(op, type), levels(op, type), root, bytes, Reducer.unit(op, type));
        runner.run(signature, input, output);
    }

    public void allReduce(Span input, Span output, Op op, ElementType type) {
        long bytes = input.bytes();
        int signature = signature(Call.ALL_REDUCE, Call.NO_ROOT, bytes, op, type);
        SharedMemoryCollectives shared = sharedForReduction(signature, decisions.allReduce, op, input, output);
        if (shared != null) {
            shortAllReduces = shared;
            shared.reduce(signature, input, output, op, type, SharedMemoryCollectives.EVERYONE);
            return;
        }
        builder.allReduce(runner.begin(op, type), levels(op, type), bytes, Reducer.unit(op, type));
        runner.run(signature, input, output);
    }

    /** The blocks follow each other. In place, the result goes to the start of the input. */
    public void reduceScatter(Span input, Span output, Partition blocks, Op op, ElementType type) {
        long bytes = input.bytes();
        int signature = signature(Call.REDUCE_SCATTER, Call.NO_ROOT, bytes, op, type);
        builder.reduceScatter(runner.begin(op, type), blocks, bytes);
        runner.run(signature, input, output);
    }

    public void scan(Span input, Span output, Op op, ElementType type, boolean exclusive) {
        Call call = exclusive ? Call.EXCLUSIVE_SCAN : Call.SCAN;
        int signature = signature(call, Call.NO_ROOT, input.bytes(), op, type);
        PrefixDoubling.scan(runner.begin(op, type), input.bytes(), exclusive);
        runner.run(signature, input, output);
    }

    /** Irregular blocks need to be right at the root only. */
    public void gather(Span input, Span output, Partition blocks, int root) {
        builder.gather(runner.begin(), root, blocks, input.bytes());
        runner.run(Call.GATHER.signature(root, commonSize(blocks)), input, output);
    }

    /** Irregular blocks need to be right at the root only. */
    public void scatter(Span input, Span output, Partition blocks, int root) {
        builder.scatter(runner.begin(), root, blocks, output.bytes());
        runner.run(Call.SCATTER.signature(root, commonSize(blocks)), input, output);
    }

    public void allGather(Span input, Span output, Partition blocks) {
        long bytes = blocks.bytes(0, team.size());
        int signature = Call.ALL_GATHER.signature(Call.NO_ROOT, bytes);
        SharedMemoryCollectives shared =
                blocks.isRegular() && BlockExchange.suitsAllGather(blocks.bytes(0), team.size())
                        ? sharedForBlocks(signature, decisions.allGather, blocks.bytes(0), input, output)
                        : null;
        if (shared != null) {
            shortAllGathers = shared.blocks();
            shared.blocks().allGather(signature, input, output);
            return;
        }
        builder.allGather(runner.begin(), blocks.isRegular() ? levels(true) : null, blocks);
        runner.run(signature, input, output);
    }

    /** There is no in-place form here: the input must not overlap the output. */
    public void allToAll(Span input, Partition sent, Span output, Partition received) {
        int signature = Call.ALL_TO_ALL.signature(Call.NO_ROOT, commonSize(sent));
        SharedMemoryCollectives shared = sent.isRegular() && BlockExchange.suitsAllToAll(sent.bytes(0), team.size())
                ? sharedForBlocks(signature, decisions.allToAll, sent.bytes(0), input, output)
                : null;
        if (shared != null) {
            shared.blocks().allToAll(signature, input, output);
            return;
        }
        builder.allToAll(runner.begin(), sent, received);
        runner.run(signature, input, output);
    }

    /** Sends block i of the input to the i-th destination, and receives block i of the output from the i-th source. */
    public void exchange(
            Call call, Span input, Partition sent, Span output, Partition received, Neighborhood neighbors) {
        Linear.exchange(runner.begin(), neighbors, sent, received);
        runner.run(call.signature(Call.NO_ROOT, 0), input, output);
    }

    /** Frees this member's share. It waits for no other member. */
    public void close() {
        if (memory != null && context.regions.remove(memory)) {
            memory.close();
        }
    }

    private static long commonSize(Partition blocks) {
        return blocks.isRegular() ? blocks.bytes(0) : -1;
    }

    @SuppressWarnings("EnumOrdinal")
    private static int signature(Call call, int root, long bytes, Op op, ElementType type) {
        int opCode = op instanceof Op.Builtin builtin ? builtin.ordinal() + 1 : 0;
        int types = op instanceof Op.OfItems items ? TypeMatching.word(items.type(), bytes) : type.ordinal();
        return call.signature(root, (bytes << Byte.SIZE | opCode) << Short.SIZE | types);
    }

    /**
     * Begins a call in shared memory, or returns null if it goes as messages. The memory is set up at the first call that can use it, so that
     * a team which has none of those pays nothing.
     */
    private @Nullable SharedMemoryCollectives sharedPath(
            int signature, DecisionTable.Choice choice, long bytes, Span input, Span output) {
        if (!choice.mayShare() || runner.isDeferring()) {
            return null;
        }
        if (!negotiated) {
            negotiate(signature);
        }
        if (sharedPath == null) {
            return null;
        }
        int _ = team.begin(signature);
        // All members must take the same way, and only each knows where its own buffers lie. So they vote.
        boolean onDevice = bytes >= LONG_BYTES
                && sharedPath.anyMember(signature, bytes, input.isOnDevice() || output.isOnDevice());
        return onDevice ? null : sharedPath;
    }

    /** The shared-memory path cuts a vector anywhere, so it cannot reduce whole items. */
    private @Nullable SharedMemoryCollectives sharedForReduction(
            int signature, DecisionTable.Choice choice, Op op, Span input, Span output) {
        return op instanceof Op.OfItems ? null : sharedPath(signature, choice, input.bytes(), input, output);
    }

    /** Making a communicator takes such a call, so the first few do not count as a need for shared memory. */
    private @Nullable SharedMemoryCollectives sharedForBlocks(
            int signature, DecisionTable.Choice choice, long block, Span input, Span output) {
        blockCalls += 1 + block / BLOCK_BYTES_AS_CALL;
        return negotiated || choice.mustShare() || blockCalls > BLOCK_CALLS_BEFORE_SHARING
                ? sharedPath(signature, choice, block, input, output)
                : null;
    }

    private void negotiate(int signature) {
        negotiated = true;
        memory = new SharedMemorySetup(team, context, runner, signature).negotiate();
        if (memory != null) {
            sharedPath = new SharedMemoryCollectives(new SharedSlots(team, memory.segment()));
            team.self().engine().log().info("collectives use shared memory among " + team.size() + " ranks");
        }
    }
}
