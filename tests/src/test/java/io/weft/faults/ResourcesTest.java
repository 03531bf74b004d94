package io.weft.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("extended")
class ResourcesTest {
    private static final String JOB = "\"$0\" -np \"$1\" -cp \"$2\" " + Scenes.class.getName() + " \"$3\"";

    /** Runs a scene after some words of the shell. */
    private static Command after(String words, int ranks, String scene, String... wrapper) {
        List<String> all = new ArrayList<>(List.of(wrapper));
        all.addAll(List.of(
                "sh",
                "-c",
                words + JOB,
                Command.ROOT + "/bin/mpirun",
                Integer.toString(ranks),
                System.getProperty("java.class.path"),
                scene));
        return Command.of("/usr/bin/env", all);
    }

    @ParameterizedTest
    @ValueSource(strings = {"4k", "3m"})
    void aTinySharedMemoryIsOneNotice(String size) {
        assumeThat(Command.of("/usr/bin/unshare", "--mount", "true").run().status())
                .as("a mount needs root")
                .isZero();
        assertThat(after(
                                "mount -t tmpfs -o size=" + size + " tmpfs /dev/shm && ",
                                4,
                                "exchangeLargeMessages",
                                "unshare",
                                "--mount")
                        .run()
                        .failedWith(0)
                        .lines())
                .singleElement()
                .asString()
                .contains("cannot reserve", "/dev/shm", "set shm_directory");
    }

    @Test
    void soIsOneThatPesLack() {
        assertThat(Command.of("bin/oshrun", "-n", "3", Command.ROOT + "/examples/ShmemHello.java")
                        .with("WEFT_SHM_DIRECTORY", "/no/such/folder")
                        .run()
                        .failedWith(0)
                        .lines())
                .singleElement()
                .asString()
                .contains("shm is absent");
    }

    @Test
    void aRefusedSingleCopyIsOneNotice() {
        String unprivileged = "[ $(id -u) != 0 ] || drop='setpriv --bounding-set -sys_ptrace'; $drop ";
        assertThat(after(unprivileged, 3, "exchangeUnreadable")
                        .with("WEFT_SINGLE_COPY", "always")
                        .run()
                        .failedWith(0)
                        .lines())
                .singleElement()
                .asString()
                .contains("process_vm_readv was refused");
    }

    @Test
    void aLowDescriptorLimitIsAnErrorWithTheRemedy() {
        Outcome outcome = after("ulimit -n 40 && ", 12, "exchangeLargeMessages").run();
        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.errors()).contains("raise the limit with ulimit -n");
    }

    @Test
    void noNativeAccessIsOneNotice() {
        String plainJava = "exec java -XX:+PerfDisableSharedMem " + Scenes.class.getName() + " exchangeLargeMessages";
        assertThat(Command.of("bin/mpirun", "-np", "3", "sh", "-c", plainJava)
                        .with("CLASSPATH", System.getProperty("java.class.path"))
                        .run()
                        .failedWith(0)
                        .lines())
                .singleElement()
                .asString()
                .contains("--enable-native-access=ALL-UNNAMED");
    }

    @Test
    void aFloodKeepsEveryRankUnder512Mebibytes() {
        assertThat(Jobs.scene(2, "flood").run().succeeded().lines().map(Long::valueOf))
                .hasSize(2)
                .allMatch(kibibytes -> kibibytes < 512 * 1024);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "ud"})
    void aStrangersBytesChangeNothing(String transport, @TempDir Path folder) throws IOException {
        try (Command.Running job = Jobs.scene(3, "exchangeAroundPause")
                .with("UCX_TLS", transport)
                .in(folder)
                .start()) {
            assertThat(job.nextLine()).isEqualTo("ready");
            List<String> owners = Stream.concat(
                            Stream.of(job.handle()), job.handle().descendants())
                    .map(each -> "pid=" + each.pid() + ",")
                    .toList();
            List<String[]> ports = Sockets.listening("--tcp", "--udp", "--processes")
                    .lines()
                    .filter(line -> owners.stream().anyMatch(line::contains))
                    .map(line -> line.split("\\s+", -1))
                    .toList();
            assertThat(ports).hasSize(4).allMatch(fields -> fields[4].contains("127.0.0.1"));
            Random random = new Random(7);
            for (String[] fields : ports) {
                for (int round = 0; round < 50; round++) {
                    byte[] noise = new byte[1 + random.nextInt(1400)];
                    random.nextBytes(noise);
                    send(
                            fields[0],
                            new InetSocketAddress(
                                    InetAddress.ofLiteral("127.0.0.1"),
                                    Integer.parseInt(fields[4].replaceAll(".*:", ""))),
                            noise);
                }
            }
            Files.createFile(folder.resolve("go"));
            assertThat(job.finish().failedWith(0)).isEmpty();
        }
    }

    private static void send(String protocol, InetSocketAddress port, byte[] bytes) throws IOException {
        if (protocol.equals("udp")) {
            try (DatagramSocket socket = new DatagramSocket(0, port.getAddress())) {
                socket.send(new DatagramPacket(bytes, bytes.length, port));
            }
        } else {
            try (Socket socket = new Socket(port.getAddress(), port.getPort())) {
                socket.getOutputStream().write(bytes);
            }
        }
    }
}
