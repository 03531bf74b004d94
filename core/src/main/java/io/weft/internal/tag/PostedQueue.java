package io.weft.internal.tag;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The receives that wait for a message, in the order of their posting. Most messages go to the oldest. One that does not builds an index
 * of them all, which is kept up until the queue is empty again. The index has a table for each mask in use, and MPI has only four masks.
 * A message is looked up in each, and a sequence number decides among the candidates.
 */
@SuppressWarnings("ReferenceEquality")
final class PostedQueue {
    private final List<MatchTable<Receive>> tables = new ArrayList<>();
    private boolean indexed;
    private long sequence;

    @Nullable
    Receive oldest;

    private @Nullable Receive newest;

    boolean isEmpty() {
        return oldest == null;
    }

    void add(Receive receive) {
        add(receive, this);
    }

    /** Adds a receive whose age can be compared with those in another queue. */
    void add(Receive receive, PostedQueue numbering) {
        receive.sequence = numbering.sequence++;
        if (newest == null) {
            oldest = receive;
        } else {
            newest.later = receive;
            receive.earlier = newest;
        }
        newest = receive;
        if (indexed) {
            index(receive);
        }
    }

    /** Takes a receive back, and returns false if it is not here. */
    boolean remove(Receive receive) {
        Receive earlier = receive.earlier;
        Receive later = receive.later;
        if (earlier == null && receive != oldest) {
            return false;
        }
        if (earlier == null) {
            oldest = later;
        } else {
            earlier.later = later;
            receive.earlier = null;
        }
        if (later == null) {
            newest = earlier;
        } else {
            later.earlier = earlier;
            receive.later = null;
        }
        if (indexed) {
            tableFor(receive.mask).remove(receive.node);
            indexed = oldest != null;
        }
        return true;
    }

    /** Removes and returns the oldest receive that accepts a message. */
    @Nullable
    Receive take(long context, long tag) {
        Receive found = find(context, tag);
        return found != null && remove(found) ? found : null;
    }

    /** Is {@link #take} for this queue and one that it has numbered, as if they were one. */
    @Nullable
    Receive takeWith(PostedQueue other, long context, long tag) {
        Receive own = find(context, tag);
        Receive theirs = other.find(context, tag);
        return (theirs != null && (own == null || theirs.sequence < own.sequence) ? other : this).take(context, tag);
    }

    private @Nullable Receive find(long context, long tag) {
        Receive found = oldest;
        if (found != null && !found.accepts(context, tag)) {
            found = found.later == null ? null : lookUp(context, tag);
        }
        return found;
    }

    private @Nullable Receive lookUp(long context, long tag) {
        if (!indexed) {
            indexed = true;
            for (Receive receive = oldest; receive != null; receive = receive.later) {
                index(receive);
            }
        }
        Receive found = null;
        for (int i = 0; i < tables.size(); i++) {
            Receive candidate = tables.get(i).isEmpty() ? null : tables.get(i).first(context, tag);
            if (candidate != null && (found == null || candidate.sequence < found.sequence)) {
                found = candidate;
            }
        }
        return found;
    }

    private void index(Receive receive) {
        tableFor(receive.mask).add(receive.node);
    }

    List<Receive> toList() {
        List<Receive> all = new ArrayList<>();
        for (Receive receive = oldest; receive != null; receive = receive.later) {
            all.add(receive);
        }
        return all;
    }

    private MatchTable<Receive> tableFor(long mask) {
        MatchTable<Receive> unused = null;
        for (int i = 0; i < tables.size(); i++) {
            MatchTable<Receive> table = tables.get(i);
            if (table.mask() == mask) {
                return table;
            }
            unused = table.isEmpty() ? table : unused;
        }
        if (unused == null) {
            unused = new MatchTable<>(mask);
            tables.add(unused);
        }
        unused.setMask(mask);
        return unused;
    }
}
