package io.weft.internal.transport.ud;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import io.weft.internal.buffer.Span;
import io.weft.internal.config.Settings;
import io.weft.internal.transport.DropCounter;
import io.weft.internal.transport.PeerPolicy;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.util.Doorbell;
import io.weft.internal.util.Log;
import io.weft.internal.util.Secret;
import io.weft.memory.Buf;
import io.weft.stress.Fuzz;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import javax.crypto.Mac;

/** A UD interface whose peer holds the secret, and so gets any datagram past the MAC check. */
public final class FuzzedUdInterface implements DatagramPort {
    private static final Secret SECRET = Secret.of(new byte[] {1});
    private static final Mac MAC = SECRET.newMac();
    private static final Settings SETTINGS = new Settings(Map.of(), Map.of(), Map.of());
    private static final Log LOG = new Log("ud", Log.Level.ERROR);
    private static final long PEER = 2;

    private byte[] next;
    private long now;

    public static void datagrams(FuzzedDataProvider data) {
        FuzzedUdInterface port = new FuzzedUdInterface();
        TransportContext context = new TransportContext(
                1,
                PeerPolicy.WORKER,
                1,
                SECRET,
                SETTINGS,
                new Doorbell(),
                LOG,
                new DropCounter(LOG),
                _ -> Fuzz.readingSink());
        UdInterface iface = new UdInterface(context, port, () -> port.now, () -> {});
        while (data.remainingBytes() > 0) {
            switch (data.consumeInt(0, 7)) {
                case 0 -> port.now += data.consumeLong(0, 5_000_000_000L);
                case 1 -> send(iface, data.consumeInt(0, 5000));
                case 2 -> iface.deliver();
                case 3 -> iface.disconnect(data.consumeLong(0, PEER));
                default -> port.next = forge(data, context.selfFor(PEER));
            }
            iface.receive();
            iface.tick();
        }
    }

    private static void send(UdInterface iface, int bytes) {
        try {
            iface.connect(PEER, new byte[0], SECRET).trySend(1, 0, 0, 0, Span.of(Buf.of(new byte[bytes])), 0, bytes);
        } catch (IOException e) {
            assertThat(e).hasMessageContaining("has closed");
        }
    }

    private static byte[] forge(FuzzedDataProvider data, long to) {
        Datagram datagram = new Datagram(
                PEER,
                data.consumeByte(),
                number(data),
                number(data),
                data.consumeLong(),
                number(data),
                data.consumeBytes(data.consumeInt(0, 80)));
        ByteBuffer sealed = datagram.write(ByteBuffer.allocate(200).order(ByteOrder.nativeOrder()), MAC, to);
        byte[] bytes = Arrays.copyOf(sealed.array(), sealed.limit());
        return data.consumeInt(0, 7) == 0 ? Fuzz.damage(bytes, data) : bytes;
    }

    private static int number(FuzzedDataProvider data) {
        return data.consumeInt(0, 7) == 0 ? data.consumeInt() : data.consumeInt(0, 100);
    }

    @Override
    public int largest() {
        return 300;
    }

    @Override
    public Route routeTo(byte[] address) {
        return _ -> {};
    }

    @Override
    public Route receive(ByteBuffer buffer) {
        if (next == null) {
            return null;
        }
        buffer.put(next);
        next = null;
        return _ -> {};
    }
}
