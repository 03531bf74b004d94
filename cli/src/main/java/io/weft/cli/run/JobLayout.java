package io.weft.cli.run;

import static java.util.Objects.requireNonNull;

import io.weft.cli.hosts.Allocation;
import io.weft.cli.hosts.BindPolicy;
import io.weft.cli.hosts.Host;
import io.weft.cli.hosts.HostLists;
import io.weft.cli.hosts.LinuxTopology;
import io.weft.cli.hosts.MapPolicy;
import io.weft.cli.hosts.Mapper;
import io.weft.cli.hosts.RankPlace;
import io.weft.cli.hosts.Rankfile;
import io.weft.cli.hosts.Topology;
import io.weft.cli.program.LaunchException;
import io.weft.internal.config.McaParameters;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the options for hosts, mapping and binding into the place of each rank. A later program takes from the first what it lacks. */
final class JobLayout {
    private static final List<Option> HOST_OPTIONS =
            List.of(Option.HOST, Option.HOSTFILE, Option.HYDRA_HOSTS, Option.HYDRA_HOSTFILE);

    private final Options job;
    private final Options first;
    private final Map<String, String> variables;
    private final List<Mapper.Request> requests = new ArrayList<>();
    private final Map<String, Topology> topologies = new HashMap<>();
    private @Nullable List<Host> allocation;

    /** Starts the daemons of some hosts, and returns the topology of each that has one. It is called once. */
    interface Daemons {
        Map<String, Topology> start(List<Host> hosts) throws InterruptedException;
    }

    JobLayout(Options job, List<Options> programs, Map<String, String> variables) throws InterruptedException {
        this.job = job;
        this.first = programs.getFirst();
        this.variables = variables;
        for (Options program : programs) {
            requests.add(request(program));
        }
    }

    /** Tells whether a command line is written for Hydra, which passes the whole environment to other hosts. */
    static boolean isForHydra(Options program) {
        return program.has(Option.HYDRA_HOSTS)
                || program.has(Option.HYDRA_HOSTFILE)
                || program.has(Option.RANKS_PER_TURN)
                || (!namesHosts(program)
                        && !Allocation.hydraHostfile(System.getenv()).isEmpty());
    }

    private Options giving(Options program, Option option) {
        return program.has(option) ? program : first;
    }

    private String parameter(String ofOpenMpi4, String ofOpenMpi5) {
        return variables.getOrDefault(
                McaParameters.PREFIX + ofOpenMpi4, variables.getOrDefault(McaParameters.PREFIX + ofOpenMpi5, ""));
    }

    private Mapper.Request request(Options program) throws InterruptedException {
        List<String> mapping =
                new ArrayList<>(List.of(parameter("rmaps_base_mapping_policy", "rmaps_default_mapping_policy")));
        addMapping(first, mapping);
        addMapping(program, mapping);
        MapPolicy map = new MapPolicy(mapping);
        String binding = giving(program, Option.BIND_TO)
                .last(Option.BIND_TO, parameter("hwloc_base_binding_policy", "hwloc_default_binding_policy"));
        var _ = new BindPolicy(binding);
        String ranking = giving(program, Option.RANK_BY)
                .last(Option.RANK_BY, parameter("rmaps_base_ranking_policy", "rmaps_default_ranking_policy"));
        Options source = namesHosts(program) ? program : first;
        List<Host> inTurns = hostsInTurns(source, giving(program, Option.RANKS_PER_TURN), map);
        boolean spreads = map.spread() == MapPolicy.Spread.BY_NODE || map.spread() == MapPolicy.Spread.SPAN;
        return new Mapper.Request(
                program.has(Option.RANKS)
                        ? Options.number("-np", program.last(Option.RANKS, ""), Integer.MIN_VALUE)
                        : null,
                adjusted(inTurns.isEmpty() ? hosts(source) : spreads ? HostLists.merged(inTurns) : inTurns, map),
                !inTurns.isEmpty() && !spreads,
                map,
                binding,
                ranking);
    }

