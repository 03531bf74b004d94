package io.weft.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The job scripts of {@code examples/jobs} on several hosts. Slurm and Grid Engine are real. PBS, LSF and Kubeflow have no
 * package, so the tests set their variables and stand in for their commands.
 */
@Tag("extended")
class SchedulersTest {
    private static final String IN_EXAMPLES = """
            export PATH="${MPIRUN%/mpirun}:$PATH"
            cd "${MPIRUN%/bin/mpirun}/examples"
            """;

    /** Defines stand_in NAME SCRIPT, which makes a command that records its first arguments and then runs the script. */
    private static final String STAND_IN = """
            stand_in() {
                mkdir -p $TESTBED/bin
                printf '#!/bin/sh\\necho "%s on $(hostname): $1 ${3+$2}" >>%s\\n%s\\n' $1 $TESTBED/calls "$2" >$TESTBED/bin/$1
                chmod +x $TESTBED/bin/$1
            }
            """;

    @BeforeAll
    static void needsTheTestbed() {
        Testbed.require();
    }

    private static void assertHello(String output) {
        assertThat(output).contains("Hello from rank 3 of 4", "The ranks add up to 6");
    }

    @Test
    void underSlurmRanksHaveAllTheCpusOfTheirNodeWhateverItsDomain() {
        String output = Testbed.slurm(IN_EXAMPLES + """
                        export SRUN_CPUS_PER_TASK=2
                        sbatch --quiet --wait --output=$TESTBED/out --nodelist=node2,node3.testbed jobs/slurm.sh
                        cat $TESTBED/out
                        show='echo $(hostname) $SLURM_CPUS_ON_NODE $SRUN_CPUS_PER_TASK'
                        salloc --quiet -N3 --ntasks-per-node=2 -c2 mpirun --host node1.testbed,node3 sh -c "$show"
                        salloc --quiet --nodelist=node3.testbed -n2 -c2 srun -n1 mpirun -np 1 sh -c "$show own"
                        """).run().succeeded();
        assertHello(output);
        assertThat(output.lines()).contains("node1 4 2", "node3.testbed 4 2", "node3.testbed 4 2 own");
    }

    @Test
    void underGridEngineQrshStartsTheOtherHosts() {
        String output = Testbed.gridEngine(IN_EXAMPLES + """
                        cat jobs/gridengine.sh - >$TESTBED/job <<'END'
                        mpirun sh -c 'echo "$(hostname) is in job $JOB_ID"'
                        END
                        qsub -sync y -j y -o $TESTBED/out $TESTBED/job
                        status=$?
                        cat $TESTBED/out
                        exit $status
                        """).run().succeeded();
        assertHello(output);
        assertThat(output.lines().filter(line -> line.endsWith("is in job 1")).distinct())
                .hasSize(2);
    }

    @Test
    void underPbsTheDaemonsAttachToTheJob() {
        String output = Testbed.hosts(IN_EXAMPLES + STAND_IN + """
                        stand_in pbs_attach 'shift 2; exec "$@"'
                        echo PBS_EXEC=$TESTBED >$TESTBED/pbs.conf
                        printf '%s\\n' node1.testbed node1.testbed node2.testbed node3.testbed >$TESTBED/nodes
                        PBS_CONF_FILE=$TESTBED/pbs.conf PBS_JOBID=7.server PBS_NODEFILE=$TESTBED/nodes PBS_O_WORKDIR=$PWD \\
                            sh jobs/pbs.sh && cat $TESTBED/calls
                        """).run().succeeded();
        assertHello(output);
        assertThat(output).contains("pbs_attach on node1: -j 7.server", "pbs_attach on node3: -j 7.server");
    }

    @Test
    void underLsfTheLauncherRunsBlaunchForEachOtherHost() {
        String output = Testbed.hosts(IN_EXAMPLES + STAND_IN + """
                        stand_in blaunch 'exec ssh "$@"'
                        WEFT_LAUNCH_FANOUT=1 LSF_BINDIR=$TESTBED/bin LSB_JOBID=7 LSB_MCPU_HOSTS='login 1 node1 2 node2 1 ' \\
                            sh jobs/lsf.sh && cat $TESTBED/calls
                        """).run().succeeded();
        assertHello(output);
        assertThat(output.lines().filter(line -> line.startsWith("blaunch")))
                .containsExactlyInAnyOrder("blaunch on login: node1 ", "blaunch on login: node2 ");
    }

    @Test
    void theHostfilesAndSshOptionsOfKubeflowAndHydraAreUsed() {
        Outcome outcome = Testbed.hosts("""
                        printf '%s\\n' 'a.job.default.svc slots=2' >$TESTBED/ompi
                        OMPI_MCA_orte_default_hostfile=$TESTBED/ompi OMPI_MCA_orte_keep_fqdn_hostnames=true \\
                            OMPI_MCA_plm_rsh_args='-o HostName=node3' $MPIRUN $WORK hosts
                        printf '%s\\n' node1:2 node2 >$TESTBED/hydra
                        HYDRA_HOST_FILE=$TESTBED/hydra OMPI_MCA_plm_rsh_agent='no-such-agent -x : ssh : rsh' $MPIRUN $WORK hosts
                        """).run();
        assertThat(outcome.succeeded().lines()).contains("[node3/0, node3/0]", "[node1/0, node1/0, node2/0]");
        assertThat(outcome.errors()).isEmpty();
    }

    @Test
    void mpjrunTakesItsHostsFromMachinesOrTheAllocation(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("machines"), "node1\nnode2\n");
        Files.writeString(folder.resolve("others"), "node3\n");
        Files.writeString(folder.resolve("Where.java"), """
                public class Where {
                    public static void main(String[] args) {
                        System.out.println(System.getProperty("run") + " " + args[0] + "/" + args[1] + " " + mpi.MPI.Get_processor_name());
                    }
                }
                """);
        assertThat(Testbed.hosts("""
                                set -e
                                PATH="${MPIRUN%/mpirun}:$PATH"
                                export LSB_JOBID=7 LSB_MCPU_HOSTS='node2 1 node3 2' CLASSPATH=.
                                weft javac --mpj Where.java
                                mpjrun -Drun=machines -np 3 -dev niodev Where
                                mpjrun -Drun=file -np 1 -dev hybdev -machinesfile others Where
                                echo 'node3 port=1' >closed
                                mpjrun -np 1 -machinesfile closed Where 2>&1 | grep -o 'node3 port 1'
                                mpjrun -Drun=allocation Where
                                mpjrun -Drun=multicore -np 1 -dev multicore Where
                                """).in(folder).run().succeeded().lines())
                .containsExactlyInAnyOrder(
                        "machines 0/3 node1",
                        "machines 1/3 node1",
                        "machines 2/3 node2",
                        "file 0/1 node3",
                        "node3 port 1",
                        "allocation 0/3 node2",
                        "allocation 1/3 node3",
                        "allocation 2/3 node3",
                        "multicore 0/1 login");
    }
}
