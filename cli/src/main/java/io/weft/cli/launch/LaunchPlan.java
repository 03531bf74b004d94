package io.weft.cli.launch;

import io.weft.cli.program.Program;
import java.util.List;

/**
 * All that a host needs to start its ranks.
 *
 * @param placements one for each rank
 * @param networked whether the ranks must be in reach of other hosts
 * @param interactive whether a person types the input
 * @param tolerant whether the job goes on when a rank dies
 * @param otherLocalRanks for a spawned job, the ranks that the launcher already runs on its host
 */
record LaunchPlan(
        int id,
        String secret,
        List<Program> programs,
        List<RankPlacement> placements,
        LaunchOptions options,
        boolean networked,
        boolean interactive,
        boolean tolerant,
        boolean traced,
        String parentPort,
        int otherLocalRanks) {
    /** Where a rank runs, and what. Hosts and processes are numbered from 0 through the job. */
    record RankPlacement(String hostName, int host, int process, int program, List<Integer> processors) {}
}
