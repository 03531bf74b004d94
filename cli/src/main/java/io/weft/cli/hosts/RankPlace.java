package io.weft.cli.hosts;

import java.util.List;

/**
 * Where a rank runs.
 *
 * @param processors the system's numbers of those that it is bound to, or none
 */
public record RankPlace(String host, List<Integer> processors) {
    public RankPlace(String host) {
        this(host, List.of());
    }
}
