package io.weft.internal.config;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The transports that a value of {@code UCX_TLS} allows.
 *
 * @param insistsOnRdma whether it asks for one by a name that only RDMA answers to */
public record TransportSelection(Set<String> named, boolean excludes, boolean insistsOnRdma) {
    private static final Set<String> RDMA = Set.of("rc", "ud_verbs");

    static TransportSelection parse(String text) {
        boolean excludes = text.startsWith("^");
        Set<String> named = new HashSet<>();
        boolean insists = false;
        for (String word : text.substring(excludes ? 1 : 0).split(",", -1)) {
            List<String> meant = meaning(word.strip().toLowerCase(Locale.ROOT));
            named.addAll(meant);
            insists |= !excludes && !meant.isEmpty() && RDMA.containsAll(meant);
        }
        return new TransportSelection(Set.copyOf(named), excludes, insists);
    }

    public boolean allows(String transport) {
        return named.contains(transport) != excludes;
    }

    /** Names that select nothing here are accepted, so that a job script written for UCX keeps working. */
    private static List<String> meaning(String word) {
        return switch (word) {
            case "all" -> List.of("local", "shm", "rc", "ud_verbs", "tcp", "ud");
            case "local", "tcp" -> List.of(word);
            case "shm", "sm", "mm", "posix", "sysv" -> List.of("shm");
            case "self", "cma", "knem", "xpmem" -> List.of();
            case "ib" -> List.of("rc", "ud_verbs");
            case "rc", "rc_x", "rc_v", "rc_verbs", "rc_mlx5", "dc", "dc_x", "dc_mlx5" -> List.of("rc");
            case "ud", "ud_x", "ud_mlx5" -> List.of("ud_verbs", "ud");
            case "ud_v", "ud_verbs" -> List.of("ud_verbs");
            case "udp" -> List.of("ud");
            case "cuda", "cuda_copy", "cuda_ipc", "gdr_copy", "rocm" -> List.of();
            default -> throw new IllegalArgumentException(word);
        };
    }
}
