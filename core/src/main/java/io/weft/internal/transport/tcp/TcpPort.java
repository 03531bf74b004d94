package io.weft.internal.transport.tcp;

import io.weft.internal.config.Setting;
import io.weft.internal.transport.ConnectionManager;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.socket.SocketAddresses;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.concurrent.CompletableFuture;

/** A listening socket, and the secret that its clients must hold. */
final class TcpPort implements ConnectionManager.Port {
    private final Reactor reactor;
    private final Credentials credentials;
    private final ServerSocketChannel channel = ServerSocketChannel.open();
    private final InetSocketAddress address;

    TcpPort(TransportContext context, Reactor reactor, InetSocketAddress wanted, Credentials credentials)
            throws IOException {
        this.reactor = reactor;
        this.credentials = credentials;
        try {
            channel.bind(
                    wanted, Math.clamp(context.settings().get(Setting.MAX_PENDING_CONNECTIONS), 1, Integer.MAX_VALUE));
            this.address =
                    new InetSocketAddress(wanted.getAddress(), channel.socket().getLocalPort());
            reactor.register(channel, SelectionKey.OP_ACCEPT, this);
        } catch (IOException | UnsupportedAddressTypeException e) {
            channel.close();
            throw new IOException("cannot listen on " + SocketAddresses.text(wanted) + ": " + e.getMessage(), e);
        }
        reactor.wake();
    }

    Credentials credentials() {
        return credentials;
    }

    ServerSocketChannel channel() {
        return channel;
    }

    @Override
    public InetSocketAddress address() {
        return address;
    }

    @Override
    public void close() {
        CompletableFuture<Boolean> freed = new CompletableFuture<>();
        reactor.submit(() -> {
            reactor.close(channel);
            reactor.submit(() -> freed.complete(true));
        });
        freed.join();
    }
}
