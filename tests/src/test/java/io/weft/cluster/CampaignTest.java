package io.weft.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import org.junit.jupiter.api.Test;

class CampaignTest {
    @Test
    void eachFaultOnEachTransportEndsWell() {
        Testbed.require();
        assertThat(Command.of("testbeds/campaign", "1", "9").run().succeeded()).isEqualTo("9 jobs, 0 failures\n");
    }
}
