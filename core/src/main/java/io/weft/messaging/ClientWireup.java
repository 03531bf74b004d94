package io.weft.messaging;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.internal.progress.Completion;
import io.weft.internal.tag.Transports;
import io.weft.internal.transport.ConnectionManager;
import io.weft.internal.util.Secret;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The connecting side of a {@link Wireup}. */
final class ClientWireup extends Wireup {
    /** Its number among the {@link Pairs}, or 0. */
    private final long pairNumber;

    private Transports.@Nullable Route route;

    /** Null when connecting by worker address, in which case the connection stays on its first link. */
    private final @Nullable ConnectParameters parameters;

    /** The parameters for connecting to a listener.
     *
     * @param moving the secret for the link that the connection may switch to */
    @SuppressWarnings("ArrayRecordComponent")
    private record ConnectParameters(
            Iterator<ConnectionManager> managers,
            InetSocketAddress address,
            Secret key,
            Secret moving,
            byte[] privateData) {}

    private ClientWireup(Connection connection, @Nullable ConnectParameters parameters, long pairNumber) {
        super(connection);
        this.pairNumber = pairNumber;
        this.parameters = parameters;
    }

    static ClientWireup of(Connection connection, WorkerAddress address, long pairNumber) {
        ClientWireup wireup = new ClientWireup(connection, null, pairNumber);
        wireup.start(
                wireup.transports.connect(connection.peer, address.transports(), address.secret(), null),
                proof(address.secret(), wireup.host.selfFor(connection.peer.id())),
                new byte[0]);
        return wireup;
    }

    static ClientWireup of(
            Connection connection,
            List<ConnectionManager> managers,
            InetSocketAddress address,
            SharedKey key,
            byte[] privateData) {
        ConnectParameters parameters =
                new ConnectParameters(managers.iterator(), address, key.secret, Secret.random(), privateData.clone());
        ClientWireup wireup = new ClientWireup(connection, parameters, 0);
        wireup.connect(parameters);
        return wireup;
    }

    private void start(Transports.Route first, Secret token, byte[] privateData) {
        route = first;
        peer.attach(first.link());
        greet(OPEN, pairNumber, first.transport(), token, privateData);
    }

    private void connect(ConnectParameters call) {
        ConnectionManager manager = call.managers.next();
        try {
            start(
                    new Transports.Route(manager.transport(), manager.connect(peer.id(), call.address, call.key)),
                    call.moving,
                    call.privateData);
        } catch (IOException e) {
            String reason = "cannot be reached over " + manager.name() + ": " + e.getMessage();
            if (!tryNextManager(reason)) {
                peer.onFailure(reason);
            }
        }
    }

    boolean tryNextManager(String reason) {
        if (parameters == null || !parameters.managers.hasNext()) {
            return false;
        }
        host.log().debug(connection + " " + reason);
        connect(parameters);
        return true;
    }

    @Override
    boolean onFrame(int kind, long word, byte[] payload) throws IOException {
        if (kind == ACCEPT) {
            WireupMessage server = WireupMessage.decode(payload);
            Transports.Route first = requireNonNull(route);
            connection.localAddress = server.receiver();
            finish(parameters == null ? first : follow(first, server, parameters.moving), server);
        } else if (kind == REJECT) {
            peer.fail(new Completion.Failure(
                    ErrorClass.REJECTED,
                    connection + " refused the connection: " + new String(payload, StandardCharsets.UTF_8)));
        }
        return kind == ACCEPT || kind == REJECT;
    }

    @Override
    boolean isAuthenticated() {
        return parameters == null || !parameters.key.equals(SharedKey.NONE.secret);
    }

    /** Tries the transport that the server has chosen, and sends the result to the server. */
    private Transports.Route follow(Transports.Route first, WireupMessage server, Secret secret) throws IOException {
        Transports.Route chosen = first;
        try {
            if (!server.transport().equals(first.transport())) {
                chosen = transports.connectBy(server.transport(), peer, alternatives(first, server), secret);
            }
        } catch (IOException e) {
            if (!mayStay(first, server)) {
                throw new IOException(
                        server.transport() + " fails (" + e.getMessage() + "), and " + first.transport()
                                + " is excluded",
                        e);
            }
        }
        send(READY, chosen.equals(first) ? STAY : MOVE, new byte[0]);
        return chosen;
    }
}
