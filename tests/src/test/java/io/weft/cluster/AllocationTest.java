package io.weft.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.cli.hosts.Allocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The schedulers' lists of hosts. No host is contacted. */
class AllocationTest {
    @TempDir
    Path folder;

    private String file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "hosts", ""), text)
                .toString();
    }

    private static List<String> hosts(Map<String, String> environment) throws InterruptedException {
        return Allocation.hosts(environment).stream()
                .map(host -> host.name() + ":" + host.slots())
                .toList();
    }

    @Test
    void eachLineOfPbsIsOneSlot() throws Exception {
        assertThat(hosts(Map.of("PBS_JOBID", "1", "PBS_NODEFILE", file("a\nb\na\n"))))
                .containsExactly("a:2", "b:1");
    }

    @Test
    void theQueuesOfAGridEngineHostAddUp() throws Exception {
        String lines = "a 2 all.q@a UNDEFINED\nb 1 all.q@b 0,1\na 3 long.q@a UNDEFINED\n";
        assertThat(hosts(Map.of("JOB_ID", "1", "PE_HOSTFILE", file(lines)))).containsExactly("a:5", "b:1");
    }

    @Test
    void aSchedulerComesBeforeTheHostfileOfOpenMpi() throws Exception {
        assertThat(hosts(
                        Map.of("LSB_JOBID", "1", "LSB_MCPU_HOSTS", "a 2", "OMPI_MCA_orte_default_hostfile", file("b"))))
                .containsExactly("a:2");
    }

    @Test
    void aJobWithoutHostsIsNoAllocation() throws Exception {
        assertThat(hosts(Map.of("JOB_ID", "1", "OMPI_MCA_orte_default_hostfile", "none")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "LSB_JOBID, LSB_MCPU_HOSTS, a 2 b, is not a host and its slots",
        "LSB_JOBID, LSB_MCPU_HOSTS, -a 2, is not a host and its slots",
        "LSB_JOBID, LSB_MCPU_HOSTS, '', names no host",
        "PBS_JOBID, PBS_NODEFILE, /no/such/file, cannot read",
        "JOB_ID, PE_HOSTFILE, /no/such/file, cannot read"
    })
    void aDamagedAllocationIsRefusedByItsVariable(String job, String variable, String value, String phrase) {
        assertThatThrownBy(() -> hosts(Map.of(job, "1", variable, value))).hasMessageContainingAll(variable, phrase);
    }
}
