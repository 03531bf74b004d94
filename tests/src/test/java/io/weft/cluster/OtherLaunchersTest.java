package io.weft.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.job.RankProcessTest;
import io.weft.testing.Outcome;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs under a real Slurm, Hydra and Open MPI's launcher. */
@Tag("extended")
class OtherLaunchersTest {
    @BeforeAll
    static void needsTheTestbed() {
        Testbed.require();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "srun -N2 --mpi=pmi2",
                "srun -N2 --mpi=pmix",
                "$PEERS/mpich/bin/mpiexec -hosts node1:2,node2",
                "$PEERS/openmpi/bin/mpirun --allow-run-as-root --prtemca prte_if_include eth0 --host node1:2,node2"
            })
    void ranksJoinTheJobAndOneThatThrowsEndsIt(String launcher) {
        String script = launcher + " -n 3 $WORK hosts split remote </dev/null; " + launcher
                + " -n 3 $WORK fail </dev/null || echo ended";
        Outcome outcome = (launcher.startsWith("srun") ? Testbed.slurm(script) : Testbed.hosts(script)).run();
        assertThat(outcome.succeeded().lines())
                .contains("[node1/0, node1/0, node2/0]", "remote passed on 3")
                .endsWith("ended");
        assertThat(outcome.errors()).contains("rank 2 threw java.lang.IllegalStateException: on purpose");
    }

    @Test
    void underSrunAChildOfARankIsAJobOfItsOwn() {
        assertThat(Testbed.slurm("""
                        rank="${WORK% *} $MAIN"
                        for protocol in pmi2 pmix; do srun -N2 --mpi=$protocol $rank $rank </dev/null || exit; done
                        """)
                        .with("MAIN", RankProcessTest.class.getName())
                        .run()
                        .succeeded()
                        .lines())
                .containsExactly("child of 1", "parent of 2", "child of 1", "parent of 2");
    }

    @Test
    void inAnAllocationTheHostsAndSlotsComeFromSlurmAndSrunStartsThem() {
        assertThat(Testbed.slurm("""
                        salloc --quiet -N2 --ntasks-per-node=2 sh -c '$MPIRUN $WORK hosts split; $MPIRUN -np 1 printenv SLURM_STEP_NUM_TASKS'
                        srun -N2 --mpi=none $WORK hosts 2>&1 | grep -c 'WeftException.*give srun --mpi=pmi2'
                        """).run().succeeded().lines())
                .containsExactly(
                        "[node1/0, node1/0, node2/0, node2/0]", "hosts passed on 4", "split passed on 4", "1", "2");
    }
}
