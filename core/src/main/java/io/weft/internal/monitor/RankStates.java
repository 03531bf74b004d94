package io.weft.internal.monitor;

import java.util.BitSet;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Which ranks of a job are still at work, and how the others went. */
final class RankStates {
    final int size;

    /** The last ledgers of those that have closed. */
    final NavigableMap<Integer, RankSummary> closed = new TreeMap<>();

    final BitSet dead = new BitSet();

    /** Those whose program is over, or only waits to report an error that another rank may have caused. */
    final BitSet ended = new BitSet();

    private final BitSet working = new BitSet();

    RankStates(int size) {
        this.size = size;
        working.set(0, size);
    }

    void close(int rank, RankSummary ledger) {
        closed.put(rank, ledger);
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

    /** Tells whether a rank has closed and runs on, as it does while an exception is on its way out. */
    boolean hasLingerers() {
        return closed.keySet().stream().anyMatch(rank -> !ended.get(rank));
    }
}
