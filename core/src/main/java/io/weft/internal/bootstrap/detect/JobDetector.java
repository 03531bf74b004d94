package io.weft.internal.bootstrap.detect;

import io.weft.internal.bootstrap.Ancestors;
import io.weft.internal.bootstrap.Job;
import io.weft.internal.bootstrap.ProcessJob;
import io.weft.internal.bootstrap.launcher.LaunchEnvironment;
import io.weft.internal.bootstrap.launcher.LaunchedJob;
import io.weft.internal.bootstrap.pmi.PmiJob;
import io.weft.internal.bootstrap.sharedjvm.RankLoader;
import io.weft.internal.bootstrap.threads.ThreadJob;
import io.weft.internal.config.Settings;
import java.util.Map;
import java.util.Optional;

/** Chooses the kind of {@link Job} for a process. */
public final class JobDetector {
    private JobDetector() {}

    /** Joins the job that the environment describes, or else makes a singleton job. The child of a rank is one too. */
    public static Job join(Settings settings) {
        Optional<RankLoader> shared = RankLoader.of(Thread.currentThread());
        if (shared.isPresent()) {
            Ancestors.markAsRank();
            return shared.get().join();
        }
        Map<String, String> environment = System.getenv();
        Optional<ProcessJob> job = LaunchEnvironment.isIn(environment)
                ? Optional.of(LaunchedJob.ofOwnProcess(LaunchEnvironment.read(environment)))
                : PmiJob.join(environment, settings);
        if (job.isEmpty()) {
            return ThreadJob.singleton();
        }
        Ancestors.markAsRank();
        job.get().endJobIfAThreadThrows();
        return job.get();
    }
}
