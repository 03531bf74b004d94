package io.weft.messaging;

import io.weft.internal.buffer.Span;
import io.weft.internal.tag.Addresses;
import io.weft.internal.tag.ConnectionHandler;
import io.weft.internal.tag.Peer;
import io.weft.internal.tag.Transports;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.util.Encoding;
import io.weft.internal.util.Secret;
import io.weft.memory.Buf;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;

/**
 * The handshake of one connection. Sends are queued until it ends, so none is in flight when the link changes.
 *
 * <pre>
 *  by worker address, on the best transport           by socket address, on the connection manager's link
 *    OPEN(greeting)  --------------&gt;                    OPEN(greeting)  ------------------&gt;    the listener decides
 *    &lt;------------  ACCEPT(greeting)                    &lt;--------  ACCEPT(best transport) or REJECT(reason)
 *                                                       READY(whether it reaches back)  --&gt;    both move, or stay
 * </pre>
 */
abstract sealed class Wireup permits ClientWireup, ServerWireup {
    static final int OPEN = ConnectionHandler.FIRST_KIND;
    static final int ACCEPT = OPEN + 1;
    static final int REJECT = OPEN + 2;
    static final int READY = OPEN + 3;

    /** The values of the header word in a {@code READY} frame. */
    static final long STAY = 0;

    static final long MOVE = 1;

    final Connection connection;
    final Peer peer;
    final TransportContext host;
    final Transports transports;

    Wireup(Connection connection) {
        this.connection = connection;
        this.peer = connection.peer;
        this.host = connection.core.engine.host();
        this.transports = connection.core.engine.transports();
    }

    /** Returns false if the frame is invalid. */
    abstract boolean onFrame(int kind, long word, byte[] payload) throws IOException;

    final void send(int kind, long word, byte[] payload) {
        peer.signal(kind, word, Span.of(Buf.of(payload)));
    }

    final void greet(int kind, long word, String transport, Secret token, byte[] privateData) {
        InetSocketAddress receiver = connection.socketAddress().orElse(null);
        send(
                kind,
                word,
                new WireupMessage(host.id(), transport, transports.addresses(), token, privateData, receiver).encode());
    }

    /** Signs the connection's id, as the accepting worker knows it. */
    static Secret proof(Secret secret, long connection) {
        return Secret.of(secret.prove(
                Encoding.of(out -> out.writeLong(connection)), "open".getBytes(StandardCharsets.US_ASCII)));
    }

    /** Tells whether both sides allow messages on a connection manager's link. */
    final boolean mayStay(Transports.Route route, WireupMessage other) {
        return transports.find(route.transport()) != null && other.addresses().has(route.transport());
    }

    /** Returns where a connection may move to. One that has begun encrypted must not go on in the clear. */
    static Addresses alternatives(Transports.Route first, WireupMessage other) {
        return first.link().tlsSession() == null
                ? other.addresses()
                : other.addresses().confidential();
    }

    /** Tells whether the peer has authenticated with a real secret, and not with the publicly known key. */
    abstract boolean isAuthenticated();

    final void finish(Transports.Route route, WireupMessage other) {
        if (isAuthenticated()) {
            route.link().trust();
        }
        transports.keepOnly(route.transport(), peer);
        peer.attach(route.link());
        connection.open(route.transport(), other.worker());
    }
}
