package io.weft.messaging;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import javax.net.ssl.SSLSession;

/**
 * A client that waits for a {@link Listener}'s decision. The handler may decide at once or leave that to another thread,
 * within the {@code handshake_timeout} setting. If it throws before deciding, the client is refused.
 */
public final class ConnectionRequest {
    /** The most bytes that a client may send with its request. */
    public static final int LARGEST_PRIVATE_DATA = 4096;

    private final ServerWireup answering;
    private final InetSocketAddress clientAddress;
    private final byte[] privateData;
    private final AtomicBoolean decided = new AtomicBoolean();

    ConnectionRequest(ServerWireup answering, InetSocketAddress clientAddress, byte[] privateData) {
        this.answering = answering;
        this.clientAddress = clientAddress;
        this.privateData = privateData;
    }

    /** Returns the client's socket address. */
    public InetSocketAddress clientAddress() {
        return clientAddress;
    }

    /** Returns a copy of what the client sent with its request. */
    public byte[] privateData() {
        return privateData.clone();
    }

    /** Accepts the client. The endpoint can be used at once. If the client is gone, the endpoint has already failed. */
    public Endpoint accept() {
        decide(answering::accept);
        return answering.connection.endpoint;
    }

    /**
     * Accepts the client on any worker of this JVM, which from then on owns the endpoint and gets its messages. So one listener can share
     * its clients among the workers of several threads. Any thread may call this, whatever the threading of the two.
     *
     * @throws WeftException if that worker is closed or lacks the connection manager {@code tcp}, or the client came by {@code rdmacm}; the
     *     request is then still undecided
     */
    public Endpoint accept(Worker worker) {
        WorkerCore core = worker.core;
        WorkerCore listening = answering.connection.core;
        if (core.equals(listening)) {
            return accept();
        }
        answering.requireMovable();
        core.progress.run(() -> {
            core.requireOpen("accept");
            var _ = core.engine.transports().tcpManager("accept on another worker");
        });
        markDecided();
        // One lock at a time, since two workers may pass clients to each other.
        return listening.progress.call(answering::tryReleasing)
                ? core.progress.call(() -> ServerWireup.acceptFrom(answering, core))
                : answering.connection.endpoint;
    }

    /** Returns the TLS session if the connection is encrypted. It has the client's certificates if the listener has asked for them. */
    public Optional<SSLSession> tlsSession() {
        return Optional.ofNullable(answering.tlsSession());
    }

    /** Refuses the client, whose error quotes the first 1,000 characters of the reason. */
    public void reject(String reason) {
        requireNonNull(reason);
        decide(() -> answering.reject(reason));
    }

    private void markDecided() {
        if (decided.getAndSet(true)) {
            throw new WeftException(ErrorClass.STATE, "the request has been accepted or rejected already");
        }
    }

    private void decide(Runnable decision) {
        markDecided();
        answering.connection.core.progress.run(() -> {
            if (!answering.connection.hasEnded()) {
                decision.run();
            }
        });
    }

    void handle(Consumer<ConnectionRequest> handler) {
        try {
            handler.accept(this);
        } catch (Throwable e) {
            if (!decided.get()) {
                reject("its handler failed");
            }
            throw e;
        }
    }
}
