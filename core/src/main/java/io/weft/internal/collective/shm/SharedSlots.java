package io.weft.internal.collective.shm;

import io.weft.internal.buffer.Span;
import io.weft.internal.collective.schedule.Call;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.datatype.DirectMemory;
import io.weft.internal.progress.Condition;
import io.weft.internal.progress.ProgressEngine;
import io.weft.internal.progress.Wait;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.util.BriefWait;
import io.weft.internal.util.Words;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Shared memory in which each member of a team makes one post per step, and reads the others'.
 *
 * <pre>
 *    0  sleepers   how many members may be asleep
 *  128  members    one after another:   asleep | 8 lines: header, 56 bytes of payload | 8 slots for longer payloads
 *
 *  header = signature:32 | size of the call:24 | step:8
 * </pre>
 *
 * Step s uses line and slot s mod 8, and its header is written last. A slot is in use for its step and the next, and a member
 * has finished with a step before it makes its next post. So once all have posted step s - 6, the place of step s - 8 is
 * free, and a member that only writes can run that far ahead. Before a post is overwritten, its owner has compared it with everyone's for that step.
 */
public final class SharedSlots {
    public static final int SLOT_BYTES = 32 * 1024;
    public static final int INLINE_BYTES = Words.CACHE_LINE - Long.BYTES;

    private static final int DEPTH = 8;
    static final int AREA_BYTES = DEPTH * SLOT_BYTES;
    private static final int SLEEPERS = 0;
    private static final int MEMBERS = Words.PADDING;
    private static final int ASLEEP = 0;
    private static final int LINES = Words.PADDING;
    private static final int SLOTS = LINES + DEPTH * Words.PADDING;
    private static final int MEMBER_BYTES = SLOTS + DEPTH * SLOT_BYTES;
    private static final long STEP_MASK = 0xFF;
    private static final long SIZE_MASK = 0xFFFFFF;

    private final Team team;
    private final TagEngine engine;
    private final int rank;
    private final int size;
    private final MemorySegment memory;
    final DirectMemory direct;
    private final ByteBuffer buffer;
    private final Span span;
    private final Awaited awaited = new Awaited();

    /** This member's headers, kept here since the others pull the lines from its cache. */
    private final long[] headers = new long[DEPTH];

    private long step;

    /** Everyone has posted this step, in the same call as this member. */
    private long agreed;

    private long readFrom;
    private long readBytes;

    public SharedSlots(Team team, MemorySegment memory) {
        this.team = team;
        this.engine = team.self().engine();
        this.rank = team.rank();
        this.size = team.size();
        this.memory = memory;
        this.direct = new DirectMemory(memory);
        this.buffer = direct.buffer;
        this.span = Span.of(memory);
    }

    public static long bytesFor(int members) {
        return MEMBERS + (long) members * MEMBER_BYTES;
    }

    int rank() {
        return rank;
    }

    int size() {
        return size;
    }

    /** Copies bytes of a buffer, from a position on, to a place in the slots. */
    void write(Span source, long position, long place, long bytes) {
        direct.copyFrom(source.storage(), source.offset() + position, (int) place, (int) bytes);
    }

    /** Copies bytes from a place in the slots to a position in a buffer. */
    void read(Span target, long position, long place, long bytes) {
        direct.copyTo(target.storage(), target.offset() + position, (int) place, (int) bytes);
    }

    /** Returns where all of a member's slots begin. A call may use them as it likes between two calls of {@link #vacate}. */
    static long area(int member) {
        return (long) start(member) + SLOTS;
    }

    Span span() {
        return span;
    }

    /** Begins the next step, once this member's place for it is free, and returns its number. */
    long advance() {
        step++;
        if (agreed < step - DEPTH + 2) {
            awaitAll(step - DEPTH / 2);
        }
        return step;
    }

    /** Returns where a member's payload of the given size lies in this step. */
    long payload(int member, long bytes) {
        return bytes <= INLINE_BYTES ? inlinePayload(member) : slot(member, 0);
    }

    int inlinePayload(int member) {
        return line(member, step) + Long.BYTES;
    }

