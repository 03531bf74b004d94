package io.weft.internal.transport.ud;

import io.weft.internal.transport.AsyncThread;
import io.weft.internal.transport.socket.Interfaces;
import io.weft.internal.util.Log;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One UDP socket. */
final class UdpPort implements DatagramPort, AsyncThread.EventSource {
    private static final int HEADERS_BYTES = 48;

    /** A request; the kernel allows at most {@code net.core.rmem_max}. */
    private static final int SOCKET_BUFFER_BYTES = 4 * 1024 * 1024;

    private final Log log;
    private final DatagramChannel channel = DatagramChannel.open();

    private final Interfaces own;
    private final Selector selector;
    private final int largest;

    UdpPort(Interfaces own, Log log) throws IOException {
        this.log = log;
        this.own = own;
        try {
            channel.setOption(StandardSocketOptions.SO_RCVBUF, SOCKET_BUFFER_BYTES)
                    .bind(own.binding())
                    .configureBlocking(false);
            this.largest = Math.min(Datagram.LONGEST, own.leastMtu() - HEADERS_BYTES);
            this.selector = Selector.open();
            channel.register(selector, SelectionKey.OP_READ);
        } catch (IOException | UnsupportedAddressTypeException e) {
            channel.close();
            throw new IOException("cannot bind " + own + ": " + e.getMessage(), e);
        }
    }

    /** Returns what a peer's {@link #routeTo} takes. */
    byte[] address() {
        return own.encode(channel.socket().getLocalPort());
    }

    @Override
    public void await(long nanos) throws IOException {
        selector.select(_ -> {}, Math.ceilDiv(nanos, 1_000_000));
    }

    @Override
    public void wake() {
        selector.wakeup();
    }

    @Override
    public void close() throws IOException {
        selector.close();
        channel.close();
    }

    @Override
    public int largest() {
        return largest;
    }

    @Override
    public Route routeTo(byte[] encoded) throws IOException {
        List<InetSocketAddress> targets = Interfaces.candidates(encoded);
        return datagram -> targets.forEach(target -> send(datagram.duplicate(), target));
    }

    @Override
    public @Nullable Route receive(ByteBuffer buffer) {
        try {
            SocketAddress source = channel.receive(buffer);
            return source == null ? null : datagram -> send(datagram, source);
        } catch (IOException e) {
            log.debug("receiving a datagram failed: " + e.getMessage());
            return null;
        }
    }

    /** A datagram that the kernel refuses counts as lost, and is sent again. */
    private void send(ByteBuffer datagram, SocketAddress target) {
        try {
            channel.send(datagram, target);
        } catch (IOException | UnsupportedAddressTypeException e) {
            log.debug("sending a datagram to " + target + " failed: " + e);
        }
    }
}
