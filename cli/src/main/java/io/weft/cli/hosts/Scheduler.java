package io.weft.cli.hosts;

import java.util.List;
import java.util.Map;

/** The batch system in whose job the launcher runs. */
public enum Scheduler {
    /** Comes first, since its wrappers for other schedulers set their variables too. */
    SLURM("SLURM_JOB_ID", Slurm.NODES),
    /** PBS Professional, OpenPBS and Torque. */
    PBS("PBS_JOBID", Allocation.PBS_FILE),
    LSF("LSB_JOBID", Allocation.LSF_HOSTS),
    /** Only a job with a parallel environment has hosts. */
    GRID_ENGINE("JOB_ID", Allocation.GRID_ENGINE_FILE),
    NONE;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> variables;

    Scheduler(String... variables) {
        this.variables = List.of(variables);
    }

    public static Scheduler of(Map<String, String> environment) {
        for (Scheduler scheduler : values()) {
            if (environment.keySet().containsAll(scheduler.variables)) {
                return scheduler;
            }
        }
        return NONE;
    }
}
