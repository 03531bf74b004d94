package io.weft.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OmpiJavaTest {
    @ParameterizedTest
    @CsvSource({"1, sm", "3, tcp", "8, sm"})
    void aProgramForOpenMpiRuns(int ranks, String transport) {
        assertThat(Command.job(ranks, OmpiJavaProgram.class, "argument")
                        .with("UCX_TLS", transport)
                        .run()
                        .succeeded()
                        .lines())
                .hasSize(ranks)
                .containsOnly("passed");
    }
}
