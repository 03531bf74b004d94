package io.weft.cli.hosts;

import io.weft.cli.program.LaunchException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The Slurm allocation that the launcher runs in. */
public final class Slurm {
    static final String NODES = "SLURM_JOB_NODELIST";

    /** As in {@code 4(x2),1}. */
    private static final Pattern COUNTS = Pattern.compile("(\\d{1,6})(?:\\(x(\\d{1,6})\\))?");

    private Slurm() {}

    /** A node's slots are the tasks that were asked for there. */
    static List<Host> hosts(Map<String, String> environment) {
        List<String> names = nodes(environment);
        String tasks = environment.getOrDefault(
                "SLURM_TASKS_PER_NODE", environment.getOrDefault("SLURM_JOB_CPUS_PER_NODE", ""));
        List<Integer> slots = new ArrayList<>();
        for (Matcher counts = COUNTS.matcher(tasks); counts.find(); ) {
            int nodes = counts.group(2) == null ? 1 : Integer.parseInt(counts.group(2));
            slots.addAll(Collections.nCopies(nodes, Integer.valueOf(counts.group(1))));
        }
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Host(
                        Host.canonical(names.get(i)), i < slots.size() ? slots.get(i) : Host.ITS_CORES, Host.NO_LIMIT))
                .toList();
    }

    /** Returns the allocation's nodes by the names that Slurm has for them, which may or may not have a domain. */
    public static List<String> nodes(Map<String, String> environment) {
        String nodes = environment.getOrDefault(NODES, "");
        if (!nodes.isEmpty() && !nodes.contains("[")) {
            return List.of(nodes.split(",", -1));
        }
        try {
            Process scontrol = new ProcessBuilder("scontrol", "show", "hostnames", nodes)
                    .redirectErrorStream(true)
                    .start();
            List<String> lines = scontrol.inputReader().readAllLines();
            if (scontrol.onExit().join().exitValue() != 0 || lines.isEmpty()) {
                throw new IOException(String.join(" ", lines));
            }
            return lines;
        } catch (IOException e) {
            throw new LaunchException(
                    1, "cannot learn the hosts of " + NODES + "=" + nodes + " from scontrol: " + e.getMessage());
        }
    }
}
