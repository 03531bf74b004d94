package io.weft.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import io.weft.testing.Ucx;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("extended")
class UcpOnTwoHostsTest {
    @Test
    void aBinaryForUcxServesItsClientOnAnotherHost(@TempDir Path folder) {
        Testbed.require();
        Ucx.require();
        assertThat(Testbed.hosts("$MPIRUN --timeout 100 --host node1,node2 -J=" + Command.QUICK_START
                                + " -np 1 $PROGRAM server 0.0.0.0 13337 : -np 1 $PROGRAM client 10.7.0.1 13337")
                        .with("PROGRAM", Ucx.build(Ucx.source("ucp_listener.c"), folder, true))
                        .run()
                        .succeeded()
                        .lines())
                .containsExactly("13337", "served over tcp");
    }
}
