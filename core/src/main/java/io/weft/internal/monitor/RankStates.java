package io.weft.internal.monitor;

import java.util.BitSet;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Tracks which ranks of a job are working, closed, ended or dead. */
final class RankStates {
    final int size;

    /** The final summaries of the ranks that have closed. */
    final NavigableMap<Integer, RankSummary> closed = new TreeMap<>();

    final BitSet dead = new BitSet();

    /** The ranks whose program has returned, or that only wait to report a secondary error. */
    final BitSet ended = new BitSet();

    private final BitSet working = new BitSet();

    RankStates(int size) {
        this.size = size;
        working.set(0, size);
    }

    void close(int rank, RankSummary summary) {
        closed.put(rank, summary);
        working.clear(rank);
    }

    void die(int rank) {
        dead.set(rank);
        end(rank);
    }

    void end(int rank) {
        ended.set(rank);
        working.clear(rank);
    }

    boolean isWorking(int rank) {
        return working.get(rank);
    }

    int countWorking() {
        return working.cardinality();
    }

    int[] working() {
        return working.stream().toArray();
    }

    /** Tells whether a rank has closed but still runs, as it does while an exception propagates. */
    boolean hasClosedRankRunning() {
        return closed.keySet().stream().anyMatch(rank -> !ended.get(rank));
    }
}
