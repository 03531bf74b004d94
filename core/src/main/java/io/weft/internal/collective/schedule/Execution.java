package io.weft.internal.collective.schedule;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.internal.buffer.Reducer;
import io.weft.internal.buffer.Span;
import io.weft.internal.buffer.cuda.DeviceStorage;
import io.weft.internal.progress.Completion;
import io.weft.internal.progress.Condition;
import io.weft.internal.progress.ProgressEngine;
import io.weft.internal.progress.Wait;
import io.weft.internal.progress.Waiter;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.tag.Transfer;
import io.weft.internal.util.IdleStrategy;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs schedules, one at a time. Asking whether it is met takes it as far as it can go without waiting. */
public final class Execution implements Condition {
    private static final long OFFSET_MASK = (1L << Schedule.BUFFER_SHIFT) - 1;

    /** A shorter operand arrives through the host, and is combined there sooner than a kernel starts. */
    private static final long SMALLEST_DEVICE_SCRATCH = 16 * 1024;

    private final TagEngine engine;
    private final Schedule schedule = new Schedule();
    private final Reducer reducer;
    private final Scratch scratch = new Scratch();
    private final Span[] buffers = {new Span(), new Span(), new Span()};
    private final Span piece = new Span();
    private final Span copied = new Span();

    /** Holds the scratch of a run whose buffers are on a GPU. */
    private @Nullable DeviceStorage deviceScratch;

    private Op op = Op.SUM;
    private ElementType type = ElementType.DOUBLE;
    private @Nullable Team team;
    private int signature;
    private int sequence;
    private int next;
    private int firstPending;

    /** The reducer may be shared, since no step waits while it uses that. */
    public Execution(TagEngine engine, Reducer reducer) {
        this.engine = engine;
        this.reducer = reducer;
    }

    public Schedule schedule() {
        return schedule;
    }

    public void reduceBy(Op newOp, ElementType newType) {
        op = newOp;
        type = newType;
    }

    /** Runs the schedule to its end. If that throws, no step touches a buffer afterwards. */
    public void run(Team members, int callSignature, Span input, Span output) {
        bind(members, callSignature, input, output);
        rewind(true);
        try {
            if (!engine.progress().tryAwait(this, ProgressEngine.FOREVER)) {
                throw members.breakOff(Call.describe(callSignature));
            }
        } finally {
            abandon();
            piece.clear();
            copied.clear();
            scratch.trim();
        }
    }

    /**
     * Readies the schedule to be run any number of times, by rewinding it and asking until it is met. Every run has the
     * same number, so that the members may start their runs in any order.
     */
    public void prepare(Team members, int callSignature, Span input, Span output) {
        bind(members, callSignature, input.snapshot(), output.snapshot());
    }

    private void bind(Team members, int callSignature, Span input, Span output) {
        schedule.await();
        team = members;
        signature = callSignature;
        sequence = members.begin(callSignature);
        buffers[0] = input;
        buffers[1] = output;
    }

    /** Goes back to the first step, with scratch for a run. Only a blocking run may take that off the heap, since nobody closes the others. */
    public void rewind(boolean blocking) {
        next = 0;
        firstPending = 0;
        long bytes = schedule.scratchBytes();
        // On the GPU of the buffers, kernels can combine the scratch with them.
        Span beside = buffers[1].isOnDevice() ? buffers[1] : buffers[0];
        if (beside.isOnDevice() && bytes >= SMALLEST_DEVICE_SCRATCH) {
            deviceScratch = beside.device().borrowScratch(bytes);
        }
        if (deviceScratch != null) {
            buffers[2] = new Span().wrap(deviceScratch, 0, bytes);
        } else if (blocking) {
            buffers[2] = scratch.reserve(bytes);
        } else if (buffers[2].bytes() < bytes) {
            buffers[2] = Span.allocate(bytes);
        }
    }

    private void giveDeviceScratchBack() {
        if (deviceScratch != null) {
            deviceScratch.giveBack();
            deviceScratch = null;
            buffers[2] = new Span();
        }
    }

