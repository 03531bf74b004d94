package io.weft.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("extended")
class CampaignTest {
    @Test
    void aKillAPauseAndACutLinkEndWell() {
        Testbed.require();
        assertThat(Command.of("testbeds/campaign", "1", "3").run().succeeded()).isEqualTo("3 jobs, 0 failures\n");
    }
}
