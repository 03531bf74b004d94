package io.weft.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.nio.file.Path;
import java.util.List;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OmpiJavaTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"1, sm", "3, tcp", "2, sm", "5, sm"})
    void aProgramForOpenMpiRuns(int ranks, String transport) {
        for (Class<?> program : List.of(OmpiJavaProgram.class, OmpiHandlesProgram.class)) {
            assertThat(Command.job(ranks, program, "argument")
                            .in(folder)
                            .with("UCX_TLS", transport)
                            .run()
                            .succeeded()
                            .lines())
                    .hasSize(ranks)
                    .containsOnly("passed");
        }
    }

    @Test
    void anotherElementTypeIsOneWarning() {
        Outcome outcome = Command.job(2, OmpiHandlesProgram.class, "mistype").run();
        assertThat(outcome.succeeded()).contains("passed");
        assertThat(outcome.errors().lines()).singleElement().asString().contains("double", "int");
    }

    @ParameterizedTest
    @ValueSource(strings = {"report", "fatal"})
    void anErrorThatIsNotToReturnEndsTheJob(String way) {
        Outcome outcome = Command.job(2, OmpiHandlesProgram.class, way).run();
        assertThat(outcome.failedWith(MPI.ERR_RANK)).contains("aborted the job");
        assertThat(outcome.output()).isEmpty();
    }
}
