package io.weft.cli.hosts;

import io.weft.cli.program.LaunchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The hosts that a scheduler, or a hostfile that the environment names, has given to the job. */
public final class Allocation {
    static final String PBS_FILE = "PBS_NODEFILE";
    static final String LSF_HOSTS = "LSB_MCPU_HOSTS";
    static final String GRID_ENGINE_FILE = "PE_HOSTFILE";

    /** Open MPI takes these only where no scheduler has given it hosts. */
    private static final List<String> OPEN_MPI_FILES = List.of(
            "OMPI_MCA_orte_default_hostfile", "OMPI_MCA_prte_default_hostfile", "PRTE_MCA_prte_default_hostfile");

    private Allocation() {}

    /** Returns no host outside an allocation. */
    public static List<Host> hosts(Map<String, String> environment) throws InterruptedException {

        return switch (Scheduler.of(environment)) {
            case SLURM -> Slurm.hosts(environment);
            case PBS -> withOneSlotByDefault(ofHostfile(List.of(PBS_FILE), environment));
            case LSF -> ofLsf(environment.getOrDefault(LSF_HOSTS, ""));
            case GRID_ENGINE -> ofGridEngine(environment.getOrDefault(GRID_ENGINE_FILE, ""));
            case NONE -> ofHostfile(OPEN_MPI_FILES, environment);
        };
    }

    /** Returns the file that the environment gives in place of Hydra's {@code -f}, or the empty string. */
    public static String hydraHostfile(Map<String, String> environment) {
        return environment.getOrDefault("HYDRA_HOST_FILE", environment.getOrDefault("I_MPI_HYDRA_HOST_FILE", ""));
    }

    /** For a list in which each line that gives no number is one slot. */
    public static List<Host> withOneSlotByDefault(List<Host> hosts) {
        List<Host> counted = new ArrayList<>();
        for (Host host : hosts) {
            counted.add(host.slots() == Host.ITS_CORES ? host.withSlots(1) : host);
        }
        return counted;
    }

    /** Reads the file of the first variable that names one. */
    private static List<Host> ofHostfile(List<String> variables, Map<String, String> environment) {
        for (String variable : variables) {
            String file = environment.getOrDefault(variable, "");
            if (!file.isEmpty() && !file.equals("none")) {
                try {
                    return HostLists.ofFile(Path.of(file));
                } catch (LaunchException e) {
                    throw new LaunchException(e.status(), variable + ": " + e.getMessage());
                }
            }
        }
        return List.of();
    }

    /** The list is as in {@code a 4 b 2}. */
    private static List<Host> ofLsf(String list) {
        return ofPairs(LSF_HOSTS, List.of(list.strip().split("\\s+", -1)));
    }

    /** A line has a host, its slots, a queue and a binding. A host has a line for each of its queues. */
    private static List<Host> ofGridEngine(String file) {
        List<String> pairs = new ArrayList<>();
        try {
            for (String line : Files.readAllLines(Path.of(file))) {
                List<String> words = List.of(line.strip().split("\\s+", -1));
                if (!line.isBlank()) {
                    pairs.add(words.getFirst());
                    pairs.add(words.size() > 1 ? words.get(1) : "");
                }
            }
        } catch (IOException e) {
            throw LaunchException.usage(GRID_ENGINE_FILE + ": cannot read the hostfile " + file);
        }
        return ofPairs(GRID_ENGINE_FILE, pairs);
    }

    /** The words are each host's name and then its slots. */
    private static List<Host> ofPairs(String variable, List<String> words) {
        if (words.size() < 2) {
            throw LaunchException.usage(variable + " names no host with its slots");
        }
        Map<String, Integer> slots = new LinkedHashMap<>();
        for (int i = 0; i < words.size(); i += 2) {
            String name = words.get(i);
            String count = i + 1 < words.size() ? words.get(i + 1) : "";
            if (!name.matches("\\w[\\w.-]*") || !count.matches("\\d{1,6}")) {
                throw LaunchException.usage(
                        variable + ": '" + (name + " " + count).strip() + "' is not a host and its slots");
            }
            slots.merge(Host.canonical(name), Integer.valueOf(count), Integer::sum);
        }
        return slots.entrySet().stream()
                .map(host -> new Host(host.getKey(), host.getValue(), Host.NO_LIMIT))
                .toList();
    }
}