    /** A directive replaces an earlier one with all its modifiers. Those that were given apart stay. */
    private static void addMapping(Options program, List<String> mapping) {
        for (String value : program.all(Option.MAP_BY)) {
            if (!value.startsWith(":")) {
                mapping.removeIf(earlier -> !earlier.startsWith(":"));
            }
            mapping.add(value);
        }
        for (String value : program.all(Option.PER_OBJECT)) {
            mapping.add("ppr:" + value);
        }
    }

    private static boolean namesHosts(Options program) {
        for (Option option : HOST_OPTIONS) {
            if (program.has(option)) {
                return true;
            }
        }
        return false;
    }

    private List<Host> hosts(Options source) throws InterruptedException {
        String file = source.last(Option.HOSTFILE);
        if (source.has(Option.HOST)) {
            return file == null
                    ? HostLists.ofOption(source.all(Option.HOST))
                    : HostLists.choose(source.all(Option.HOST), Path.of(file));
        } else if (file != null) {
            return HostLists.ofFile(Path.of(file));
        }
        if (allocation == null) {
            allocation = Allocation.hosts(variables);
        }
        return allocation.isEmpty() ? List.of(Host.here()) : allocation;
    }

    /** Returns the hosts if they take ranks in the order of a list, and otherwise none. */
    private List<Host> hostsInTurns(Options source, Options turns, MapPolicy map) throws InterruptedException {
        String file =
                source.last(Option.HYDRA_HOSTFILE, namesHosts(source) ? "" : Allocation.hydraHostfile(System.getenv()));
        List<Host> hosts = source.has(Option.HYDRA_HOSTS)
                ? HostLists.entries(source.all(Option.HYDRA_HOSTS), 1)
                : file.isEmpty() ? List.of() : HostLists.entries(Path.of(file), 1);
        if (map.spread() == MapPolicy.Spread.SEQUENCE) {
            String lines = map.file().isEmpty() ? source.last(Option.HOSTFILE, "") : map.file();
            List<Host> listed = source.has(Option.HOST) ? HostLists.entries(source.all(Option.HOST), 1) : hosts;
            return withSlots(
                    !lines.isEmpty() ? HostLists.entries(Path.of(lines), 1) : listed.isEmpty() ? hosts(source) : listed,
                    1);
        } else if (job.has(Option.RANK_MAP)) {
            return rankMap(hosts.isEmpty() ? hosts(source) : hosts);
        } else if (turns.has(Option.RANKS_PER_TURN)) {
            return withSlots(
                    hosts.isEmpty() ? hosts(source) : joinRepeats(hosts), turns.number(Option.RANKS_PER_TURN, 1, 1));
        }
        return hosts;
    }

    /** Hydra takes lines that repeat the host before them for one. */
    private static List<Host> joinRepeats(List<Host> hosts) {
        List<Host> joined = new ArrayList<>();
        for (Host host : hosts) {
            if (joined.isEmpty() || !joined.getLast().name().equals(host.name())) {
                joined.add(host);
            }
        }
        return joined;
    }

    private static List<Host> withSlots(List<Host> hosts, int slots) {
        return hosts.stream().map(host -> host.withSlots(slots)).toList();
    }

    private List<Host> rankMap(List<Host> hosts) {
        List<Host> mapped = new ArrayList<>();
        for (String item : job.items(Option.RANK_MAP)) {
            int position = Options.number("-rankmap", item, 0);
            if (position >= hosts.size()) {
                throw LaunchException.usage(
                        "-rankmap names host " + position + ", and there are " + hosts.size() + " from 0");
            }
            mapped.add(hosts.get(position).withSlots(1));
        }
        return mapped;
    }

