package io.weft.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Looking into a job that runs. */
class InspectionTest {
    @TempDir
    Path folder;

    private Command weft(String... words) {
        return Command.of("bin/weft", words).with("TMPDIR", folder.toString());
    }

    @Test
    void aJobIsListedAndShowsItsStacksAndGoesOn() throws IOException {
        try (Command.Running job = Jobs.scene(3, "awaitFile")
                .in(folder)
                .with("TMPDIR", folder.toString())
                .start()) {
            assertThat(job.nextLine()).isEqualTo("ready");
            String number = Long.toString(job.handle().pid());
            assertThat(weft("ps").run().succeeded())
                    .containsPattern("(?m)^" + number + " +3 +1 +0:0\\d:\\d\\d +io.weft.faults.Scenes awaitFile$");
            assertThat(weft("stack", number).run().succeeded())
                    .contains(
                            "rank 0: in the program at io.weft.faults.Scenes.awaitFile(",
                            "ranks 1-2: in barrier at io.weft.faults.Scenes.awaitFile(",
                            "from io.weft.faults.Scenes.main(");
            Files.createFile(folder.resolve("go"));
            assertThat(job.finish().failedWith(0)).isEmpty();
            assertThat(weft("ps").run().succeeded().lines()).hasSize(1);
            assertThat(weft("stack", number).run().failedWith(1)).contains("there is no job " + number);
        }
    }

    @Test
    void aTimeLimitShowsTheStacks() {
        assertThat(Jobs.scene(2, "awaitFile", "--timeout", "5").in(folder).run().failedWith(110))
                .contains(
                        "time limit of 5 s",
                        "rank 0: in the program at",
                        "rank 1: in barrier at",
                        "waits for rank 0 in barrier on world");
    }

    @Test
    void aRankWaitsForADebuggerOnLoopback() throws IOException {
        try (Command.Running job =
                Jobs.scene(2, "exchangeLargeMessages", "--debug", "1:0").start()) {
            int port = Integer.parseInt(job.nextLine().replace("Listening for transport dt_socket at address: ", ""));
            assertThat(Sockets.listening("--tcp", "sport = :" + port))
                    .contains("127.0.0.1")
                    .doesNotContain("*:" + port);
            byte[] greeting = "JDWP-Handshake".getBytes(StandardCharsets.US_ASCII);
            try (Socket debugger = new Socket(InetAddress.ofLiteral("127.0.0.1"), port)) {
                debugger.getOutputStream().write(greeting);
                assertThat(debugger.getInputStream().readNBytes(greeting.length))
                        .isEqualTo(greeting);
                // A JVM whose debugger leaves before its first event may stay suspended.
                assertThat(debugger.getInputStream().read()).isNotNegative();
            }
            job.finish().succeeded();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--debug, 2, a rank from 0 to 1",
        "--debug, one, RANK or RANK:PORT",
        "--trace, out.txt, .html",
        "--trace, /proc/no/out.html, cannot write"
    })
    void aBadOptionIsNamed(String option, String value, String words) {
        assertThat(weft("run", "-np", "2", option, value, "true").run().failedWith(2))
                .contains(words);
    }
}
