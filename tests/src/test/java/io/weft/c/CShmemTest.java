package io.weft.c;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CShmemTest {
    private static CCompiler c;
    private static String founding;

    @BeforeAll
    static void compile(@TempDir Path folder) {
        CCompiler.require();
        c = new CCompiler(folder);
        founding =
                c.make("bin/oshcc", "founding", "-std=c99", "-pedantic", "-no-pie", CCompiler.source("founding-pe.c"));
    }

    @ParameterizedTest
    @CsvSource({"sm, 3", "tcp, 1"})
    void theRoutinesWorkBesideMpiOnMappedAndOnRemoteMemory(String transport, String neighbours) {
        String program = c.make("bin/oshcc", "pes", "-fPIE", "-pie", "-pthread", CCompiler.source("pes.c"));
        assertThat(c.job(3, program, neighbours)
                        .with("UCX_TLS", transport)
                        .run()
                        .succeeded())
                .isEqualTo("passed on 3\n");
    }

    @Test
    void aProgramMayLeaveOutFinalize() {
        Outcome outcome = c.job(2, founding, "unfinalized").run();
        assertThat(outcome.succeeded().lines()).containsExactlyInAnyOrder("PE 0 of 2", "PE 1 of 2");
        assertThat(outcome.errors()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "overrun, 1, shmem_put: PE 1: 72 bytes at offset 0 of a symmetric object that holds 64",
        "exit, 7, rank 1 aborted the job with status 7",
        "deadlock, 1, shmem_wait_until"
    })
    void aPeThatEndsTheJobSaysWhy(String how, int status, String reason) {
        assertThat(c.job(2, founding, how).run().failedWith(status)).contains(reason);
    }

    @Test
    void cPlusPlusHasOverloadsAndAGenericRoutineRefusesOtherTypes() throws IOException {
        assumeTrue(Files.exists(Path.of("/usr/bin/c++")), "needs a C++ compiler");
        String source = "#include <mpp/shmem.h>\nvoid add(%s *sum) { shmem_atomic_add(sum, 1, 0); }\n";
        Files.writeString(c.folder().resolve("add.cc"), source.formatted("unsigned"));
        Files.writeString(c.folder().resolve("add.c"), source.formatted("double"));
        String assembly = c.make("bin/oshc++", "add.s", "-pedantic", "-S", "add.cc");
        assertThat(Path.of(assembly)).content().contains("shmem_uint_atomic_add");
        assertThat(Command.of("bin/oshcc", "-c", "add.c").in(c.folder()).run().failedWith(1))
                .contains("shmem_routine_does_not_support_this_type");
    }
}
