package io.weft.transport.ud;

import io.weft.base.Log;
import io.weft.transport.socket.SocketAddresses;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import org.jspecify.annotations.Nullable;

/** One UDP socket. */
final class UdpCarrier implements Carrier {
    private static final int HEADERS_BYTES = 48;

    /** What every IPv6 path carries. */
    private static final int SAFE_MTU = 1280;

    /** A wish; the kernel grants at most {@code net.core.rmem_max}. */
    private static final int SOCKET_BUFFER_BYTES = 4 * 1024 * 1024;

    private final Log log;
    private final DatagramChannel channel = DatagramChannel.open();
    private final InetSocketAddress address;
    private final int largest;

    UdpCarrier(InetAddress own, Log log) throws IOException {
        this.log = log;
        try {
            channel.setOption(StandardSocketOptions.SO_RCVBUF, SOCKET_BUFFER_BYTES)
                    .bind(new InetSocketAddress(own, 0))
                    .configureBlocking(false);
            NetworkInterface device = NetworkInterface.getByInetAddress(own);
            this.address = new InetSocketAddress(own, channel.socket().getLocalPort());
            this.largest = Math.min(Datagram.LONGEST, (device == null ? SAFE_MTU : device.getMTU()) - HEADERS_BYTES);
        } catch (IOException | UnsupportedAddressTypeException e) {
            channel.close();
            throw new IOException("cannot bind " + own.getHostAddress() + ": " + e.getMessage(), e);
        }
    }

    DatagramChannel channel() {
        return channel;
    }

    InetSocketAddress address() {
        return address;
    }

    @Override
    public int largest() {
        return largest;
    }

    @Override
    public Route routeTo(byte[] encoded) throws IOException {
        InetSocketAddress target = SocketAddresses.decode(encoded);
        return datagram -> send(datagram, target);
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

    /** A datagram that the kernel refuses is one more that is lost. */
    private void send(ByteBuffer datagram, SocketAddress target) {
        try {
            channel.send(datagram, target);
        } catch (IOException | UnsupportedAddressTypeException e) {
            log.debug("sending a datagram to " + target + " failed: " + e);
        }
    }
}