    private List<Host> adjusted(List<Host> given, MapPolicy map) {
        List<Host> hosts = new ArrayList<>(given);
        String here = Host.here().name();
        String slots = parameter("orte_set_default_slots", "prte_set_default_slots");
        if (!slots.isEmpty() && Character.isDigit(slots.charAt(0))) {
            int count = Options.number("orte_set_default_slots", slots, 1);
            hosts.replaceAll(host -> host.slots() == Host.ITS_CORES ? host.withSlots(count) : host);
        }
        if (map.skipsThisHost() && hosts.removeIf(host -> host.name().equals(here)) && hosts.isEmpty()) {
            throw LaunchException.usage("--nolocal leaves no host; name others with --host or --hostfile");
        }
        if (job.last(Option.LAUNCHER, "").equals("fork")) {
            hosts.replaceAll(host -> host.withName(here));
        }
        switch (job.last(Option.HOST_ORDER, "")) {
            case "" -> {}
            case "ascending" -> hosts.sort(Comparator.comparingInt(Host::slots));
            case "descending" -> hosts.sort(Comparator.comparingInt(Host::slots).reversed());
            default -> throw LaunchException.usage("-order-nodes is ascending or descending");
        }
        return hosts;
    }

    List<Host> allHosts() {
        List<Host> all = new ArrayList<>();
        for (Mapper.Request request : requests) {
            all.addAll(request.hosts());
        }
        return all;
    }

    /** Returns the places of each program's ranks. Hosts that get no rank are left alone, unless the mapping has to know their cores. */
    List<List<RankPlace>> place(Daemons daemons, boolean needsTopologies) throws InterruptedException {
        MapPolicy map = requests.getFirst().map();
        if (job.has(Option.RANKFILE) || map.spread() == MapPolicy.Spread.RANKFILE) {
            return placeByFile(job.last(Option.RANKFILE, map.file()), daemons);
        }
        boolean asksFirst = needsTopologies;
        for (Mapper.Request request : requests) {
            asksFirst |= request.needsEveryTopology();
        }
        if (asksFirst) {
            topologies.putAll(daemons.start(allHosts()));
        }
        Mapper mapper = new Mapper(this::topologyOf);
        List<List<Host>> chosen = requests.stream().map(mapper::chooseHosts).toList();
        if (!asksFirst) {
            topologies.putAll(
                    daemons.start(chosen.stream().flatMap(List::stream).toList()));
        }
        List<List<RankPlace>> places = new ArrayList<>();
        for (int program = 0; program < requests.size(); program++) {
            places.add(mapper.place(requests.get(program), chosen.get(program)));
        }
        return places;
    }

    private List<List<RankPlace>> placeByFile(String name, Daemons daemons) throws InterruptedException {
        if (name.isEmpty()) {
            throw LaunchException.usage("--map-by rankfile needs :FILE=NAME");
        }
        Rankfile file = new Rankfile(Path.of(name), requests.getFirst().hosts());
        List<Host> hosts = new ArrayList<>();
        List<Integer> ends = new ArrayList<>();
        for (Mapper.Request request : requests) {
            Integer wanted = request.ranks();
            int ranks = wanted == null ? file.size() - hosts.size() : wanted;
            if (ranks < 1) {
                throw LaunchException.usage("a program has no rank; give -np from 1");
            }
            for (int left = ranks; left > 0; left--) {
                hosts.add(file.hostOf(hosts.size()));
            }
            ends.add(hosts.size());
        }
        topologies.putAll(daemons.start(hosts));
        List<List<RankPlace>> places = new ArrayList<>();
        for (int program = 0, rank = 0; program < requests.size(); program++) {
            places.add(new ArrayList<>());
            for (; rank < ends.get(program); rank++) {
                places.getLast()
                        .add(file.placeOf(
                                rank,
                                topologyOf(hosts.get(rank).name()),
                                requests.get(program).map()));
            }
        }
        return places;
    }

    /** Only the launcher's own host has no daemon, and is read when it is first needed. */
    Topology topologyOf(String host) {
        try {
            if (!topologies.containsKey(host)) {
                topologies.put(host, LinuxTopology.ofThisHost());
            }
            return requireNonNull(topologies.get(host));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
