package io.weft.cli.hosts;

import java.util.List;
import java.util.Map;

/** The hosts that a scheduler has given to the job. */
public final class Allocation {
    private Allocation() {}

    /** Returns no host outside an allocation. */
    public static List<Host> hosts(Map<String, String> environment) throws InterruptedException {
        return Slurm.isInAllocation(environment) ? Slurm.hosts(environment) : List.of();
    }
}
