package io.weft.cli.hosts;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads a host's {@link Topology} from {@code /sys}. What the system does not tell is one socket with a core for each processor. */
public final class LinuxTopology {
    private static final String ALLOWED = "Cpus_allowed_list:";

    private final Path system;

    /** For each level, the object of each processor that a list has named so far. That spares most of the files. */
    private final Map<Level, Map<Integer, Integer>> known = new HashMap<>();

    private LinuxTopology(Path system) {
        this.system = system;
    }

    /** Returns the processors in this process's cpuset. */
    public static Topology ofThisHost() throws IOException {
        return read(Path.of("/"), Runtime.getRuntime().availableProcessors());
    }

    public static Topology read(Path root, int quota) throws IOException {
        Path status = root.resolve("proc/self/status");
        List<Integer> allowed = IntStream.range(0, quota).boxed().toList();
        for (String line : Files.exists(status) ? Files.readAllLines(status) : List.<String>of()) {
            allowed = line.startsWith(ALLOWED) ? Ranges.parse(line.substring(ALLOWED.length())) : allowed;
        }
        Path system = root.resolve("sys/devices/system");
        // The mask may name processors that could be plugged in.
        List<Integer> online = list(system.resolve("cpu/online"));
        LinuxTopology reader = new LinuxTopology(system);
        reader.readNumaNodes();
        List<Topology.Processor> processors = new ArrayList<>();
        for (int number : allowed) {
            if (online.isEmpty() || online.contains(number)) {
                processors.add(reader.processor(number));
            }
        }
        return new Topology(processors, quota);
    }

    private void readNumaNodes() throws IOException {
        if (Files.isDirectory(system.resolve("node"))) {
            try (DirectoryStream<Path> nodes = Files.newDirectoryStream(system.resolve("node"), "node[0-9]*")) {
                for (Path node : nodes) {
                    learn(Level.NUMA, list(node.resolve("cpulist")));
                }
            }
        }
    }

    private Topology.Processor processor(int number) throws IOException {
        Path folder = system.resolve("cpu/cpu" + number);
        int socket = object(Level.SOCKET, number, folder.resolve("topology/core_siblings_list"), 0);
        int numa = of(Level.NUMA).getOrDefault(number, socket);
        int core = object(Level.CORE, number, folder.resolve("topology/thread_siblings_list"), number);
        if (!of(Level.L1CACHE).containsKey(number)) {
            readCaches(folder.resolve("cache"));
        }
        return new Topology.Processor(List.of(
                0,
                socket,
                numa,
                of(Level.L3CACHE).getOrDefault(number, socket),
                of(Level.L2CACHE).getOrDefault(number, core),
                of(Level.L1CACHE).getOrDefault(number, core),
                core,
                number));
    }

    private void readCaches(Path caches) throws IOException {
        for (int index = 0; Files.exists(caches.resolve("index" + index + "/level")); index++) {
            Path cache = caches.resolve("index" + index);
            Level level =
                    Level.named("l" + Files.readString(cache.resolve("level")).strip());
            if (level != null) {
                learn(level, list(cache.resolve("shared_cpu_list")));
            }
        }
    }

    private int object(Level level, int number, Path siblings, int otherwise) throws IOException {
        if (!of(level).containsKey(number)) {
            learn(level, list(siblings));
        }
        return of(level).getOrDefault(number, otherwise);
    }

    private void learn(Level level, List<Integer> members) {
        members.forEach(member -> of(level).putIfAbsent(member, members.getFirst()));
    }

    private Map<Integer, Integer> of(Level level) {
        return known.computeIfAbsent(level, _ -> new HashMap<>());
    }

    private static List<Integer> list(Path file) throws IOException {
        String text = Files.exists(file) ? Files.readString(file) : "";
        return text.isBlank() ? List.of() : Ranges.parse(text);
    }
}
