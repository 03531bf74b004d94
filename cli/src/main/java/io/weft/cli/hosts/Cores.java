package io.weft.cli.hosts;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The cores of this host that the launcher may use, as Linux tells them. */
public final class Cores {
    private static final String ALLOWED = "Cpus_allowed_list:";

    private Cores() {}

    /** Returns the processors of each core. */
    public static List<List<Integer>> list() throws IOException {
        List<Integer> allowed = Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith(ALLOWED))
                .flatMap(line -> parse(line.substring(ALLOWED.length())).stream())
                .toList();
        List<List<Integer>> cores = new ArrayList<>();
        for (int processor : allowed) {
            Path siblings = Path.of("/sys/devices/system/cpu/cpu" + processor + "/topology/thread_siblings_list");
            cores.add(
                    Files.exists(siblings)
                            ? parse(Files.readString(siblings)).stream()
                                    .filter(allowed::contains)
                                    .toList()
                            : List.of(processor));
        }
        return cores.stream().distinct().toList();
    }

    /** Reads a list such as {@code 0-3,8}. */
    private static List<Integer> parse(String list) {
        return Arrays.stream(list.strip().split(",", -1))
                .map(range -> range.split("-", 2))
                .flatMap(ends -> IntStream.rangeClosed(
                                Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                        .boxed())
                .toList();
    }
}
