package io.weft.cli.hosts;

import io.weft.cli.program.LaunchException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Maps the ranks of a job's programs to hosts, as {@code --map-by} says. A program cannot use the slots that an earlier
 * one took.
 */
public final class Mapper {
    public static final int MOST_RANKS = 65_536;
    private static final Pattern POLICY =
            Pattern.compile("(?:(slot|core|)|(node)|ppr:([1-9]\\d{0,5}):node)(?::oversubscribe)?");

    private final boolean byNode;
    private final int ranksPerNode;
    private final Map<String, Integer> taken = new HashMap<>();
    private int total;

    public Mapper(String policy) {
        Matcher matcher = POLICY.matcher(policy.toLowerCase(Locale.ROOT));
        if (!matcher.matches()) {
            throw new LaunchException(
                    LaunchException.USAGE, "--map-by is slot, core, node or ppr:N:node with N above 0, not " + policy);
        }
        this.byNode = matcher.group(2) != null;
        this.ranksPerNode = matcher.group(3) == null ? 0 : Integer.parseInt(matcher.group(3));
    }

    /** Tells whether the mapping depends on the hosts' slots. */
    public boolean needsSlots() {
        return ranksPerNode == 0;
    }

    /** Returns the host of each rank of the next program. With no number of ranks, it fills the slots. */
    public List<String> map(@Nullable Integer wanted, List<Host> hosts, ToIntFunction<String> cores) {
        int[] free = hosts.stream().mapToInt(host -> freeSlots(host, cores)).toArray();
        long slots = Arrays.stream(free).asLongStream().sum();
        long ranks = wanted == null ? slots : wanted;
        if (ranks < 1 || ranks > MOST_RANKS - total) {
            throw new LaunchException(
                    LaunchException.USAGE,
                    wanted == null && slots == 0
                            ? "no slot is left; give -np"
                            : "-np must be from 1 to " + MOST_RANKS + ", not " + (ranks + total));
        }
        if (!needsSlots() && ranks > slots) {
            throw new LaunchException(
                    LaunchException.USAGE,
                    ranks + " ranks at " + ranksPerNode + " to a host need " + Math.ceilDiv(ranks, ranksPerNode)
                            + " hosts, and there " + (hosts.size() == 1 ? "is 1" : "are " + hosts.size())
                            + "; name them with --host or --hostfile");
        }
        List<Integer> chosen = new ArrayList<>();
        fillSlots(chosen, hosts, free, (int) ranks);
        oversubscribe(chosen, hosts, (int) ranks);
        if (!byNode) {
            Collections.sort(chosen);
        }
        total += chosen.size();
        return chosen.stream().map(host -> hosts.get(host).name()).toList();
    }

    private int freeSlots(Host host, ToIntFunction<String> cores) {
        if (!needsSlots()) {
            return Math.min(ranksPerNode, room(host));
        }
        int slots = host.slots() == Host.ITS_CORES ? cores.applyAsInt(host.name()) : host.slots();
        return Math.clamp(slots - taken.getOrDefault(host.name(), 0), 0, room(host));
    }

    private int room(Host host) {
        return Math.max(0, host.mostRanks() - taken.getOrDefault(host.name(), 0));
    }

    private void fillSlots(List<Integer> chosen, List<Host> hosts, int[] free, int ranks) {
        for (int before = -1; chosen.size() > before; ) {
            before = chosen.size();
            for (int host = 0; host < free.length; host++) {
                for (int quota = byNode ? 1 : ranks;
                        quota > 0 && free[host] > 0 && chosen.size() < ranks;
                        quota--, free[host]--) {
                    take(chosen, hosts, host);
                }
            }
        }
    }

    private void oversubscribe(List<Integer> chosen, List<Host> hosts, int ranks) {
        while (chosen.size() < ranks) {
            int before = chosen.size();
            for (int host = 0; host < hosts.size() && chosen.size() < ranks; host++) {
                if (room(hosts.get(host)) > 0) {
                    take(chosen, hosts, host);
                }
            }
            if (chosen.size() == before) {
                throw new LaunchException(
                        LaunchException.USAGE, "the hosts' max_slots allow " + before + " ranks, not " + ranks);
            }
        }
    }

    private void take(List<Integer> chosen, List<Host> hosts, int host) {
        chosen.add(host);
        taken.merge(hosts.get(host).name(), 1, Integer::sum);
    }
}
