package io.weft.internal.collective.schedule;

import io.weft.internal.tag.Transfer;
import io.weft.internal.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in a collective, as a list of steps. An algorithm writes it and moves no data; an {@link Execution}
 * runs it. Sends and receives go on together until the next {@link #await}.
 *
 * <p>Steps name their memory by a place: {@link #INPUT}, {@link #OUTPUT} or a {@link #scratch}, plus a number of bytes.
 * The input may be the output. The list is used again from call to call, so a warm one allocates nothing.
 */
public final class Schedule {
    static final int BUFFER_SHIFT = 60;
    public static final long INPUT = 0;
    public static final long OUTPUT = 1L << BUFFER_SHIFT;
    private static final long SCRATCH = 2L << BUFFER_SHIFT;

    enum Action {
        SEND,
        RECEIVE,
        AWAIT,
        COPY,
        REDUCE
    }

    static final class Step {
        Action action = Action.AWAIT;
        int member;
        long left;
        long right;
        long target;
        long bytes;

        @Nullable
        Transfer transfer;
    }

    private final List<Step> steps = new ArrayList<>();
    private final Tree tree = new Tree();
    private int length;
    private int rank;
    private int size;
    private int first;
    private int @Nullable [] part;
    private long input;
    private long scratchBytes;

    /** Empties the schedule, for the given member of a team of the given size. */
    public Schedule begin(int member, int teamSize) {
        length = 0;
        scratchBytes = 0;
        input = INPUT;
        return among(0, member, teamSize);
    }

    /** Makes the following steps those of a member of a part of the team, whose members are numbered from 0. */
    public Schedule among(int firstMember, int member, int members) {
        first = firstMember;
        part = null;
        rank = member;
        size = members;
        return this;
    }

    /** Is the other form for any members. The array is kept. */
    void among(int[] members, int member) {
        among(0, member, members.length).part = members;
    }

    /** Makes {@link #INPUT} stand for another place in the following steps. */
    public void takeInputFrom(long place) {
        input = place;
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return size;
    }

    /** Returns the member that lies a distance after this one, around the ring. The distance may be negative. */
    public int around(int distance) {
        return Math.floorMod(rank + distance, size);
    }

    /** Returns this member's place in the tree with the given root. It is valid until the next call. */
    public Tree tree(int root) {
        return tree.place(rank, size, root);
    }

    /** Reserves temporary memory. */
    public long scratch(long bytes) {
        long place = SCRATCH + scratchBytes;
        scratchBytes += (bytes + Words.CACHE_LINE - 1) & -Words.CACHE_LINE;
        return place;
    }

    public void send(int member, long from, long bytes) {
        add(Action.SEND, member, from, 0, 0, bytes);
    }

    public void receive(int member, long to, long bytes) {
        add(Action.RECEIVE, member, 0, 0, to, bytes);
    }

    /** Waits for the sends and receives so far. The end of a schedule does so too. */
    public void await() {
        add(Action.AWAIT, 0, 0, 0, 0, 0);
    }

    public void copy(long from, long to, long bytes) {
        if (resolve(from) != to) {
            add(Action.COPY, 0, from, 0, to, bytes);
        }
    }

    /** Combines two operands, the one from lower ranks on the left. The target may be either. */
    public void reduce(long left, long right, long to, long bytes) {
        add(Action.REDUCE, 0, left, right, to, bytes);
    }

    /** Combines this member's operand with one that came from another member, in rank order. */
    public void reduceWith(int member, long theirs, long own, long to, long bytes) {
        if (member < rank) {
            reduce(theirs, own, to, bytes);
        } else {
            reduce(own, theirs, to, bytes);
        }
    }

    /** Counts the messages that this member sends to some others. */
    public long messages(IntPredicate receivers) {
        return steps.subList(0, length).stream()
                .filter(step -> step.action == Action.SEND && receivers.test(step.member))
                .count();
    }

    private void add(Action action, int member, long left, long right, long target, long bytes) {
        if (length == steps.size()) {
            steps.add(new Step());
        }
        Step step = steps.get(length++);
        step.action = action;
        step.member = part == null ? first + member : part[member];
        step.left = resolve(left);
        step.right = resolve(right);
        step.target = target;
        step.bytes = bytes;
    }

    private long resolve(long place) {
        return place < OUTPUT ? input + place : place;
    }

    int length() {
        return length;
    }

    Step step(int index) {
        return steps.get(index);
    }

    long scratchBytes() {
        return scratchBytes;
    }
}
