package io.weft.collective;

import io.weft.collective.algorithm.Bruck;
import io.weft.collective.algorithm.Butterfly;
import io.weft.collective.algorithm.Dissemination;
import io.weft.collective.algorithm.Linear;
import io.weft.collective.algorithm.Pairwise;
import io.weft.collective.algorithm.PrefixDoubling;
import io.weft.collective.algorithm.Ring;
import io.weft.collective.algorithm.Trees;
import io.weft.collective.board.Board;
import io.weft.collective.board.BoardCollectives;
import io.weft.collective.schedule.Call;
import io.weft.collective.schedule.Neighbourhood;
import io.weft.collective.schedule.Partition;
import io.weft.collective.schedule.Schedule;
import io.weft.collective.schedule.Team;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import io.weft.memory.access.Reducer;
import io.weft.memory.access.Span;
import io.weft.transport.SharedMemory;
import org.jspecify.annotations.Nullable;

/**
 * The collectives of one team. The caller has checked the arguments: each span has exactly the size that the
 * call uses, and an input either is the output (or this member's block of it) or does not overlap it.
 */
public final class Collectives {
    private final Team team;
    private final Workshop workshop;
    private final Choices choices;
    private final Runner runner;
    private boolean negotiated;
    private @Nullable SharedMemory memory;
    private @Nullable BoardCollectives board;

    public Collectives(Team team, Workshop workshop) {
        this.team = team;
        this.workshop = workshop;
        this.choices = workshop.choices;
        this.runner = new Runner(team, workshop);
    }

    public Runner runner() {
        return runner;
    }

    public void barrier() {
        int signature = Call.BARRIER.signature(Call.NO_ROOT, 0);
        BoardCollectives shared = board(choices.barrier);
        if (shared != null) {
            shared.barrier(signature);
            return;
        }
        Dissemination.barrier(begin());
        run(signature, workshop.nothing, workshop.nothing);
    }

    public void broadcast(Span buffer, int root) {
        long bytes = buffer.bytes();
        int signature = Call.BROADCAST.signature(root, bytes);
        BoardCollectives shared = board(choices.broadcast);
        if (shared != null) {
            shared.broadcast(signature, buffer, root);
            return;
        }
        if (choices.broadcastsByRing(bytes, team.size())) {
            Ring.broadcast(begin(), root, workshop.partition.even(bytes, team.size(), Long.BYTES));
        } else {
            Trees.broadcast(begin(), root, bytes);
        }
        run(signature, buffer, buffer);
    }

    public void reduce(Span input, Span output, Op op, ElementType type, int root) {
        long bytes = input.bytes();
        int signature = signature(Call.REDUCE, root, bytes, op, type);
        BoardCollectives shared = board(choices.reduce, op);
        if (shared != null) {
            shared.reduce(signature, input, output, op, type, root);
            return;
        }
        if (choices.reducesPairwise(bytes, team.size())) {
            Pairwise.reduce(
                    runner.begin(op, type), root, workshop.partition.even(bytes, team.size(), Reducer.unit(op, type)));
        } else {
            Trees.reduce(runner.begin(op, type), root, Schedule.OUTPUT, bytes);
        }
        run(signature, input, output);
    }

    public void allReduce(Span input, Span output, Op op, ElementType type) {
        long bytes = input.bytes();
        int signature = signature(Call.ALL_REDUCE, Call.NO_ROOT, bytes, op, type);
        BoardCollectives shared = board(choices.allReduce, op);
        if (shared != null) {
            shared.reduce(signature, input, output, op, type, BoardCollectives.EVERYONE);
            return;
        }
        if (choices.allReducesByHalving(bytes)) {
            Butterfly.halving(runner.begin(op, type), bytes, Reducer.unit(op, type));
        } else {
            Butterfly.doubling(runner.begin(op, type), bytes);
        }
        run(signature, input, output);
    }

    /** The blocks follow each other. In place, the result goes to the start of the input. */
    public void reduceScatter(Span input, Span output, Partition blocks, Op op, ElementType type) {
        long bytes = input.bytes();
        int signature = signature(Call.REDUCE_SCATTER, Call.NO_ROOT, bytes, op, type);
        Schedule schedule = runner.begin(op, type);
        if (choices.reduceScattersPairwise(bytes, team.size())) {
            Pairwise.reduceScatter(schedule, blocks, Schedule.OUTPUT);
        } else {
            long whole = schedule.scratch(team.rank() == 0 ? bytes : 0);
            Trees.reduce(schedule, 0, whole, bytes);
            schedule.await();
            Trees.scatter(schedule, 0, whole, blocks);
        }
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
        if (!blocks.isRegular() || choices.gathersLinearly(input.bytes(), team.size())) {
            Linear.gather(begin(), root, Schedule.INPUT, input.bytes(), blocks);
        } else {
            Trees.gather(begin(), root, blocks);
        }
        run(Call.GATHER.signature(root, commonSize(blocks)), input, output);
    }

    /** Irregular blocks need to be right at the root only. */
    public void scatter(Span input, Span output, Partition blocks, int root) {
        if (!blocks.isRegular() || choices.scattersLinearly(output.bytes(), team.size())) {
            Linear.scatter(begin(), root, output.bytes(), blocks);
        } else {
            Trees.scatter(begin(), root, Schedule.INPUT, blocks);
        }
        run(Call.SCATTER.signature(root, commonSize(blocks)), input, output);
    }

    public void allGather(Span input, Span output, Partition blocks) {
        long bytes = blocks.bytes(0, team.size());
        if (choices.allGathersByRing(bytes, team.size())) {
            Ring.allGather(begin(), blocks);
        } else {
            Bruck.allGather(begin(), blocks);
        }
        run(Call.ALL_GATHER.signature(Call.NO_ROOT, bytes), input, output);
    }

    /** There is no in-place form here: the input must not overlap the output. */
    public void allToAll(Span input, Partition sent, Span output, Partition received) {
        if (!sent.isRegular() || choices.exchangesPairwise(sent.bytes(0), team.size())) {
            Pairwise.allToAll(begin(), sent, received);
        } else {
            Bruck.allToAll(begin(), sent.bytes(0));
        }
        run(Call.ALL_TO_ALL.signature(Call.NO_ROOT, commonSize(sent)), input, output);
    }

    /** Sends block i of the input to the i-th destination, and receives block i of the output from the i-th source. */
    public void exchange(
            Call call, Span input, Partition sent, Span output, Partition received, Neighbourhood neighbours) {
        Linear.exchange(begin(), neighbours, sent, received);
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
        return call.signature(root, (bytes << Byte.SIZE | opCode) << Byte.SIZE | type.ordinal());
    }

    /** The board is made at the first call that can use it, so that a team which has none of those pays nothing. */
    private @Nullable BoardCollectives board(Choices.Choice choice) {
        if (!choice.mayShare() || runner.isDeferring()) {
            return null;
        }
        if (!negotiated) {
            negotiate();
        }
        return board;
    }

    /** The board cuts a vector anywhere, so it cannot reduce whole items. */
    private @Nullable BoardCollectives board(Choices.Choice choice, Op op) {
        return op instanceof Op.OfItems ? null : board(choice);
    }

    private void negotiate() {
        negotiated = true;
        memory = new BoardSetup(team, workshop, runner).negotiate();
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
