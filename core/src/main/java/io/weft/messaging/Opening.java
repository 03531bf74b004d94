package io.weft.messaging;

import io.weft.base.Encoding;
import io.weft.base.Secret;
import io.weft.memory.Buf;
import io.weft.memory.access.Span;
import io.weft.messaging.protocol.Overlay;
import io.weft.messaging.protocol.Peer;
import io.weft.messaging.protocol.Transports;
import io.weft.transport.Host;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/**
 * The handshake of one connection. Sends are held back until it ends, so none is under way when the link changes.
 *
 * <pre>
 *  by worker address, on the best transport           by socket address, on the connection manager's link
 *    OPEN(greeting)  --------------&gt;                    OPEN(greeting)  ------------------&gt;    the listener decides
 *    &lt;------------  ACCEPT(greeting)                    &lt;--------  ACCEPT(best transport) or REJECT(reason)
 *                                                       READY(whether it reaches back)  --&gt;    both move, or stay
 * </pre>
 */
abstract sealed class Opening permits Calling, Answering {
    static final int OPEN = Overlay.FIRST_KIND;
    static final int ACCEPT = OPEN + 1;
    static final int REJECT = OPEN + 2;
    static final int READY = OPEN + 3;

    /** The word of {@code READY}. */
    static final long STAY = 0;

    static final long MOVE = 1;

    final Session session;
    final Peer peer;
    final Host host;
    final Transports transports;

    Opening(Session session) {
        this.session = session;
        this.peer = session.peer;
        this.host = session.sessions.engine.host();
        this.transports = session.sessions.engine.transports();
    }

    /** Returns false if the frame makes no sense. */
    abstract boolean onFrame(int kind, long word, byte[] payload) throws IOException;

    final void send(int kind, long word, byte[] payload) {
        peer.signal(kind, word, Span.of(Buf.of(payload)));
    }

    final void greet(int kind, String transport, Secret token, byte[] privateData) {
        send(kind, 0, new Greeting(host.id(), transport, transports.addresses(), token, privateData).encode());
    }

    /** Signs the number of a connection, as the worker that is called knows it. */
    static Secret proof(Secret secret, long connection) {
        return Secret.of(secret.prove(
                Encoding.of(out -> out.writeLong(connection)), "open".getBytes(StandardCharsets.US_ASCII)));
    }

    /** Tells whether both sides allow messages on a connection manager's link. */
    final boolean mayStay(Transports.Route route, Greeting other) {
        return transports.find(route.transport()) != null && other.addresses().has(route.transport());
    }

    /** Tells whether the peer has proved a secret, as opposed to the key that stands for none. */
    abstract boolean isAuthenticated();

    final void finish(Transports.Route route, Greeting other) {
        if (isAuthenticated()) {
            route.link().trust();
        }
        transports.keepOnly(route.transport(), peer);
        peer.attach(route.link());
        session.open(route.transport(), other.worker());
    }
}
