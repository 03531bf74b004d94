package io.weft.internal.tag;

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

    private final List<MatchTable<UnexpectedMessage>> indexes = new ArrayList<>();

    /** The first so many indexes hold every message, and the others are empty. */
    private int inUse;

    private int nextToReplace;

    @Nullable
    UnexpectedMessage oldest;

    private @Nullable UnexpectedMessage newest;

    boolean isEmpty() {
        return oldest == null;
    }

    void add(UnexpectedMessage message) {
        message.earlier = newest;
        if (newest == null) {
            oldest = message;
        } else {
            newest.later = message;
        }
        newest = message;
        for (int i = 0; i < inUse; i++) {
            indexes.get(i).add(message.node(i));
        }
    }

    void remove(UnexpectedMessage message) {
        for (int i = 0; i < inUse; i++) {
            indexes.get(i).remove(message.node(i));
        }
        if (message.earlier == null) {
            oldest = message.later;
        } else {
            message.earlier.later = message.later;
        }
        if (message.later == null) {
            newest = message.earlier;
        } else {
            message.later.earlier = message.earlier;
        }
        message.earlier = null;
        message.later = null;
        if (oldest == null) {
            inUse = 0;
        }
    }

    /** Returns the oldest message that a receive would accept, and leaves it in place. */
    @Nullable
    UnexpectedMessage find(long context, long tag, long mask) {
        UnexpectedMessage first = oldest;
        if (first == null || (first.context == context && ((first.tag ^ tag) & mask) == 0)) {
            return first;
        }
        return first.later == null ? null : indexFor(mask).first(context, tag);
    }

    List<UnexpectedMessage> toList(Predicate<UnexpectedMessage> chosen) {
        List<UnexpectedMessage> found = new ArrayList<>();
        for (UnexpectedMessage message = oldest; message != null; message = message.later) {
            if (chosen.test(message)) {
                found.add(message);
            }
        }
        return found;
    }

    /** Returns the oldest message of one peer that a receive accepts. No index knows the peers, so this walks the queue. */
    @Nullable
    UnexpectedMessage findFrom(Peer from, Receive receive) {
        UnexpectedMessage message = oldest;
        while (message != null && !(from.equals(message.peer) && receive.accepts(message.context, message.tag))) {
            message = message.later;
        }
        return message;
    }

    private MatchTable<UnexpectedMessage> indexFor(long mask) {
        for (int i = 0; i < inUse; i++) {
            if (indexes.get(i).mask() == mask) {
                return indexes.get(i);
            }
        }
        int place = inUse < MOST_INDEXES ? inUse++ : vacateOne();
        if (place == indexes.size()) {
            indexes.add(new MatchTable<>(mask));
        }
        MatchTable<UnexpectedMessage> index = indexes.get(place);
        index.setMask(mask);
        for (UnexpectedMessage message = oldest; message != null; message = message.later) {
            index.add(message.node(place));
        }
        return index;
    }

    private int vacateOne() {
        nextToReplace = (nextToReplace + 1) % MOST_INDEXES;
        for (UnexpectedMessage message = oldest; message != null; message = message.later) {
            indexes.get(nextToReplace).remove(message.node(nextToReplace));
        }
        return nextToReplace;
    }
}
