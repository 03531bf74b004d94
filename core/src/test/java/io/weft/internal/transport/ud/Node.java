package io.weft.internal.transport.ud;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.internal.buffer.Span;
import io.weft.internal.config.Settings;
import io.weft.internal.transport.DropCounter;
import io.weft.internal.transport.FrameSink;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.PeerPolicy;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.util.Doorbell;
import io.weft.internal.util.Log;
import io.weft.internal.util.Secret;
import io.weft.memory.Buf;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/** A UD interface on a {@link Network}, with frames to send and a record of what it got. */
final class Node {
    private static final Settings SETTINGS = new Settings(Map.of(), Map.of(), Map.of());

    final long id;
    final UdInterface iface;
    final DropCounter drops;
    final Map<Long, List<List<Object>>> received = new HashMap<>();
    final Map<Long, String> failures = new HashMap<>();

    /** While it is set, the interface runs as it does while the rank computes. */
    boolean computing;

    private final Secret secret;
    private final Map<Link, Queue<List<Object>>> unsent = new LinkedHashMap<>();

    Node(Network network, long id, PeerPolicy policy, Secret secret) {
        Log log = new Log("node", Log.Level.ERROR);
        this.id = id;
        this.secret = secret;
        this.drops = new DropCounter(log);
        TransportContext context =
                new TransportContext(id, policy, 1, secret, SETTINGS, new Doorbell(), log, drops, this::sink);
        this.iface = new UdInterface(context, network.newPort(), () -> network.now, () -> {});
    }

    static List<Object> frame(int kind, long word, byte[] payload) {
        return List.of(kind, word, ~word, -word, ByteBuffer.wrap(payload));
    }

    private FrameSink sink(long peer) {
        return new FrameSink() {
            @Override
            public void onFrame(int kind, long a, long b, long c, MemorySegment memory, long offset, int length) {
                assertThat(failures).doesNotContainKey(peer);
                byte[] payload = memory.asSlice(offset, length).toArray(ValueLayout.JAVA_BYTE);
                from(peer).add(List.of(kind, a, b, c, ByteBuffer.wrap(payload)));
            }

            @Override
            public void onFailure(String reason) {
                assertThat(failures.put(peer, reason)).isNull();
            }
        };
    }

    List<List<Object>> from(long peer) {
        return received.computeIfAbsent(peer, _ -> new ArrayList<>());
    }

    void send(long peer, int address, List<List<Object>> frames) throws IOException {
        send(peer, address, secret, frames);
    }

    void send(long peer, int address, Secret theirs, List<List<Object>> frames) throws IOException {
        unsent.computeIfAbsent(iface.connect(peer, new byte[] {(byte) address}, theirs), _ -> new ArrayDeque<>())
                .addAll(frames);
    }

    boolean hasHandedOver() {
        return unsent.values().stream().allMatch(Queue::isEmpty);
    }

    /** Does one turn, and returns the time until its timers need the next. */
    long progress() {
        iface.receive();
        if (!computing) {
            iface.deliver();
            unsent.forEach((link, frames) -> {
                while (!frames.isEmpty() && trySend(link, frames.element())) {
                    frames.remove();
                }
            });
        }
        return iface.tick();
    }

    private static boolean trySend(Link link, List<Object> frame) {
        Span payload = Span.of(Buf.of((ByteBuffer) frame.get(4)));
        return link.trySend(
                (int) frame.get(0), (long) frame.get(1), (long) frame.get(2), (long) frame.get(3), payload, 0, (int)
                        payload.bytes());
    }
}
