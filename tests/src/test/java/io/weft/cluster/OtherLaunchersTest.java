package io.weft.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.job.JoinProcessesTest;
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

    @ParameterizedTest
    @ValueSource(strings = {"$PEERS/mpich/bin/mpiexec -hosts node1,node2", "srun -N2 --mpi=pmix"})
    void aDeadlockIsReported(String launcher) {
        String script = launcher + " -n 2 $WORK deadlock </dev/null || echo ended";
        Outcome outcome = (launcher.startsWith("srun") ? Testbed.slurm(script) : Testbed.hosts(script)).run();
        assertThat(outcome.succeeded().lines()).endsWith("ended");
        assertThat(outcome.errors())
                .containsOnlyOnce("deadlock: every rank is waiting")
                .contains("Workloads");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "srun -N2 --mpi=pmi2",
                "$PEERS/openmpi/bin/mpirun --allow-run-as-root --oversubscribe --with-ft ulfm"
            })
    void survivorsOfRankZeroShrinkAndGoOn(String launcher) {
        String script = "WEFT_FT=ulfm timeout -s KILL 60 " + launcher + " -n 3 $WORK survive </dev/null || true";
        Outcome outcome = (launcher.startsWith("srun") ? Testbed.slurm(script) : Testbed.hosts(script)).run();
        assertThat(outcome.succeeded().lines())
                .as(outcome.errors())
                .filteredOn("2 survivors, sum 3"::equals)
                .hasSize(2);
    }

    @Test
    void joinedRanksOnSeveralHostsOutliveTheHostOfRankZero() {
        Outcome outcome = Testbed.hosts("""
        for rank in 0 1 2; do
            ip netns exec node$((rank + 1)) env WEFT_HOST_TIMEOUT=2s ${WORK% *} $MAIN survive node1 7000 $rank 3 >$TESTBED/$rank &
            [ $rank = 0 ] || survivors="${survivors-} $!"
        done
        until [ "$(cat $TESTBED/[012] | grep -c running)" = 3 ]; do sleep 0.1; done
        ip link set to-node1 down
        wait $survivors
        cat $TESTBED/[12]
        """)
                .with("MAIN", JoinProcessesTest.class.getName())
                .run();
        assertThat(outcome.succeeded().lines())
                .as(outcome.errors())
                .filteredOn("2 survivors, sum 3"::equals)
                .hasSize(2);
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