    /** Returns where a member's slot lies in this step or, with an age of 1, in the one before. */
    long slot(int member, int age) {
        return start(member) + SLOTS + ((step - age) & (DEPTH - 1)) * SLOT_BYTES;
    }

    /**
     * Is {@link DirectMemory#takeLines} for a part of a payload that only this member reads. It is put off until after the next
     * post, whose stores would otherwise queue behind these.
     */
    void takeLines(long from, long bytes, long payloadBytes) {
        if (payloadBytes > INLINE_BYTES) {
            takeReadLines();
            readFrom = from;
            readBytes = bytes;
        }
    }

    private void takeReadLines() {
        direct.takeLines((int) readFrom, (int) readBytes);
        readBytes = 0;
    }

    void post(int signature, long callBytes) {
        long header = (long) signature << Integer.SIZE | (callBytes & SIZE_MASK) << Byte.SIZE | (step & STEP_MASK);
        headers[(int) step & (DEPTH - 1)] = header;
        VarHandle.releaseFence();
        buffer.putLong(line(rank, step), header);
        // As with a doorbell, a member that falls asleep at this very moment is saved by its first short nap.
        if (buffer.getLong(SLEEPERS) != 0) {
            wakeSleepers();
        }
        if (readBytes != 0) {
            takeReadLines();
        }
    }

    /** Makes a step after which no member touches a slot for an earlier one, not even to take its lines. */
    void vacate(int signature, long callBytes) {
        readBytes = 0;
        advance();
        post(signature, callBytes);
        awaitAll();
    }

    void await(int member) {
        await(member, step);
    }

    void awaitAll() {
        awaitAll(step);
    }

    void awaitAll(long until) {
        for (; agreed < until; agreed++) {
            for (int member = 0; member < size; member++) {
                if (member != rank) {
                    await(member, agreed + 1);
                }
            }
        }
    }

    private void await(int member, long wanted) {
        int line = line(member, wanted);
        BriefWait wait = engine.briefWait();
        long theirs = buffer.getLong(line);
        VarHandle.acquireFence();
        if ((byte) (theirs - wanted) < 0 && wait != null) {
            theirs = wait.awaitChange(buffer, line, theirs);
        }
        if ((byte) (theirs - wanted) < 0) {
            awaited.line = line;
            awaited.step = wanted;
            awaited.member = member;
            if (!engine.progress().tryAwait(awaited, ProgressEngine.FOREVER)) {
                throw team.breakOff(Call.describe(awaited.signature()));
            }
            theirs = awaited.header;
        }
        long own = headers[(int) wanted & (DEPTH - 1)];
        if (theirs != own && (byte) theirs == (byte) own) {
            throw Call.mismatch(team, (int) (own >>> Integer.SIZE), member, (int) (theirs >>> Integer.SIZE));
        }
    }

    private void wakeSleepers() {
        for (int member = 0; member < team.size(); member++) {
            if (Words.compareAndSet(memory, start(member) + ASLEEP, 1, 0)) {
                team.peer(member).nudge();
            }
        }
    }

    private static int start(int member) {
        return MEMBERS + member * MEMBER_BYTES;
    }

    private static int line(int member, long ofStep) {
        return MEMBERS + member * MEMBER_BYTES + LINES + ((int) ofStep & (DEPTH - 1)) * Words.PADDING;
    }

    /** That a line holds a certain step, or a later one. */
    private final class Awaited implements Condition {
        int line;
        long step;
        long header;
        int member;

        @Override
        public boolean isMet() {
            header = buffer.getLong(line);
            VarHandle.acquireFence();
            if ((byte) (header - step) >= 0) {
                return true;
            }
            team.requireWhole(signature(), member);
            return false;
        }

        private int signature() {
            return (int) (headers[(int) step & (DEPTH - 1)] >>> Integer.SIZE);
        }

        @Override
        public boolean explain(List<Wait> waits) {
            return waits.add(Wait.forMember(team.peer(member).id(), team.context(), Call.describe(signature())));
        }

        @Override
        public void setSleeping(boolean sleeping) {
            Words.setRelease(memory, start(team.rank()) + ASLEEP, sleeping ? 1 : 0);
            Words.getAndAdd(memory, SLEEPERS, sleeping ? 1 : -1);
        }
    }
}
