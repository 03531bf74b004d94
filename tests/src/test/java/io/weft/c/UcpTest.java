package io.weft.c;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import io.weft.testing.Outcome;
import io.weft.testing.Ucx;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Binaries that were built against UCX. */
@Tag("extended")
class UcpTest {
    @TempDir
    Path folder;

    @BeforeAll
    static void needsUcx() {
        Ucx.require();
    }

    private Command job(String... words) {
        return new CCompiler(folder).job(1, words);
    }

    @Test
    void everyFamilyOfCallsWorksAlthoughTheRunPathLeadsToUcx() {
        Outcome outcome =
                job(Ucx.build(Ucx.source("ucp_calls.c"), folder, true)).run();
        assertThat(outcome.succeeded().lines()).containsExactly("mapped", "Unsupported operation", "passed");
        assertThat(outcome.errors())
                .contains(
                        "ucp_ep_evaluate_perf: Weft does not support this function",
                        "ucp_ep_create: the bytes are no worker's address of Weft");
    }

    @Test
    void theyWorkOverTcpWithoutUcxAndWithoutTheLauncher() {
        assertThat(Command.of(Ucx.build(Ucx.source("ucp_calls.c"), folder, false))
                        .with(
                                "LD_LIBRARY_PATH",
                                CCompiler.TARGET.resolve("lib/ucx").toString())
                        .with("JAVA_TOOL_OPTIONS", Command.QUICK_START)
                        .with("TEST_UCX_TLS", "tcp")
                        .run()
                        .succeeded()
                        .lines())
                .containsExactly("Unsupported operation", "passed");
    }

    @Test
    void aServerListensAlthoughOneConnectionManagerIsAbsent() throws IOException {
        String program = Ucx.build(Ucx.source("ucp_listener.c"), folder, false);
        try (Command.Running server = job(program, "server", "127.0.0.1", "0")
                .with("UCX_SOCKADDR_TLS_PRIORITY", "rdmacm,sockcm")
                .start()) {
            job(program, "client", "127.0.0.1", server.nextLine()).run().succeeded();
            assertThat(server.finish().succeeded()).isEqualTo("served over shm\n");
        }
        assertThat(job(program, "server", "127.0.0.1", "0")
                        .with("UCX_SOCKADDR_TLS_PRIORITY", "rdmacm")
                        .run()
                        .failedWith(1))
                .contains("ucp_listener_create: no connection manager", "rdmacm is absent");
    }
}
