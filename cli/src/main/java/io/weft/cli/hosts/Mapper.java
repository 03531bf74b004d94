package io.weft.cli.hosts;

import static java.util.Objects.requireNonNull;

import io.weft.cli.program.LaunchException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Places the ranks of a job's programs in Open MPI's three steps: it maps them to hosts and objects, binds them, and numbers them. A program
 * cannot use the slots and cores that an earlier one took.
 */
public final class Mapper {
    public static final int MOST_RANKS = 65_536;

    private final Function<String, Topology> topologies;
    private final Map<String, Integer> taken = new HashMap<>();
    private final Map<String, Map<Integer, Integer>> loads = new HashMap<>();
    private int total;

    /**
     * What one program asks for.
     *
     * @param ranks null for one in each slot
     * @param inTurns whether the hosts take their slots' worth of ranks in the order of the list, round after round, as under Hydra
     * @param ranking the value of {@code --rank-by}, or the empty string
     */
    public record Request(
            @Nullable Integer ranks, List<Host> hosts, boolean inTurns, MapPolicy map, String binding, String ranking) {
        /** Tells whether the hosts must be asked for their topology before it is known which of them get ranks. */
        public boolean needsEveryTopology() {
            boolean slotsMatter =
                    map.ranksPerObject == 0 && (ranks == null || hosts.size() > 1 || map.refusesOversubscription);
            return map.impliesBinding()
                    || map.spread() == MapPolicy.Spread.SPAN
                    || (map.ranksPerObject > 0 && map.level != Level.NODE)
                    || (hosts.size() > 1 && !inTurns && map.ranksPerObject == 0 && new BindPolicy(binding).binds())
                    || (slotsMatter && hosts.stream().anyMatch(host -> host.slots() == Host.ITS_CORES));
        }
    }

    /** A rank before it has its number. The turn counts the ranks before it in its group. */
    private record Mapped(RankPlace place, int host, int turn, int object, int turnInObject) {}

    /** The function is asked for a host only where its topology matters. */
    public Mapper(Function<String, Topology> topologies) {
        this.topologies = topologies;
    }

    /** Returns the host of each rank of the next program, in the order of mapping. */
    public List<Host> chooseHosts(Request request) {
        List<Host> hosts = request.hosts;
        boolean asks = request.needsEveryTopology();
        int[] free = new int[hosts.size()];
        int[] turns = new int[hosts.size()];
        long slots = 0;
        for (int i = 0; i < free.length; i++) {
            HostBinder binder = asks ? binder(hosts.get(i), request) : null;
            free[i] = freeSlots(hosts.get(i), request, binder);
            turns[i] = request.map.spread() == MapPolicy.Spread.SPAN
                    ? requireNonNull(binder).objectCount()
                    : request.map.spread() == MapPolicy.Spread.BY_NODE ? 1 : free[i];
            slots += free[i];
        }
        int ranks = requireRanks(request, slots);
        List<Host> chosen = new ArrayList<>();
        if (request.inTurns) {
            // Hydra goes on where the program before has stopped.
            deal(chosen, hosts, free, null, total + ranks);
            chosen.subList(0, Math.min(total, chosen.size())).clear();
        } else {
            deal(chosen, hosts, turns, free, ranks);
            int[] ones = hosts.stream().mapToInt(_ -> 1).toArray();
            deal(chosen, hosts, ones, null, ranks);
        }
        if (chosen.size() < ranks) {
            throw LaunchException.usage("the hosts' max_slots allow " + chosen.size() + " ranks, not " + ranks);
        }
        total += ranks;
        return chosen;
    }

    private int requireRanks(Request request, long slots) {
        long ranks = request.ranks == null ? slots : request.ranks;
        MapPolicy map = request.map;
        if (ranks < 1 || ranks > MOST_RANKS - total) {
            throw LaunchException.usage(
                    request.ranks == null && slots == 0
                            ? "no slot is left; give -np"
                            : "-np must be from 1 to " + MOST_RANKS + ", not " + (ranks + total));
        }
        if (ranks > slots && map.ranksPerObject > 0) {
            String object =
                    map.level == Level.NODE ? "host" : requireNonNull(map.level).title();
            long objects = Math.ceilDiv(slots, map.ranksPerObject);
            throw LaunchException.usage(ranks + " ranks at " + map.ranksPerObject + " to a " + object + " need "
                    + Math.ceilDiv(ranks, map.ranksPerObject) + " " + object + "s, and there "
                    + (objects == 1 ? "is 1" : "are " + objects) + "; name hosts with --host or --hostfile");
        }
        if (ranks > slots && map.refusesOversubscription) {
            throw LaunchException.usage(
                    ranks + " ranks do not fit in " + slots + " slots, and --nooversubscribe is given");
        }
        return (int) ranks;
    }

