package io.weft.cli.hosts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.weft.cli.program.LaunchException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Maps the ranks that one host gets to its objects, and chooses the processors that each is bound to. */
final class HostBinder {
    private final String host;
    private final Topology topology;
    private final MapPolicy map;
    private final BindPolicy bind;
    private final List<List<Integer>> objects;
    private final List<List<Integer>> cpus;

    /** For each processor, how many ranks it has been set aside for. Earlier programs of the job count too. */
    private final Map<Integer, Integer> load;

    private int ranks;
    private int nextObject;

    /** A rank's place in the host: the position of its object, and the processors that are set aside for it and that it is bound to. */
    record Spot(int object, List<Integer> own, List<Integer> bound) {}

    HostBinder(String host, Topology whole, MapPolicy map, BindPolicy bind, Map<Integer, Integer> load) {
        this.host = host;
        this.map = map;
        this.bind = bind;
        this.load = load;
        this.topology = map.allowedCpus.isEmpty() ? whole : whole.only(select(host, whole, map.cpu, map.allowedCpus));
        this.cpus = topology.objects(cpuLevel());
        this.objects = topology.objects(objectLevel());
    }

    /** Returns the processors of the objects at some positions. */
    static List<Integer> select(String host, Topology topology, Level level, List<Integer> positions) {
        List<List<Integer>> all = topology.objects(level);
        List<Integer> processors = new ArrayList<>();
        for (int position : positions) {
            if (position >= all.size()) {
                throw LaunchException.usage("host " + host + " has no " + level.title() + " " + position
                        + ": the job may use " + all.size() + " there, which count from 0");
            }
            processors.addAll(all.get(position));
        }
        return processors;
    }

    private Level cpuLevel() {
        return bind.level == Level.HWTHREAD ? Level.HWTHREAD : map.cpu;
    }

    /** Without a directive the ranks are mapped to what they are bound to. A core cannot hold a rank of several. */
    private Level objectLevel() {
        Level level =
                requireNonNullElse(map.level, bind.count > 1 ? Level.NODE : requireNonNullElse(bind.level, Level.NODE));
        return level.compareTo(Level.CORE) >= 0 && map.ranksPerObject == 0 && width() > 1 ? Level.NODE : level;
    }

    int objectCount() {
        return objects.size();
    }

    /** Returns how many ranks have room without sharing a core. */
    int capacity() {
        return Math.max(1, Math.min(topology.objects(map.cpu).size(), topology.quota()) / Math.max(1, map.cpusPerRank));
    }

    private int width() {
        return Math.max(map.cpusPerRank, bind.count);
    }

    /** Places the next rank, which is one of so many on this host. */
    Spot next(int ranksOfHost) {
        int object = map.ranksPerObject > 0 ? ranks / map.ranksPerObject % objects.size() : nextObjectWithRoom();
        List<Integer> own = leastLoaded(objects.get(object));
        boolean overloaded = loadOf(own) > 0;
        own.forEach(processor -> load.merge(processor, 1, Integer::sum));
        if (overloaded
                && map.cpusPerRank > 1
                && !map.allowsOverload
                && !bind.allowsOverload
                && (!bind.given || bind.binds())) {
            throw LaunchException.usage(
                    "host " + host + " has too few " + cpuLevel().title() + "s for " + ranksOfHost + " ranks with PE="
                            + map.cpusPerRank + "; add --oversubscribe to let ranks share them");
        }
        Spot spot = new Spot(object, own, bound(objects.get(object), own, ranksOfHost));
        ranks++;
        return spot;
    }

    private int nextObjectWithRoom() {
        int least = loadOf(leastLoaded(objects.stream().flatMap(List::stream).toList()));
        int object = nextObject;
        for (int tried = 0; tried < objects.size() && loadOf(leastLoaded(objects.get(object))) > least; tried++) {
            object = (object + 1) % objects.size();
        }
        nextObject = (object + 1) % objects.size();
        return object;
    }

    private int loadOf(List<Integer> processors) {
        return processors.stream()
                .mapToInt(each -> load.getOrDefault(each, 0))
                .max()
                .orElse(0);
    }

    /** Returns the processors of as many cores as a rank takes: in one socket if that costs no sharing. */
    private List<Integer> leastLoaded(List<Integer> object) {
        List<Integer> best = leastLoadedAmong(object);
        for (List<Integer> socket : map.cpusPerRank > 1 ? topology.objects(Level.SOCKET) : List.<List<Integer>>of()) {
            List<Integer> within = new HashSet<>(object).containsAll(socket) ? leastLoadedAmong(socket) : List.of();
            if (within.size() == best.size() && loadOf(within) <= loadOf(best)) {
                return within;
            }
        }
        return best;
    }

    private List<Integer> leastLoadedAmong(List<Integer> object) {
        Set<Integer> members = new HashSet<>(object);
        List<List<Integer>> inside =
                cpus.stream().filter(cpu -> !Collections.disjoint(cpu, members)).toList();
        if (inside.size() < map.cpusPerRank && !map.allowsOverload && !bind.allowsOverload) {
            throw LaunchException.usage("PE=" + map.cpusPerRank + " is more than the " + inside.size() + " "
                    + cpuLevel().title() + "s that the job may use in a "
                    + objectLevel().title() + " of host " + host);
        }
        return inside.stream()
                .sorted(Comparator.comparingInt(this::loadOf))
                .limit(Math.max(1, map.cpusPerRank))
                .flatMap(List::stream)
                .toList();
    }

    private List<Integer> bound(List<Integer> object, List<Integer> own, int ranksOfHost) {
        if (!bind.listed.isEmpty()) {
            return requireAllowed(bind.listed.get(ranks % bind.listed.size()));
        } else if (bind.bySystemNumber) {
            List<Integer> all = cpus.stream().map(List::getFirst).sorted().toList();
            return List.of(all.get(ranks % all.size()));
        } else if (bind.level != null) {
            return bind.count > 1 ? consecutive(bind.level) : enclosing(bind.level, own);
        } else if (bind.given || !map.impliesBinding()) {
            return List.of();
        } else if (map.cpusPerRank > 0 || map.ordered) {
            return own;
        }
        // A binding that the user has not asked for would only harm ranks that share cores.
        return ranksOfHost > cpus.size() && map.allowedCpus.isEmpty() ? List.of() : object;
    }

    private List<Integer> enclosing(Level level, List<Integer> own) {
        return topology.objects(level).stream()
                .filter(object -> !Collections.disjoint(object, own))
                .flatMap(List::stream)
                .toList();
    }

    private List<Integer> consecutive(Level level) {
        List<List<Integer>> all = topology.objects(level);
        int count = Math.min(bind.count, all.size());
        int first = ranks % (all.size() / count) * count;
        return all.subList(first, first + count).stream().flatMap(List::stream).toList();
    }

    private List<Integer> requireAllowed(List<Integer> processors) {
        Map<Integer, Integer> allowed = topology.positions(Level.HWTHREAD);
        for (int processor : processors) {
            if (!allowed.containsKey(processor)) {
                throw LaunchException.usage("the job may not use processor " + processor + " of host " + host);
            }
        }
        return processors;
    }

    /** Returns the position of the object of a level in which a rank sits. */
    int position(Spot spot, Level level) {
        return requireNonNull(topology.positions(level).get(spot.own.getFirst()));
    }
}
