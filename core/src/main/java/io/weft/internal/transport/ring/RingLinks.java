package io.weft.internal.transport.ring;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The links of one ring transport, from their making to their goodbye. */
final class RingLinks {
    /** How many processes one audit asks the kernel about. With more links, they take turns. */
    private static final int CHECKS_PER_AUDIT = 64;

    private final Map<Long, RingLink> open = new HashMap<>();

    /** Links that have found no room for their goodbye yet. */
    private final List<RingLink> leaving = new ArrayList<>();

    private int audits;

    void add(long peer, RingLink link) {
        dismiss(peer);
        open.put(peer, link);
    }

    boolean contains(long peer) {
        return open.containsKey(peer);
    }

    void dismiss(long peer) {
        RingLink link = open.remove(peer);
        if (link != null && !tryClosing(link)) {
            leaving.add(link);
        }
    }

    private static boolean tryClosing(RingLink link) {
        boolean over = link.isPeerClosed() || link.trySayingGoodbye() || !link.isPeerAlive();
        if (over) {
            link.close();
        }
        return over;
    }

    /** Returns peers that have left, each with a phrase that says how. */
    Map<Long, String> findGone() {
        leaving.removeIf(RingLinks::tryClosing);
        Map<Long, String> gone = new HashMap<>();
        int turns = open.size() / CHECKS_PER_AUDIT + 1;
        audits++;
        open.forEach((peer, link) -> {
            // A peer that closes and then exits must not be taken for dead, so this is asked first.
            boolean dead = Math.floorMod(peer / 2 + audits, turns) == 0 && !link.isPeerAlive();
            if (link.isPeerClosed()) {
                gone.put(peer, "has closed Weft");
            } else if (dead) {
                gone.put(peer, "was lost: its process has ended");
            }
        });
        return gone;
    }

    void close() {
        open.values().forEach(RingLink::close);
        leaving.forEach(RingLink::close);
    }
}
