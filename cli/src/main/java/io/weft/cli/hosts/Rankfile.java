package io.weft.cli.hosts;

import io.weft.cli.program.LaunchException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Open MPI's file with lines such as {@code rank 0=node1 slot=1:0-2}, which gives the cores 0 to 2 of socket 1. */
public final class Rankfile {
    private static final Pattern LINE =
            Pattern.compile("rank ?(\\d{1,5}) ?= ?(\\S+)(?: slots? ?= ?(.+))?", Pattern.CASE_INSENSITIVE);
    private static final Pattern RELATIVE = Pattern.compile("\\+n(\\d{1,6})");

    private final Path file;
    private final Map<Integer, Entry> entries = new HashMap<>();

    private record Entry(TextFile.Line line, Host host, String slots) {}

    /** A host such as {@code +n1} is one of the job's, by its position. */
    public Rankfile(Path file, List<Host> hosts) {
        this.file = file;
        for (TextFile.Line line : TextFile.lines("rankfile", file)) {
            Matcher fields = LINE.matcher(line.withSingleSpaces());
            if (!fields.matches()) {
                throw line.refusal(line.text(), "rank N=HOST slot=CORES, in UTF-8");
            }
            String slots = fields.group(3) == null ? "" : fields.group(3).replace(" ", "");
            if (entries.put(
                            Integer.valueOf(fields.group(1)),
                            new Entry(line, host(line, fields.group(2), hosts), slots))
                    != null) {
                throw LaunchException.usage(line.place() + ": rank " + fields.group(1) + " has a line already");
            }
        }
    }

    private static Host host(TextFile.Line line, String name, List<Host> hosts) {
        Matcher relative = RELATIVE.matcher(name);
        if (!relative.matches()) {
            return HostLists.parse(new TextFile.Line(line.place(), name), 1);
        }
        int position = Integer.parseInt(relative.group(1));
        if (position >= hosts.size()) {
            throw line.refusal(name, "one of the job's " + hosts.size() + " hosts, which count from +n0");
        }
        return hosts.get(position);
    }

    public int size() {
        return entries.size();
    }

    public Host hostOf(int rank) {
        return entry(rank).host;
    }

    private Entry entry(int rank) {
        Entry entry = entries.get(rank);
        if (entry == null) {
            throw LaunchException.usage("the rankfile " + file + " has no line for rank " + rank);
        }
        return entry;
    }

    /** The policy says whether the file counts cores or hardware threads. */
    public RankPlace placeOf(int rank, Topology topology, MapPolicy policy) {
        Entry entry = entry(rank);
        String host = entry.host.name();
        List<Integer> processors = new ArrayList<>();
        try {
            for (String part : entry.slots.isEmpty() ? new String[0] : entry.slots.split(";", -1)) {
                String[] halves = part.split(":", 2);
                if (halves.length == 1) {
                    processors.addAll(select(host, topology, policy.cpu, part));
                    continue;
                }
                for (int socket : Ranges.parse(halves[0])) {
                    Topology within = topology.only(HostBinder.select(host, topology, Level.SOCKET, List.of(socket)));
                    processors.addAll(select(host, within, policy.cpu, halves[1]));
                }
            }
        } catch (NumberFormatException e) {
            throw entry.line.refusal(entry.slots, "a list of cores such as 0-2,5, or SOCKET:CORES");
        }
        return new RankPlace(host, processors);
    }

    private static List<Integer> select(String host, Topology topology, Level cpu, String list) {
        return list.equals("*")
                ? topology.objects(Level.NODE).getFirst()
                : HostBinder.select(host, topology, cpu, Ranges.parse(list));
    }
}
