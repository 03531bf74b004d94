package io.weft.collective;

import io.weft.collective.algorithm.Linear;
import io.weft.collective.algorithm.PrefixDoubling;
import io.weft.collective.board.Board;
import io.weft.collective.board.BoardCollectives;
import io.weft.collective.schedule.Call;
import io.weft.collective.schedule.Islands;
import io.weft.collective.schedule.Neighborhood;
import io.weft.collective.schedule.Partition;
import io.weft.collective.schedule.Schedule;
import io.weft.collective.schedule.Team;
import io.weft.job.Rank;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import io.weft.memory.access.Reducer;
import io.weft.memory.access.Span;
import io.weft.memory.access.TypeMatching;
import io.weft.transport.SharedMemory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of one team. The caller has checked the arguments: each span has exactly the size that the
 * call uses, and an input either is the output (or this member's block of it) or does not overlap it.
 */
public final class Collectives {
    private static final int BLOCK_CALLS_WITHOUT_BOARD = 16;

    private final Team team;
    private final Workshop workshop;
    private final Choices choices;
    private final Planner planner;
    private final @Nullable Islands islands;

    /** The islands follow the transports, and these the placement alone. They are the same unless an island is a process. */
    private final @Nullable Islands hosts;

    private final Runner runner;
    private boolean negotiated;
    private long blockCalls;
    private @Nullable SharedMemory memory;
    private @Nullable BoardCollectives board;

    public Collectives(Team team, Workshop workshop) {
        this.team = team;
        this.workshop = workshop;
        this.planner = workshop.planner;
        this.choices = planner.choices;
        this.islands = islandsOf(team);
        this.hosts = islands == null ? null : hostsOf(team);
        this.negotiated = islands != null && islands.count() > 1;
        this.runner = new Runner(team, workshop);
    }

    /** Returns null if all members are known to be on one island, or if some are of another job. */
    private static @Nullable Islands islandsOf(Team team) {
        Rank self = team.self();
        return self.isOneIsland()
                        || Arrays.stream(team.members())
                                .anyMatch(rank -> rank >= self.job().size())
                ? null
                : new Islands(Arrays.stream(team.members()).map(self::islandOf).toArray(), team.rank());
    }

    private static Islands hostsOf(Team team) {
        int[] hostOf = team.self().job().hosts().places(team.self().job().size());
        return new Islands(
                Arrays.stream(team.members()).map(rank -> hostOf[rank]).toArray(), team.rank());
    }

    /** Returns the groups if a call goes in two levels. Where they are no runs, that changes the order of the members. */
    private static @Nullable Islands levels(@Nullable Islands groups, boolean inOrder) {
        return groups != null && groups.makeLevels() && (!inOrder || groups.areRuns()) ? groups : null;
    }

    private @Nullable Islands levels(boolean inOrder) {
        return levels(islands, inOrder);
    }

    /** Two levels change the grouping of the operands. Where that could change the bits, the transports have no say in it. */
    private @Nullable Islands levels(Op op, ElementType type) {
        boolean builtin = op instanceof Op.Builtin;
        boolean exact = builtin && type != ElementType.DOUBLE && type != ElementType.FLOAT;
        return levels(exact ? islands : hosts, !builtin);
    }

    public Runner runner() {
        return runner;
    }

    public void barrier() {
        int signature = Call.BARRIER.signature(Call.NO_ROOT, 0);
        BoardCollectives shared = board(signature, choices.barrier);
        if (shared != null) {
            shared.barrier(signature);
            return;
        }
        planner.barrier(begin(), levels(false));
        run(signature, workshop.nothing, workshop.nothing);
    }

    public void broadcast(Span buffer, int root) {
        long bytes = buffer.bytes();
        int signature = Call.BROADCAST.signature(root, bytes);
        BoardCollectives shared = board(signature, choices.broadcast);
        if (shared != null) {
            shared.broadcast(signature, buffer, root);
            return;
        }
        planner.broadcast(begin(), levels(false), root, bytes);
        run(signature, buffer, buffer);
    }

    public void reduce(Span input, Span output, Op op, ElementType type, int root) {
        long bytes = input.bytes();
        int signature = signature(Call.REDUCE, root, bytes, op, type);
        BoardCollectives shared = board(signature, choices.reduce, op);
        if (shared != null) {
            shared.reduce(signature, input, output, op, type, root);
            return;
        }
        planner.reduce(runner.begin(op, type), levels(op, type), root, bytes, Reducer.unit(op, type));
        run(signature, input, output);
    }

    public void allReduce(Span input, Span output, Op op, ElementType type) {
        long bytes = input.bytes();
        int signature = signature(Call.ALL_REDUCE, Call.NO_ROOT, bytes, op, type);
        BoardCollectives shared = board(signature, choices.allReduce, op);
        if (shared != null) {
            shared.reduce(signature, input, output, op, type, BoardCollectives.EVERYONE);
            return;
        }
        planner.allReduce(runner.begin(op, type), levels(op, type), bytes, Reducer.unit(op, type));
        run(signature, input, output);
    }

    /** The blocks follow each other. In place, the result goes to the start of the input. */
    public void reduceScatter(Span input, Span output, Partition blocks, Op op, ElementType type) {
        long bytes = input.bytes();
        int signature = signature(Call.REDUCE_SCATTER, Call.NO_ROOT, bytes, op, type);
        planner.reduceScatter(runner.begin(op, type), blocks, bytes);
        run(signature, input, output);
    }

    public void scan(Span input, Span output, Op op, ElementType type, boolean exclusive) {
        Call call = exclusive ? Call.EXCLUSIVE_SCAN : Call.SCAN;
        int signature = signature(call, Call.NO_ROOT, input.bytes(), op, type);
        PrefixDoubling.scan(runner.begin(op, type), input.bytes(), exclusive);
        run(signature, input, output);
    }

    /** Irregular blocks need to be right at the root only. */
    public void gather(Span input, Span output, Partition blocks, int root) {
        planner.gather(begin(), root, blocks, input.bytes());
        run(Call.GATHER.signature(root, commonSize(blocks)), input, output);
    }

    /** Irregular blocks need to be right at the root only. */
    public void scatter(Span input, Span output, Partition blocks, int root) {
        planner.scatter(begin(), root, blocks, output.bytes());
        run(Call.SCATTER.signature(root, commonSize(blocks)), input, output);
    }

    public void allGather(Span input, Span output, Partition blocks) {
        long bytes = blocks.bytes(0, team.size());
        int signature = Call.ALL_GATHER.signature(Call.NO_ROOT, bytes);
        BoardCollectives shared = blocks.isRegular() && BoardCollectives.suitsAllGather(blocks.bytes(0))
                ? boardForBlocks(signature, choices.allGather)
                : null;
        if (shared != null) {
            shared.allGather(signature, input, output);
            return;
        }
        planner.allGather(begin(), blocks.isRegular() ? levels(true) : null, blocks);
        run(signature, input, output);
    }

    /** There is no in-place form here: the input must not overlap the output. */
    public void allToAll(Span input, Partition sent, Span output, Partition received) {
        int signature = Call.ALL_TO_ALL.signature(Call.NO_ROOT, commonSize(sent));
        BoardCollectives shared = sent.isRegular() && BoardCollectives.suitsAllToAll(sent.bytes(0), team.size())
                ? boardForBlocks(signature, choices.allToAll)
                : null;
        if (shared != null) {
            shared.allToAll(signature, input, output);
            return;
        }
        planner.allToAll(begin(), sent, received);
        run(signature, input, output);
    }

    /** Sends block i of the input to the i-th destination, and receives block i of the output from the i-th source. */
    public void exchange(
            Call call, Span input, Partition sent, Span output, Partition received, Neighborhood neighbors) {
        Linear.exchange(begin(), neighbors, sent, received);
        run(call.signature(Call.NO_ROOT, 0), input, output);
    }

    /** Frees this member's share. It waits for no other member. */
    public void close() {
        if (memory != null && workshop.boards.remove(memory)) {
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

    /** The board is made at the first call that can use it, so that a team which has none of those pays nothing. */
    private @Nullable BoardCollectives board(int signature, Choices.Choice choice) {
        if (!choice.mayShare() || runner.isDeferring()) {
            return null;
        }
        if (!negotiated) {
            negotiate(signature);
        }
        if (board != null) {
            int _ = team.begin(signature);
        }
        return board;
    }

    /** The board cuts a vector anywhere, so it cannot reduce whole items. */
    private @Nullable BoardCollectives board(int signature, Choices.Choice choice, Op op) {
        return op instanceof Op.OfItems ? null : board(signature, choice);
    }

    /** Making a communicator takes such a call, so the first few do not count as a need for the board. */
    private @Nullable BoardCollectives boardForBlocks(int signature, Choices.Choice choice) {
        return negotiated || choice.mustShare() || ++blockCalls > BLOCK_CALLS_WITHOUT_BOARD
                ? board(signature, choice)
                : null;
    }

    private void negotiate(int signature) {
        negotiated = true;
        memory = new BoardSetup(team, workshop, runner, signature).negotiate();
        if (memory != null) {
            board = new BoardCollectives(new Board(team, memory.segment()));
            team.self().engine().log().info("shares a board among " + team.size() + " ranks");
        }
    }

    private Schedule begin() {
        return runner.begin();
    }

    private void run(int signature, Span input, Span output) {
        runner.run(signature, input, output);
    }
}
