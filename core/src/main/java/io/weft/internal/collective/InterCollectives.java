package io.weft.internal.collective;

import io.weft.internal.buffer.Span;
import io.weft.internal.collective.algorithm.Trees;
import io.weft.internal.collective.schedule.Call;
import io.weft.internal.collective.schedule.Partition;
import io.weft.internal.collective.schedule.Schedule;
import io.weft.internal.collective.schedule.Team;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.util.stream.IntStream;

/**
 * The collectives of an intercommunicator, between the two sides of a team, in which each side gets what the other gives. A side works among
 * itself along a tree, and its first member deals with the other side.
 */
public final class InterCollectives {
    /** In place of a root on the other side: this member is the root. */
    public static final int ROOT = -4;

    private final ScheduleRunner runner;
    private final int first;
    private final int rank;
    private final int size;
    private final int otherFirst;
    private final int otherSize;

    /** This member's side is the first {@code size} members of the team if it is {@code low}, and otherwise the last. */
    public InterCollectives(Team team, ScheduleRunner runner, int size, boolean low) {
        this.runner = runner;
        this.size = size;
        this.otherSize = team.size() - size;
        this.first = low ? 0 : otherSize;
        this.otherFirst = low ? size : 0;
        this.rank = team.rank() - first;
    }

    /** Returns the members of the other side, by their numbers in the team. */
    public int[] others() {
        return IntStream.range(otherFirst, otherFirst + otherSize).toArray();
    }

    /** A root that is negative and not {@link #ROOT} is another member of this side. */
    public void broadcast(Span buffer, int root) {
        Schedule schedule = runner.begin();
        if (root == ROOT) {
            across(schedule).send(0, Schedule.OUTPUT, buffer.bytes());
        } else if (root >= 0) {
            if (rank == 0) {
                across(schedule).receive(root, Schedule.OUTPUT, buffer.bytes());
                schedule.await();
            }
            Trees.broadcast(inside(schedule), 0, buffer.bytes());
        }
        run(Call.BROADCAST, buffer, buffer);
    }

    /** The root is as for {@link #broadcast}. */
    public void reduce(Span input, Span output, Op op, ElementType type, int root) {
        Schedule schedule = runner.begin(op, type);
        if (root == ROOT) {
            across(schedule).receive(0, Schedule.OUTPUT, output.bytes());
        } else if (root >= 0) {
            reduceAndSend(schedule, input.bytes(), root);
        }
        run(Call.REDUCE, input, output);
    }

    public void allReduce(Span input, Span output, Op op, ElementType type) {
        Schedule schedule = runner.begin(op, type);
        swapResults(schedule, input.bytes(), Schedule.OUTPUT);
        Trees.broadcast(inside(schedule), 0, input.bytes());
        run(Call.ALL_REDUCE, input, output);
    }

    public void reduceScatter(Span input, Span output, Partition blocks, Op op, ElementType type) {
        Schedule schedule = runner.begin(op, type);
        long whole = schedule.scratch(rank == 0 ? input.bytes() : 0);
        swapResults(schedule, input.bytes(), whole);
        Trees.scatter(inside(schedule), 0, whole, blocks);
        run(Call.REDUCE_SCATTER, input, output);
    }

    private void swapResults(Schedule schedule, long bytes, long theirs) {
        reduceAndSend(schedule, bytes, 0);
        if (rank == 0) {
            schedule.receive(0, theirs, bytes);
        }
        schedule.await();
    }

    private void reduceAndSend(Schedule schedule, long bytes, int other) {
        long result = schedule.scratch(rank == 0 ? bytes : 0);
        Trees.reduce(inside(schedule), 0, result, bytes);
        if (rank == 0) {
            across(schedule).send(other, result, bytes);
        }
    }

    private Schedule inside(Schedule schedule) {
        return schedule.among(first, rank, size);
    }

    private Schedule across(Schedule schedule) {
        return schedule.among(otherFirst, -1, otherSize);
    }

    private void run(Call call, Span input, Span output) {
        runner.run(call.signature(Call.NO_ROOT, 0), input, output);
    }
}
