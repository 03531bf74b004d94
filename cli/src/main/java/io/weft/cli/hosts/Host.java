package io.weft.cli.hosts;

import io.weft.internal.util.Machine;
import java.util.Set;

/**
 * A host that a job may use.
 *
 * @param slots how many ranks it takes before the next host does, or {@link #ITS_CORES}
 * @param mostRanks how many it takes at most
 * @param port that of its ssh server, or 0
 * @param binding its own value of {@code --bind-to}, or the empty string
 */
public record Host(String name, int slots, int mostRanks, int port, String binding) {
    public static final int ITS_CORES = -1;
    public static final int NO_LIMIT = Integer.MAX_VALUE;

    public Host(String name, int slots, int mostRanks) {
        this(name, slots, mostRanks, 0, "");
    }

    public static Host here() {
        return new Host(Machine.name(), ITS_CORES, NO_LIMIT);
    }

    /** Returns one canonical name for all the names of this machine, and any other name unchanged. */
    static String canonical(String name) {
        String own = Machine.name();
        boolean same = name.equalsIgnoreCase(own) || isShortFor(name, own) || isShortFor(own, name);
        return same || Set.of("localhost", "127.0.0.1", "::1").contains(name) ? own : name;
    }

    private static boolean isShortFor(String name, String qualified) {
        return name.equalsIgnoreCase(qualified.split("\\.", 2)[0]);
    }

    public Host withSlots(int newSlots) {
        return new Host(name, newSlots, mostRanks, port, binding);
    }

    public Host withName(String newName) {
        return new Host(newName, slots, mostRanks, port, binding);
    }

    /** A host that is named again gets more slots. A line that gives none then counts as one. */
    Host plus(Host again) {
        return new Host(
                name, Math.abs(slots) + Math.abs(again.slots), Math.min(mostRanks, again.mostRanks), port, binding);
    }
}
