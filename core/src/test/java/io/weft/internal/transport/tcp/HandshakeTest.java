package io.weft.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.internal.buffer.Span;
import io.weft.internal.tag.Engines;
import io.weft.internal.tag.Send;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.transport.socket.Interfaces;
import io.weft.internal.util.Secret;
import io.weft.internal.util.Version;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HandshakeTest {
    private static final Map<String, String> TCP = Map.of("tls", "tcp");

    @AutoClose
    private final Engines engines = new Engines();

    @Test
    void anEngineWithAnotherSecretIsRefused() throws InterruptedException {
        TagEngine stranger = engines.add(Secret.random(), TCP);
        TagEngine member = engines.add(TCP);
        Send send = stranger.send(stranger.peer(1), 0, 0, 0, new Span(), true);
        engines.driveUntil(() -> send.isMet() && member.drops().count() == 1);
        assertThat(send.failure().message()).contains("engine 1 cannot be reached over tcp");
        assertThat(member.peek(0, 0, 0)).isNull();
    }

    @Test
    void aClientThatIsNotWeftIsDroppedAndAnIdleOneBlocksNobody() throws IOException, InterruptedException {
        TagEngine sender = engines.add(TCP);
        TagEngine receiver = engines.add(TCP);
        try (Socket _ = connect(receiver);
                Socket talker = connect(receiver)) {
            talker.getOutputStream().write("GET /index.html HTTP/1.1\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
            sender.send(sender.peer(1), 0, 7, 0, new Span(), false);
            engines.driveUntil(() -> receiver.drops().count() > 0 && receiver.peek(0, 7, TagEngine.EXACT) != null);
            assertThat(receiver.drops().count()).isOne();
        }
    }

    @Test
    void anotherWireVersionIsNamed() throws IOException, InterruptedException {
        TagEngine client = engines.add(TCP);
        TagEngine model = engines.add(TCP);
        try (Socket toModel = connect(model);
                ServerSocket future = new ServerSocket(0, 1, toModel.getInetAddress())) {
            ByteBuffer greeting = ByteBuffer.wrap(toModel.getInputStream().readNBytes(8 + Secret.NONCE_BYTES));
            greeting.order(ByteOrder.nativeOrder()).putInt(4, Version.WIRE + 1);
            // The port comes before the length and the four bytes of the last address.
            future.setSoTimeout(30_000);
            engines.redirect(
                    1, address -> ByteBuffer.wrap(address).putShort(address.length - 8, (short) future.getLocalPort()));
            Send send = client.send(client.peer(1), 0, 0, 0, new Span(), true);
            try (Socket accepted = future.accept()) {
                accepted.getOutputStream().write(greeting.array());
                engines.driveUntil(send);
            }
            assertThat(send.failure().message())
                    .contains("speaks wire version " + (Version.WIRE + 1), "use one release");
        }
    }

    @Test
    void aRankConnectsAgainIfTheListenerHasGivenUpAHandshakeThatAPauseHeldUp()
            throws IOException, InterruptedException {
        TagEngine client = engines.add(Map.of("tls", "tcp", "handshake_timeout", "1s"));
        engines.add(TCP);
        Send send;
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            listener.setSoTimeout(10_000);
            engines.redirect(
                    1,
                    address -> ByteBuffer.wrap(address).putShort(address.length - 8, (short) listener.getLocalPort()));
            send = client.send(client.peer(1), 0, 0, 0, new Span(), true);
            try (Socket _ = listener.accept()) {
                Thread.sleep(1100);
            }
            try (Socket second = listener.accept()) {
                assertThat(second.getInputStream().readNBytes(8)).hasSize(8);
            }
        }
        engines.driveUntil(send);
        assertThat(send.failure().message()).contains("engine 1 cannot be reached over tcp");
    }

    private static Socket connect(TagEngine engine) throws IOException {
        InetSocketAddress address = Interfaces.candidates(
                        engine.transports().list().getLast().address())
                .getFirst();
        InetAddress machine = address.getAddress();
        assertThat(machine.isLoopbackAddress()).isTrue();
        return new Socket(machine, address.getPort());
    }
}
