package io.weft.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.internal.config.Settings;
import io.weft.internal.transport.DropCounter;
import io.weft.internal.transport.FrameSink;
import io.weft.internal.transport.PeerPolicy;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.socket.Interfaces;
import io.weft.internal.util.Doorbell;
import io.weft.internal.util.Log;
import io.weft.internal.util.Secret;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class KeepaliveTest {
    private static final Settings SETTINGS = new Settings(Map.of("peer_timeout", "3s"), Map.of(), Map.of());
    private static final long SILENT_OF_THIS_JOB = 1;
    private static final long BUSY_OF_ANOTHER_JOB = 1L << 32;
    private static final long SILENT_OF_ANOTHER_JOB = 2L << 32;

    private final Secret secret = Secret.random();
    private final Map<Long, String> failures = new HashMap<>();

    /** The peer that must be lost connects last, so the others have had at least as long to be lost by mistake. */
    @Test
    void onlyASilentRankOfAnotherJobIsLost() throws IOException, InterruptedException {
        TcpTransport rank = new TcpTransport(contextOf(0));
        TcpTransport busy = new TcpTransport(contextOf(BUSY_OF_ANOTHER_JOB));
        try {
            rank.connect(BUSY_OF_ANOTHER_JOB, busy.address(), secret);
            while (rank.poll() == 0) {
                Thread.sleep(1);
            }
            try (SocketChannel _ = connectAndFallSilent(SILENT_OF_THIS_JOB, rank);
                    SocketChannel _ = connectAndFallSilent(SILENT_OF_ANOTHER_JOB, rank)) {
                while (failures.isEmpty()) {
                    rank.poll();
                    rank.audit();
                    Thread.sleep(10);
                }
            }
            assertThat(failures).containsOnlyKeys(SILENT_OF_ANOTHER_JOB);
            assertThat(failures.get(SILENT_OF_ANOTHER_JOB)).contains("silent for longer than peer_timeout=3s");
        } finally {
            rank.close();
            busy.close();
        }
    }

    /** Is a rank whose host vanishes after the handshake: its socket stays open, and nothing comes. */
    private SocketChannel connectAndFallSilent(long id, TcpTransport server) throws IOException {
        TransportContext context = contextOf(id);
        InetSocketAddress address = Interfaces.candidates(server.address()).getFirst();
        assertThat(address.getAddress().isLoopbackAddress()).isTrue();
        SocketChannel channel = SocketChannel.open(address);
        Reactor unused = new Reactor(context.log());
        unused.close();
        Handshake handshake = new Handshake(
                context,
                channel,
                new ConnectAttempts(new TcpLink(0, unused), List.of(address), new Credentials(secret, null)));
        handshake.greet();
        while (handshake.advance() == null) {
            Thread.onSpinWait();
        }
        return channel;
    }

    private TransportContext contextOf(long id) {
        Log log = new Log("test", Log.Level.ERROR);
        return new TransportContext(
                id, PeerPolicy.RANK, 1, secret, SETTINGS, new Doorbell(), log, new DropCounter(log), this::sinkOf);
    }

    private FrameSink sinkOf(long peer) {
        return new FrameSink() {
            @Override
            public void onFrame(int kind, long a, long b, long c, MemorySegment memory, long offset, int length) {}

            @Override
            public void onFailure(String reason) {
                failures.put(peer, reason);
            }
        };
    }
}
