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

/** The allocation that the launcher runs in. */
public final class Slurm {
    private static final String NODES = "SLURM_JOB_NODELIST";

    /** As in {@code 4(x2),1}. */
    private static final Pattern COUNTS = Pattern.compile("(\\d{1,6})(?:\\(x(\\d{1,6})\\))?");

    private Slurm() {}

    public static boolean isInAllocation(Map<String, String> environment) {
        return environment.containsKey("SLURM_JOB_ID") && environment.containsKey(NODES);
    }

    /** A node's slots are the tasks that were asked for there. */
    public static List<Host> hosts(Map<String, String> environment) throws InterruptedException {
        List<String> names = expand(environment.getOrDefault(NODES, ""));
        String tasks = environment.getOrDefault(
                "SLURM_TASKS_PER_NODE", environment.getOrDefault("SLURM_JOB_CPUS_PER_NODE", ""));
        List<Integer> slots = new ArrayList<>();
        for (Matcher counts = COUNTS.matcher(tasks); counts.find(); ) {
            int nodes = counts.group(2) == null ? 1 : Integer.parseInt(counts.group(2));
            slots.addAll(Collections.nCopies(nodes, Integer.valueOf(counts.group(1))));
        }
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Host(names.get(i), i < slots.size() ? slots.get(i) : Host.ITS_CORES, Host.NO_LIMIT))
                .toList();
    }

    private static List<String> expand(String nodes) throws InterruptedException {
        try {
            Process scontrol = new ProcessBuilder("scontrol", "show", "hostnames", nodes)
                    .redirectErrorStream(true)
                    .start();
            List<String> lines = scontrol.inputReader().readAllLines();
            if (scontrol.waitFor() != 0 || lines.isEmpty()) {
                throw new IOException(String.join(" ", lines));
            }
            return lines;
        } catch (IOException e) {
            throw new LaunchException(
                    1, "cannot learn the hosts of " + NODES + "=" + nodes + " from scontrol: " + e.getMessage());
        }
    }
}
