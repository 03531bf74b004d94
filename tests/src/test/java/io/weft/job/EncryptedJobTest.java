package io.weft.job;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.internal.buffer.Span;
import io.weft.internal.config.Settings;
import io.weft.internal.tag.Addresses;
import io.weft.internal.tag.PeerDirectory;
import io.weft.internal.tag.Receive;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.transport.PeerPolicy;
import io.weft.internal.transport.local.LocalRegistry;
import io.weft.internal.transport.socket.Interfaces;
import io.weft.internal.util.Secret;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.messaging.Worker;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Spawn;
import io.weft.testing.Command;
import io.weft.testing.Data;
import io.weft.testing.Failures;
import io.weft.testing.Relay;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class EncryptedJobTest {
    /** Two ranks' engines, of which the first is given a relay's port in place of the second's. */
    @ParameterizedTest
    @ValueSource(strings = {"off", "on"})
    void theWireBetweenRanksShowsNoMessage(String encrypt) throws Exception {
        Secret secret = Secret.random();
        Settings settings = new Settings(Map.of("tls", "tcp", "encrypt", encrypt), Map.of(), Map.of());
        List<byte[]> addresses = new ArrayList<>();
        PeerDirectory directory = new PeerDirectory() {
            @Override
            public byte[] addressOf(long peer) {
                return addresses.get((int) peer);
            }

            @Override
            public String nameOf(long peer) {
                return "rank " + peer;
            }
        };
        TagEngine[] engines = new TagEngine[2];
        for (int id = 0; id < engines.length; id++) {
            engines[id] = new TagEngine(
                    new TagEngine.Identity(id, PeerPolicy.RANK, 1, 1, secret, new LocalRegistry(1)),
                    directory,
                    settings);
        }
        Addresses target = Addresses.decode(engines[1].address());
        byte[] tcp = target.byTransport().get("tcp");
        try (Relay relay = new Relay(Interfaces.candidates(tcp).getFirst().getPort())) {
            // The port comes before the length and the four bytes of the last address.
            ByteBuffer.wrap(tcp)
                    .putShort(tcp.length - 8, (short) relay.address().getPort());
            addresses.addAll(List.of(engines[0].address(), target.encode()));
            byte[] sent = "attack at dawn. ".repeat(20_000).getBytes(US_ASCII);
            byte[] received = new byte[sent.length];
            engines[0].send(engines[0].peer(1), 0, 0, 0, Span.of(Buf.of(sent)), false);
            Receive receive = engines[1].receive(0, 0, TagEngine.EXACT, Span.of(Buf.of(received)));
            while (!receive.isMet()) {
                engines[0].progress().drain();
                engines[1].progress().drain();
                Thread.sleep(1);
            }
            Data.assertSame("message", received, sent);
            assertThat(relay.bytesSeen()).isGreaterThan(sent.length);
            assertThat(relay.hasSeen("attack at dawn")).isEqualTo(encrypt.equals("off"));
        } finally {
            engines[0].close(() -> {});
            engines[1].close(() -> {});
        }
    }

    /** The JDK changes keys after 128 GiB, and here after each 256 KiB. */
    @Test
    void ranksTheirWorkersAndTheirChildrenTalkAndNoticeAKill(@TempDir Path folder) throws IOException {
        Path limits = Files.writeString(folder.resolve("limits"), "jdk.tls.keyLimits=AES/GCM/NoPadding KeyUpdate 2^18");
        assertThat(Command.job(2, Program.class, "spawn")
                        .with("WEFT_ENCRYPT", "on")
                        .with("WEFT_TLS", "tcp,ud")
                        .with("WEFT_FT", "ulfm")
                        .with("JAVA_TOOL_OPTIONS", "-Djava.security.properties=" + limits)
                        .run()
                        .output())
                .contains("transport ud has no encryption, which WEFT_ENCRYPT=on requires", "survived");
    }

    @Test
    void ranksThatDisagreeSaySo() {
        assertThat(Command.job(2, Program.class, "disagree")
                        .with("WEFT_TLS", "tcp")
                        .run()
                        .failedWith(1))
                .containsPattern("no transport reaches rank .*it has encrypt=o.*, and this side has encrypt=o");
    }

    @Test
    void aJobWithOnlyPlainTransportsDoesNotStart() {
        assertThat(Command.job(2, Program.class, "plain")
                        .with("WEFT_ENCRYPT", "on")
                        .with("WEFT_TLS", "ud")
                        .run()
                        .failedWith(1))
                .contains("no transport reaches the ranks", "ud has no encryption");
    }

    @Test
    void aPlainJobLoadsNothingOfTls(@TempDir Path folder) throws IOException {
        Command.job(2, Program.class, "plain")
                .with("WEFT_TLS", "tcp")
                .with("JAVA_TOOL_OPTIONS", "-Xlog:class+load:file=" + folder.resolve("%p"))
                .run()
                .succeeded();
        List<String> loaded = new ArrayList<>();
        try (var logs = Files.list(folder)) {
            for (Path log : logs.toList()) {
                loaded.addAll(Files.readAllLines(log));
            }
        }
        assertThat(loaded).anyMatch(line -> line.contains("TcpLink"));
        assertThat(loaded.stream()
                        .filter(line -> line.matches(".* (sun\\.security\\.ssl\\.SSL|io\\.weft\\.\\S*Tls).*")))
                .isEmpty();
    }

    static final class Program {
        public static void main(String[] args) {
            boolean first = args[0].equals("disagree") && "0".equals(System.getenv("OMPI_COMM_WORLD_RANK"));
            try (Mpi mpi = Mpi.init(first ? Map.of("encrypt", "on") : Map.of())) {
                exchange(mpi.parent().map(parent -> parent.merge(true)).orElse(mpi.world()));
                if (args[0].equals("spawn")) {
                    exchange(mpi.world()
                            .spawn(List.of(Spawn.of(1, Program.class, "child")), 0)
                            .merge(false));
                    outlivePeer(mpi);
                }
            }
        }

        private static void exchange(Communicator ranks) {
            long[] own = Data.longs(ranks.rank(), 80_000);
            ranks.allReduce(Buf.of(own), Op.SUM);
            for (int rank = 0; rank < ranks.size(); rank++) {
                long[] part = Data.longs(rank, own.length);
                Arrays.setAll(own, i -> own[i] - part[i]);
            }
            Data.assertSame("sum", own, new long[own.length]);
        }

        private static void outlivePeer(Mpi mpi) {
            Communicator world = mpi.world();
            try (Worker worker = mpi.newWorker()) {
                List<byte[]> addresses = world.allGatherObjects(worker.address());
                var endpoint = worker.connect(addresses.get(1 - world.rank()));
                endpoint.connected().await();
                world.barrier();
                if (world.rank() == 1) {
                    world.receive(Buf.EMPTY, 0, 0);
                    mpi.crash();
                }
                worker.describe().forEach(System.out::println);
                world.send(Buf.EMPTY, 1, 0);
                Failures.assertFails(ErrorClass.PEER_FAILED, () -> world.send(new byte[1 << 20], 1, 1), "rank 1");
                Failures.assertFails(ErrorClass.PEER_FAILED, endpoint.closed()::await, "worker");
                System.out.println("survived");
            }
        }
    }
}
