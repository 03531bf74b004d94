package io.weft.messaging;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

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

    /** Refuses the client, whose error quotes the first 1,000 characters of the reason. */
    public void reject(String reason) {
        requireNonNull(reason);
        decide(() -> answering.reject(reason));
    }

    private void decide(Runnable decision) {
        if (decided.getAndSet(true)) {
            throw new WeftException(ErrorClass.STATE, "the request has been accepted or rejected already");
        }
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