    @Override
    public boolean isMet() {
        Team members = requireNonNull(team);
        for (; next < schedule.length(); next++) {
            Schedule.Step step = schedule.step(next);
            if (step.action != Schedule.Action.AWAIT) {
                perform(members, step);
            } else if (!collectPending(members)) {
                members.requireWhole(signature);
                return false;
            }
        }
        giveDeviceScratchBack();
        return true;
    }

    /** Tells whether only one thread can use its buffers. */
    public boolean isConfined() {
        return buffers[0].isConfined() || buffers[1].isConfined();
    }

    @Override
    public boolean subscribe(Waiter waiter) {
        Transfer pending = firstPending < next ? schedule.step(firstPending).transfer : null;
        return pending != null && !pending.isMet() && !isConfined() && pending.subscribe(waiter);
    }

    @Override
    public long longestNapNanos() {
        return isConfined() ? IdleStrategy.POLLING_NAP_NANOS : Long.MAX_VALUE;
    }

    @Override
    public boolean explain(List<Wait> waits) {
        for (int index = firstPending; index < next; index++) {
            Schedule.Step step = schedule.step(index);
            if (step.transfer != null && !step.transfer.isMet()) {
                waits.add(Wait.forMember(
                        step.transfer.peer().id(), requireNonNull(team).context(), Call.describe(signature)));
            }
        }
        return true;
    }

    private void perform(Team members, Schedule.Step step) {
        long context = members.collectiveContext();
        switch (step.action) {
            case SEND -> {
                long tag = Team.tag(members.rank(), sequence);
                Span data = piece(step.left, step.bytes);
                members.trace(step.member, step.bytes, false);
                step.transfer = engine.send(members.peer(step.member), context, tag, signature, data, false);
            }
            case RECEIVE -> {
                long tag = Team.tag(step.member, sequence);
                step.transfer = engine.receive(
                        members.peer(step.member), context, tag, TagEngine.EXACT, piece(step.target, step.bytes));
            }
            case COPY ->
                piece(step.left, step.bytes)
                        .copyTo(0, copied.wrapPart(buffer(step.target), at(step.target), step.bytes), 0, step.bytes);
            default ->
                reducer.select(op, type)
                        .combine(
                                buffer(step.left),
                                at(step.left),
                                buffer(step.right),
                                at(step.right),
                                buffer(step.target),
                                at(step.target),
                                step.bytes);
        }
    }

    private boolean collectPending(Team members) {
        for (; firstPending < next; firstPending++) {
            Schedule.Step step = schedule.step(firstPending);
            Transfer transfer = step.transfer;
            if (transfer != null) {
                if (!transfer.isMet()) {
                    return false;
                }
                check(members, step, transfer);
                step.transfer = null;
                transfer.release();
            }
        }
        return true;
    }

    private void check(Team members, Schedule.Step step, Transfer transfer) {
        Completion.Failure failure = transfer.conclude();
        if (failure != null) {
            throw members.breakDown(failure.errorClass(), Call.describe(signature) + ": " + failure.message());
        }
        if (transfer.signature() != signature) {
            throw Call.mismatch(members, signature, step.member, transfer.signature());
        }
        if (transfer.size() != step.bytes) {
            throw members.breakDown(
                    ErrorClass.MISMATCH,
                    Call.describe(signature) + " expects " + step.bytes + " bytes from rank "
                            + members.jobRankOf(step.member) + ", which sent " + transfer.size());
        }
    }

    /** Gives up the sends and receives under way. */
    public void abandon() {
        for (; firstPending < next; firstPending++) {
            Schedule.Step step = schedule.step(firstPending);
            if (step.transfer != null) {
                step.transfer.abandon();
                step.transfer = null;
            }
        }
        giveDeviceScratchBack();
    }

    private Span buffer(long place) {
        return buffers[(int) (place >>> Schedule.BUFFER_SHIFT)];
    }

    private static long at(long place) {
        return place & OFFSET_MASK;
    }

    private Span piece(long place, long bytes) {
        return piece.wrapPart(buffer(place), at(place), bytes);
    }

    public void close() {
        scratch.free();
    }
}
