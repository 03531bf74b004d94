package io.weft.internal.config;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The transports that a value of {@code UCX_TLS} allows.
 *
 * @param insistsOnRdma whether it asks for one by a name that only RDMA answers to */
public record TransportSelection(Set<String> named, boolean excludes, boolean insistsOnRdma) {
    private static final Set<String> RDMA = Set.of("rc", "ud_verbs");

    /** Each of these is only one of UCX's transports that a transport of Weft stands for. */
    private static final Set<String> PARTIAL = Set.of(
            "posix", "sysv", "rc_v", "rc_verbs", "rc_x", "rc_mlx5", "dc", "dc_x", "dc_mlx5", "ud_x", "ud_mlx5", "srd");

    static TransportSelection parse(String text) {
        boolean excludes = text.startsWith("^");
        Set<String> words = new HashSet<>();
        Set<String> named = new HashSet<>();
        boolean insists = false;
        for (String written : text.substring(excludes ? 1 : 0).split(",", -1)) {
            String word = written.strip().toLowerCase(Locale.ROOT);
            List<String> meant = meaning(word);
            if (meant == null) {
                throw new IllegalArgumentException(word);
            }
            words.add(word);
            named.addAll(excludes && PARTIAL.contains(word) ? List.of() : meant);
            insists |= !excludes && !meant.isEmpty() && RDMA.containsAll(meant);
        }
        if (words.contains("posix") && words.contains("sysv")) {
            named.add("shm");
        }
        if ((words.contains("rc_v") || words.contains("rc_verbs"))
                && (words.contains("rc_x") || words.contains("rc_mlx5"))) {
            named.add("rc");
        }
        return new TransportSelection(Set.copyOf(named), excludes, insists);
    }

    static boolean knows(String word) {
        return meaning(word.toLowerCase(Locale.ROOT)) != null;
    }

    public boolean allows(String transport) {
        return named.contains(transport) != excludes;
    }

    /** Names that select nothing here are accepted, so that a job script written for UCX keeps working. */
    private static @Nullable List<String> meaning(String word) {
        return switch (word) {
            case "all" -> List.of("local", "shm", "rc", "ud_verbs", "tcp", "ud");
            case "local", "tcp" -> List.of(word);
            case "shm", "sm", "mm", "posix", "sysv" -> List.of("shm");
            case "self", "cma", "knem", "xpmem" -> List.of();
            case "ib" -> List.of("rc", "ud_verbs");
            case "rc", "rc_x", "rc_v", "rc_verbs", "rc_mlx5", "dc", "dc_x", "dc_mlx5" -> List.of("rc");
            case "ud", "ud_x", "ud_mlx5" -> List.of("ud_verbs", "ud");
            case "ud_v", "ud_verbs", "srd" -> List.of("ud_verbs");
            case "udp" -> List.of("ud");
            case "cuda", "cuda_copy", "cuda_ipc", "gdr_copy", "rocm" -> List.of();
            default -> null;
        };
    }
}
