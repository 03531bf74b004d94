package io.weft.base.settings;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The transports that a value of {@code UCX_TLS} allows. */
public record TransportSelection(Set<String> named, boolean excludes) {
    static TransportSelection parse(String text) {
        boolean excludes = text.startsWith("^");
        Set<String> named = new HashSet<>();
        for (String word : text.substring(excludes ? 1 : 0).split(",", -1)) {
            named.addAll(meaning(word.strip().toLowerCase(Locale.ROOT)));
        }
        return new TransportSelection(Set.copyOf(named), excludes);
    }

    public boolean allows(String transport) {
        return named.contains(transport) != excludes;
    }

    /** Returns the transports that are asked for by name and that Weft does not have. */
    public List<String> unbuilt() {
        return !excludes && named.contains("rc") ? List.of("rc") : List.of();
    }

    /** Names that select nothing here are accepted, so that a job script written for UCX keeps working. */
    private static List<String> meaning(String word) {
        return switch (word) {
            case "all" -> List.of("local", "shm", "tcp", "ud");
            case "local", "tcp" -> List.of(word);
            case "shm", "sm", "mm", "posix", "sysv" -> List.of("shm");
            case "self", "cma", "knem", "xpmem" -> List.of();
            case "ib", "rc", "rc_x", "rc_v", "rc_verbs", "rc_mlx5", "dc", "dc_x", "dc_mlx5" -> List.of("rc");
            case "ud", "ud_x", "ud_v", "ud_verbs", "ud_mlx5" -> List.of("ud");
            case "cuda", "cuda_copy", "cuda_ipc", "gdr_copy", "rocm" -> List.of();
            default -> throw new IllegalArgumentException(word);
        };
    }
}
