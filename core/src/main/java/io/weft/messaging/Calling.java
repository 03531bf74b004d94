package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.base.Secret;
import io.weft.messaging.protocol.Transfer;
import io.weft.messaging.protocol.Transports;
import io.weft.transport.ConnectionManager;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The side of an {@link Opening} that asked for the connection. */
final class Calling extends Opening {
    private final Transports.Route route;

    /** The secret of the link that it may move to, or null if it stays on the first. */
    private final @Nullable Secret moving;

    private Calling(Session session, Transports.Route route, @Nullable Secret moving) {
        super(session);
        this.route = route;
        this.moving = moving;
        peer.attach(route.link());
    }

    static Calling of(Session session, WorkerAddress address) {
        Transports transports = session.sessions.engine.transports();
        Calling calling = new Calling(
                session, transports.connect(session.peer, address.transports(), address.secret(), null), null);
        calling.greet(
                OPEN,
                calling.route.transport(),
                proof(address.secret(), calling.host.selfFor(session.peer.id())),
                new byte[0]);
        return calling;
    }

    static Calling of(Session session, InetSocketAddress address, SharedKey key, byte[] privateData) {
        ConnectionManager manager =
                session.sessions.engine.transports().managers().getFirst();
        Secret secret = Secret.random();
        Calling calling = new Calling(
                session,
                new Transports.Route(manager.name(), manager.dial(session.peer.id(), address, key.secret)),
                secret);
        calling.greet(OPEN, manager.name(), secret, privateData);
        return calling;
    }

    @Override
    boolean onFrame(int kind, long word, byte[] payload) throws IOException {
        if (kind == ACCEPT) {
            Greeting server = Greeting.decode(payload);
            finish(moving == null ? route : follow(server, moving), server);
        } else if (kind == REJECT) {
            peer.fail(new Transfer.Failure(
                    ErrorClass.REJECTED,
                    session + " refused the connection: " + new String(payload, StandardCharsets.UTF_8)));
        }
        return kind == ACCEPT || kind == REJECT;
    }

    /** Tries the transport that the server has chosen, and tells it the outcome. */
    private Transports.Route follow(Greeting server, Secret secret) throws IOException {
        Transports.Route chosen = route;
        try {
            if (!server.transport().equals(route.transport())) {
                chosen = transports.connectBy(server.transport(), peer, server.addresses(), secret);
            }
        } catch (IOException e) {
            if (!mayStay(route, server)) {
                throw new IOException(
                        server.transport() + " fails (" + e.getMessage() + "), and " + route.transport()
                                + " is excluded",
                        e);
            }
        }
        send(READY, chosen.equals(route) ? STAY : MOVE, new byte[0]);
        return chosen;
    }
}
