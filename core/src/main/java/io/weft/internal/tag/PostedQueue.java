package io.weft.internal.tag;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The receives that wait for a message. Each mask in use has a table of its own, and MPI has only four masks. A message
 * is looked up in each, and a sequence number decides among the candidates.
 */
final class PostedQueue {
    private final List<MatchTable<Receive>> tables = new ArrayList<>();
    private long sequence;
    int size;

    /** A receive that was posted when there was no other, as most blocking ones are. It is in no table. */
    private @Nullable Receive eldest;

    boolean isEmpty() {
        return size == 0;
    }

    void add(Receive receive) {
        if (size++ == 0) {
            eldest = receive;
        } else {
            receive.sequence = sequence++;
            tableFor(receive.mask).add(receive.node);
        }
    }

    /** Takes a receive back, and returns false if it is not here. */
    boolean remove(Receive receive) {
        if (receive.equals(eldest)) {
            eldest = null;
        } else if (receive.node.isLinked()) {
            tableFor(receive.mask).remove(receive.node);
        } else {
            return false;
        }
        size--;
        return true;
    }

    /** Removes and returns the oldest receive that accepts a message. */
    @Nullable
    Receive take(long context, long tag) {
        Receive first = eldest;
        if (first != null && first.accepts(context, tag)) {
            eldest = null;
            size--;
            return first;
        }
        return size == 0 ? null : takeFromTables(context, tag);
    }

    private @Nullable Receive takeFromTables(long context, long tag) {
        Receive oldest = null;
        int holder = 0;
        for (int i = 0; i < tables.size(); i++) {
            Receive candidate = tables.get(i).isEmpty() ? null : tables.get(i).first(context, tag);
            if (candidate != null && (oldest == null || candidate.sequence < oldest.sequence)) {
                oldest = candidate;
                holder = i;
            }
        }
        if (oldest != null) {
            tables.get(holder).remove(oldest.node);
            size--;
        }
        return oldest;
    }

    List<Receive> toList() {
        List<Receive> all = new ArrayList<>();
        if (eldest != null) {
            all.add(eldest);
        }
        tables.forEach(table -> table.addMembersTo(all));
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
