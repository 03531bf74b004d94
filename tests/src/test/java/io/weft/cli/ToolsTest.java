package io.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.internal.config.Setting;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Messaging;
import io.weft.messaging.Worker;
import io.weft.testing.Command;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code weft info}, {@code weft perf} and the example of a client and a server. */
class ToolsTest {
    @Test
    void infoGivesEachTransportsDeviceOrTheReasonForItsAbsence() {
        String output = Command.of("bin/weft", "info", "-d")
                .with("UCX_TLS", "^tcp")
                .with("WEFT_SHM_DIRECTORY", "/no/such/folder")
                .run()
                .succeeded();
        assertThat(output)
                .contains(
                        "transport ud is open: UDP on",
                        "transport tcp is excluded by UCX_TLS=^tcp",
                        "transport shm is absent (cannot reserve",
                        "connection manager tcp is open",
                        "connection manager rdmacm is absent");
    }

    @Test
    void infoListsEverySettingWithItsValueAndHelp() {
        String output = Command.of("bin/weft", "info", "-c")
                .with("UCX_RNDV_THRESH", "8k")
                .run()
                .succeeded();
        assertThat(output.lines()).contains("WEFT_RNDV_THRESH=8k", "WEFT_PEER_TIMEOUT=30s");
        Setting.ALL.forEach(setting -> assertThat(output).contains(setting.help(), setting.variable() + "="));
    }

    @ParameterizedTest
    @CsvSource({
        "tag_lat, shm",
        "tag_bw, tcp",
        "ucp_am_lat, tcp",
        "ucp_am_bw, shm",
        "stream_lat, shm",
        "stream_bw, tcp",
        "ucp_put_lat, tcp",
        "ucp_put_bw, shm",
        "ucp_get, tcp",
        "ucp_fadd, shm",
        "ucp_cswap, tcp"
    })
    void perfRunsEachTestAndPrintsCsv(String test, String transport) {
        String size = test.matches(".*(fadd|cswap)") ? "4" : "70000";
        List<String> lines = Command.of("bin/weft", "perf", "-l", "-t", test, "-s", size, "-n", "300", "-w", "10", "-v")
                .with("UCX_TLS", transport)
                .run()
                .succeeded()
                .lines()
                .toList();
        assertThat(lines)
                .hasSize(2)
                .first()
                .asString()
                .startsWith("test,transport,bytes,iterations,mean_us,p50_us,p99_us");
        assertThat(lines.getLast()).matches(String.join(",", test, transport, size, "300") + "(,[0-9.]+){7}");
    }

    @Test
    void perfServesOneClientInAnotherProcess() throws IOException {
        try (Command.Running server = Command.of("bin/weft", "perf", "-p", "0").start()) {
            String port = server.nextLine().replaceAll(".*:", "");
            assertThat(Command.of("bin/weft", "perf", "127.0.0.1", "-p", port, "-n", "100", "-w", "0")
                            .run()
                            .succeeded())
                    .containsPattern("transport +shm");
            server.finish().succeeded();
            assertThat(Command.of("bin/weft", "perf", "127.0.0.1", "-p", port)
                            .run()
                            .failedWith(1))
                    .contains("refused");
        }
        assertThat(Command.of("bin/weft", "perf", "-l", "-t", "ucp_fadd", "-s", "5")
                        .run()
                        .failedWith(2))
                .contains("-s 4 or -s 8");
    }

    @Test
    void perfEndsWithAnErrorIfItsClientLeavesEarly() throws IOException {
        try (Command.Running server = Command.of("bin/weft", "perf", "-p", "0").start();
                Messaging messaging = Messaging.init()) {
            int port = Integer.parseInt(server.nextLine().replaceAll(".*:", ""));
            Worker client = messaging.newWorker();
            byte[] plan = "TAG_LAT 8 1".getBytes(StandardCharsets.US_ASCII);
            Endpoint endpoint = client.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), plan);
            client.claim(0, Worker.ANY_MASK).await();
            endpoint.close();
            assertThat(server.finish().failedWith(1)).contains("left in the middle of the test");
        }
    }

    @Test
    void theExampleServerAnswersOneClientAfterAnother() throws IOException {
        try (Command.Running server = example("-p", "0")
                .with("UCX_SOCKADDR_TLS_PRIORITY", "rdmacm,tcp")
                .start()) {
            String port = server.nextLine().replaceAll(".* ", "");
            for (String way : List.of("tag", "am", "stream")) {
                assertThat(example("-a", "127.0.0.1", "-p", port, "-c", way)
                                .run()
                                .succeeded())
                        .contains("by " + way + " over shm is right");
                assertThat(example("-a", "127.0.0.1", "-p", port, "-c", way, "-s", "3000000")
                                .with("UCX_TLS", "tcp")
                                .run()
                                .succeeded())
                        .contains("over tcp is right");
            }
            assertThat(example("-p", port).run().failedWith(1)).contains("in use");
        }
        assertThat(example("-c", "pigeon").run().failedWith(2)).contains("tag, am or stream");
    }

    private static Command example(String... arguments) {
        return Command.java("ClientServer", arguments);
    }
}
