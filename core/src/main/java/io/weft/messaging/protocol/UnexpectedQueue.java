package io.weft.messaging.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The messages that wait for a receive, in their order of arrival. Most receives take the oldest. One that does not
 * builds an index of them all for its mask, which is kept up until the queue is empty again.
 */
final class UnexpectedQueue {
    /** Twice the masks that MPI has. With more in use at once, indexes are built again and again. */
    static final int MOST_INDEXES = 8;

    private final List<MatchTable<Arrival>> indexes = new ArrayList<>();

    /** The first so many indexes hold every message, and the others are empty. */
    private int inUse;

    private int nextToReplace;
    private @Nullable Arrival oldest;
    private @Nullable Arrival newest;

    boolean isEmpty() {
        return oldest == null;
    }

    void add(Arrival arrival) {
        arrival.earlier = newest;
        if (newest == null) {
            oldest = arrival;
        } else {
            newest.later = arrival;
        }
        newest = arrival;
        for (int i = 0; i < inUse; i++) {
            indexes.get(i).add(arrival.node(i));
        }
    }

    void remove(Arrival arrival) {
        for (int i = 0; i < inUse; i++) {
            indexes.get(i).remove(arrival.node(i));
        }
        if (arrival.earlier == null) {
            oldest = arrival.later;
        } else {
            arrival.earlier.later = arrival.later;
        }
        if (arrival.later == null) {
            newest = arrival.earlier;
        } else {
            arrival.later.earlier = arrival.earlier;
        }
        arrival.earlier = null;
        arrival.later = null;
        if (oldest == null) {
            inUse = 0;
        }
    }

    /** Returns the oldest message that a receive would accept, and leaves it in place. */
    @Nullable
    Arrival find(long context, long tag, long mask) {
        Arrival first = oldest;
        if (first == null || (first.context == context && ((first.tag ^ tag) & mask) == 0)) {
            return first;
        }
        return first.later == null ? null : indexFor(mask).first(context, tag);
    }

    List<Arrival> toList(Predicate<Arrival> chosen) {
        List<Arrival> found = new ArrayList<>();
        for (Arrival arrival = oldest; arrival != null; arrival = arrival.later) {
            if (chosen.test(arrival)) {
                found.add(arrival);
            }
        }
        return found;
    }

    private MatchTable<Arrival> indexFor(long mask) {
        for (int i = 0; i < inUse; i++) {
            if (indexes.get(i).mask() == mask) {
                return indexes.get(i);
            }
        }
        int place = inUse < MOST_INDEXES ? inUse++ : vacateOne();
        if (place == indexes.size()) {
            indexes.add(new MatchTable<>(mask));
        }
        MatchTable<Arrival> index = indexes.get(place);
        index.setMask(mask);
        for (Arrival arrival = oldest; arrival != null; arrival = arrival.later) {
            index.add(arrival.node(place));
        }
        return index;
    }

    private int vacateOne() {
        nextToReplace = (nextToReplace + 1) % MOST_INDEXES;
        for (Arrival arrival = oldest; arrival != null; arrival = arrival.later) {
            indexes.get(nextToReplace).remove(arrival.node(nextToReplace));
        }
        return nextToReplace;
    }
}