    private int freeSlots(Host host, Request request, @Nullable HostBinder binder) {
        MapPolicy map = request.map;
        if (map.ranksPerObject > 0) {
            return Math.min(map.ranksPerObject * (binder == null ? 1 : binder.objectCount()), room(host));
        }
        int slots = host.slots();
        if (slots == Host.ITS_CORES) {
            slots = binder == null ? 1 : binder.capacity();
        } else if (binder != null && map.cpusPerRank > 1) {
            slots = Math.min(slots, binder.capacity());
        }
        return request.inTurns ? slots : Math.clamp(slots - taken.getOrDefault(host.name(), 0), 0, room(host));
    }

    private int room(Host host) {
        return Math.max(0, host.mostRanks() - taken.getOrDefault(host.name(), 0));
    }

    /** Gives each host its turn's worth of ranks, round after round, until there are enough or none has room. */
    private void deal(List<Host> chosen, List<Host> hosts, int[] turns, int @Nullable [] free, int ranks) {
        for (int before = -1; chosen.size() > before; ) {
            before = chosen.size();
            for (int i = 0; i < turns.length; i++) {
                Host host = hosts.get(i);
                int count = Math.min(Math.min(turns[i], ranks - chosen.size()), free == null ? room(host) : free[i]);
                for (int k = 0; k < count; k++) {
                    chosen.add(host);
                }
                taken.merge(host.name(), count, Integer::sum);
                if (free != null) {
                    free[i] -= count;
                }
            }
        }
    }

    private HostBinder binder(Host host, Request request) {
        return new HostBinder(
                host.name(),
                topologies.apply(host.name()),
                request.map,
                new BindPolicy(host.binding().isEmpty() ? request.binding : host.binding()),
                loads.computeIfAbsent(host.name(), _ -> new HashMap<>()));
    }

    /** Returns the place of each rank in the order of their numbers, given what {@link #chooseHosts} has returned. */
    public List<RankPlace> place(Request request, List<Host> chosen) {
        String ranking = rankingOf(request);
        Level across = Level.named(ranking);
        Map<String, Integer> counts = new LinkedHashMap<>();
        for (Host host : chosen) {
            counts.merge(host.name(), 1, Integer::sum);
        }
        Map<String, Integer> positions = new HashMap<>();
        for (Host host : request.hosts) {
            positions.putIfAbsent(host.name(), positions.size());
        }
        boolean binds = request.map.impliesBinding() || new BindPolicy(request.binding).binds();
        Map<String, HostBinder> binders = new HashMap<>();
        Map<List<Integer>, Integer> turns = new HashMap<>();
        List<Mapped> mapped = new ArrayList<>();
        for (Host host : chosen) {
            int position = positions.getOrDefault(host.name(), 0);
            RankPlace place = new RankPlace(host.name());
            int object = 0;
            if (binds || !host.binding().isEmpty()) {
                HostBinder binder = binders.computeIfAbsent(host.name(), _ -> binder(host, request));
                HostBinder.Spot spot = binder.next(counts.getOrDefault(host.name(), 0));
                place = new RankPlace(host.name(), spot.bound());
                object = across == null || across == Level.NODE ? spot.object() : binder.position(spot, across);
            }
            int turn = turns.merge(List.of(position), 1, Integer::sum);
            mapped.add(
                    new Mapped(place, position, turn, object, turns.merge(List.of(position, object), 1, Integer::sum)));
        }
        if (!ranking.isEmpty()) {
            mapped.sort(order(ranking));
        }
        return mapped.stream().map(Mapped::place).toList();
    }

    /** Returns the empty string where the order of mapping stays. */
    private static String rankingOf(Request request) {
        String[] words = request.ranking.toLowerCase(Locale.ROOT).split(":", 2);
        if (!words[0].isEmpty()) {
            return words.length == 2 && List.of("span", "fill").contains(words[1]) ? words[1] : words[0];
        }
        return request.inTurns
                ? ""
                : switch (request.map.spread()) {
                    case BY_NODE -> "";
                    case SPAN -> "span";
                    default -> {
                        Level level =
                                request.map.level != null ? request.map.level : new BindPolicy(request.binding).level;
                        yield level != null && level.compareTo(Level.CORE) >= 0 ? "slot" : "fill";
                    }
                };
    }

    private static Comparator<Mapped> order(String ranking) {
        return switch (ranking) {
            case "slot" -> by(List.of(Mapped::host));
            case "node" -> by(List.of(Mapped::turn, Mapped::host));
            case "fill" -> by(List.of(Mapped::host, Mapped::object));
            case "span" -> by(List.of(Mapped::turnInObject, Mapped::host, Mapped::object));
            default -> {
                if (Level.named(ranking) == null) {
                    throw LaunchException.usage(
                            "--rank-by is slot, fill, span, " + Level.NAMES + ", and not " + ranking);
                }
                yield by(List.of(Mapped::host, Mapped::turnInObject, Mapped::object));
            }
        };
    }

    /** The JDK's own comparators are serializable lambdas. No cache holds those, and linking them would delay every job. */
    private static Comparator<Mapped> by(List<ToIntFunction<Mapped>> keys) {
        return (one, other) -> {
            int order = 0;
            for (int i = 0; order == 0 && i < keys.size(); i++) {
                order = Integer.compare(keys.get(i).applyAsInt(one), keys.get(i).applyAsInt(other));
            }
            return order;
        };
    }
}
