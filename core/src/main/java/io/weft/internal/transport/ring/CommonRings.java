package io.weft.internal.transport.ring;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The reader's side of the ring on which writers take turns, and of the spares that can take its place.
 *
 * <p>A process that is stopped in its turn would keep all others out, and its lock cannot be taken from it, since it
 * writes on when it is continued. So the reader retires that ring, and sends the writers to a spare. A retired ring
 * still gets the frame of its holder, which is read before any in a later ring.
 */
final class CommonRings {
    private final InboxMemory memory;
    private final Ring first;
    private final Deque<Ring> unused = new ArrayDeque<>();

    /** Oldest first. */
    private final List<Ring> retired = new ArrayList<>();

    private Ring current;
    private long lastHolder;
    private int lastSlot;

    private record Ring(int number, RingReader reader) {}

    CommonRings(InboxMemory memory) {
        this.memory = memory;
        this.first = ring(0);
        this.current = first;
        for (int number = 1; number <= memory.spares(); number++) {
            unused.add(ring(number));
        }
    }

    private Ring ring(int number) {
        return new Ring(number, new RingReader(memory.commonRing(number), InboxMemory.layoutOfCommon(number)));
    }

    /** Returns the reader whose frame is next, or null if there is none. */
    @Nullable
    RingReader next() {
        RingReader found = current.reader.hasFrame() ? current.reader : null;
        // From the newest back: whoever sees a writer's later frame then sees its earlier one.
        for (int i = retired.size() - 1; i >= 0; i--) {
            RingReader older = retired.get(i).reader;
            found = older.hasFrame() ? older : found;
        }
        return found;
    }

    /** Frees what dead writers held, and leaves a ring whose holder has not moved since the last call. */
    void audit() {
        for (Ring ring : List.copyOf(retired)) {
            ring.reader.reclaimFromDead();
            if (ring.reader.holder() == 0 && !ring.reader.hasFrame()) {
                retired.remove(ring);
                unused.push(ring);
            }
        }
        current.reader.reclaimFromDead();
        long holder = current.reader.holder();
        boolean stuck = holder != 0 && holder == lastHolder && current.reader.slot() == lastSlot;
        lastHolder = holder;
        lastSlot = current.reader.slot();
        if (unused.remove(first)) {
            moveTo(first);
        } else if (stuck && !unused.isEmpty()) {
            moveTo(unused.pop());
        }
    }

    private void moveTo(Ring next) {
        current.reader.setRetired(true);
        retired.add(current);
        next.reader.setRetired(false);
        memory.setCommon(next.number);
        current = next;
        lastHolder = 0;
    }
}
