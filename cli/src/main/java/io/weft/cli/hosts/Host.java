package io.weft.cli.hosts;

import io.weft.internal.util.Machine;
import java.util.Set;

/**
 * A host that a job may use.
 *
 * @param slots how many ranks it takes before the next host does, or {@link #ITS_CORES}
 * @param mostRanks how many it takes at most
 */
public record Host(String name, int slots, int mostRanks) {
    public static final int ITS_CORES = -1;
    public static final int NO_LIMIT = Integer.MAX_VALUE;

    public static Host here() {
        return new Host(Machine.name(), ITS_CORES, NO_LIMIT);
    }

    /** Returns one canonical name for all the names of this machine, and any other name unchanged. */
    static String canonical(String name) {
        String own = Machine.name();
        return Set.of("localhost", "127.0.0.1", "::1").contains(name) || name.equals(own.split("\\.", 2)[0])
                ? own
                : name;
    }

    /** A host that is named again gets more slots. A line that gives none then counts as one. */
    Host plus(Host again) {
        return new Host(name, Math.abs(slots) + Math.abs(again.slots), Math.min(mostRanks, again.mostRanks));
    }
}
