package io.weft.internal.transport.tcp;

import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.socket.FrameBuffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * The work of TCP's async thread. It wakes a sleeping rank, writes what a socket had no room for, sends keepalives, and
 * flushes and closes connections.
 */
final class TcpAsyncWork implements Runnable {
    private static final long TICK_MILLIS = 250;
    private static final int TICKS_PER_KEEPALIVE = 4;

    private final TransportContext context;
    private final Reactor reactor;
    private final Connector connector;
    private final TcpPort ownPort;
    private final ByteBuffer discarded = ByteBuffer.allocate(FrameBuffer.MAX_PAYLOAD / 8);

    /** Sockets that have rung the doorbell since the rank last armed it. */
    private final Set<SelectionKey> suspended = new HashSet<>();

    private volatile boolean readsSuspended;
    private boolean finishing;
    private long tickedAt = System.nanoTime();
    private int ticks;

    TcpAsyncWork(TransportContext context, Reactor reactor, Connector connector, TcpPort ownPort) {
        this.context = context;
        this.reactor = reactor;
        this.connector = connector;
        this.ownPort = ownPort;
    }

    /** Has arriving data ring the doorbell again. A link rings once, so that a busy rank is left alone. */
    void arm() {
        if (readsSuspended) {
            readsSuspended = false;
            reactor.wake();
        }
    }

    /** Closes a link that is broken. */
    void drop(TcpLink link) {
        reactor.submit(() -> close(link));
    }

    /** Writes what is left of a link's output, and closes it once the peer has closed its side. */
    void disconnect(TcpLink link) {
        link.finish();
        reactor.submit(() -> {
            SelectionKey key = link.key();
            if (key != null) {
                reactor.setInterest(key, SelectionKey.OP_READ, true);
            } else if (context.policy().hasTransientPeers()) {
                close(link);
            }
        });
    }

    /** Disconnects every link, and ends the thread when all are closed. */
    void finish() {
        reactor.submit(() -> {
            finishing = true;
            reactor.close(ownPort.channel());
            connector.links().forEach(this::disconnect);
        });
    }

    @Override
    public void run() {
        try {
            while (!finishing || !connector.links().isEmpty()) {
                reactor.runOnce(
                        this::onReady, reactor.coalescer.beforeSelect() ? WriteCoalescer.PACE_MILLIS : TICK_MILLIS);
                if (!readsSuspended && !suspended.isEmpty()) {
                    suspended.forEach(key -> reactor.setInterest(key, SelectionKey.OP_READ, true));
                    suspended.clear();
                }
                if (System.nanoTime() - tickedAt >= TimeUnit.MILLISECONDS.toNanos(TICK_MILLIS)) {
                    tick();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            connector.close();
            reactor.close();
        }
    }

    private void tick() {
        tickedAt = System.nanoTime();
        connector.expire();
        if (++ticks % TICKS_PER_KEEPALIVE == 0) {
            for (TcpLink link : connector.links()) {
                if (link.isCloseOverdue(context.closeTimeoutNanos(), context.silenceTimeoutNanos(link.peer()))) {
                    close(link);
                } else if (link.key() != null && context.needsKeepalive(link.peer())) {
                    link.sendKeepalive();
                }
            }
        }
    }

    private void onReady(SelectionKey key) {
        if (!key.isValid()) {
            return;
        }
        if (key.attachment() instanceof TcpLink link) {
            serve(key, link);
        } else if (key.attachment() instanceof Handshake handshake) {
            connector.advance(key, handshake);
            if (finishing && key.attachment() instanceof TcpLink link) {
                link.finish();
            }
        } else {
            connector.accept((TcpPort) key.attachment());
        }
    }

    private void serve(SelectionKey key, TcpLink link) {
        link.flush();
        try {
            if (key.isReadable()) {
                onReadable(key, link);
            }
        } catch (CancelledKeyException e) {
            context.log().debug("another thread has closed a released connection");
        }
    }

    private void onReadable(SelectionKey key, TcpLink link) {
        if (!link.isFinishing()) {
            reactor.setInterest(key, SelectionKey.OP_READ, false);
            suspended.add(key);
            readsSuspended = true;
            context.doorbell().ring();
        } else if (link.discardInput(discarded)) {
            // Closing any sooner could answer a late frame with a reset, which throws away output still under way.
            close(link);
        }
    }

    private void close(TcpLink link) {
        suspended.remove(link.key());
        connector.close(link);
    }
}
