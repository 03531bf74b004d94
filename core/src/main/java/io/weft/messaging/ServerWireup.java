package io.weft.messaging;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.config.Setting;
import io.weft.internal.progress.Completion;
import io.weft.internal.tag.Transports;
import io.weft.internal.transport.ConnectionManager;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.tcp.TcpTransport;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** The accepting side of a {@link Wireup}. The peer is untrusted until it has been accepted. */
final class ServerWireup extends Wireup {
    private static final int LONGEST_REASON = 1000;

    /** The link on which the peer connected, if its transport is connection-oriented. */
    private Transports.@Nullable Route route;

    private @Nullable Listener listener;
    private @Nullable WireupMessage client;
    private Transports.@Nullable Route proposed;

    ServerWireup(Connection connection) {
        super(connection);
    }

    void onConnectionRequest(ConnectionManager.ConnectionRequest call) {
        if (route != null || client != null) {
            return;
        }
        route = new Transports.Route(call.transport(), call.link());
        peer.attach(call.link());
        if (call.port() != null) {
            connection.locate(call.from());
            listener = connection.core.listeners.get(call.port());
            if (listener == null) {
                reject("the listener has closed");
            } else {
                rejectIfCrowded();
            }
        }
    }

    private boolean rejectIfCrowded() {
        boolean crowded = connection.core.unadmitted.size() > host.settings().get(Setting.MAX_PENDING_CONNECTIONS);
        if (crowded) {
            reject("it has more connections under way than "
                    + host.settings().assignment(Setting.MAX_PENDING_CONNECTIONS));
        }
        return crowded;
    }

    @Override
    boolean onFrame(int kind, long word, byte[] payload) throws IOException {
        if (kind == OPEN && client == null) {
            client = WireupMessage.decode(payload);
            if (listener == null) {
                answerByAddress(client, word);
            } else {
                listener.ask(
                        new ConnectionRequest(this, connection.socketAddress().orElseThrow(), client.privateData()));
            }
            return true;
        }
        if (kind != READY || proposed == null) {
            return false;
        }
        Transports.Route chosen = word == MOVE ? proposed : requireNonNull(route);
        if (word != MOVE && !mayStay(chosen, requireNonNull(client))) {
            throw new ProtocolException("it wants to stay on " + chosen.transport() + ", which is excluded");
        }
        finish(chosen, requireNonNull(client));
        return true;
    }

    private void answerByAddress(WireupMessage caller, long pairNumber) throws IOException {
        if (!MessageDigest.isEqual(
                caller.token().bytes(), proof(host.secret(), peer.id()).bytes())) {
            throw new ProtocolException("it does not have this worker's address");
        }
        connection.identify(caller.worker());
        Transports.Route back = route != null
                ? route
                : transports.connectBy(caller.transport(), peer, caller.addresses(), host.secret());
        peer.attach(back.link());
        if (!rejectIfCrowded()) {
            if (pairNumber != 0) {
                connection.core.pairs.addIncoming(connection, caller.worker(), pairNumber);
            }
            greet(ACCEPT, 0, back.transport(), caller.token(), new byte[0]);
            finish(back, caller);
            connection.core.announce(connection.endpoint);
        }
    }

    @Override
    boolean isAuthenticated() {
        return listener == null || listener.requiresKey;
    }

    boolean isAt(Listener asked) {
        return asked.equals(listener) && proposed == null;
    }

    /** Frames may come on the proposed link before {@code READY} does on the first, so the peer is admitted now. */
    void accept() {
        WireupMessage caller = requireNonNull(client);
        try {
            proposed = transports.connect(peer, alternatives(requireNonNull(route), caller), caller.token(), route);
        } catch (WeftException e) {
            reject(e.getMessage()
                    + (tlsSession() == null ? "" : "; ud and RDMA do not count, since they are not encrypted"));
            return;
        }
        connection.admit();
        connection.localAddress = caller.receiver();
        greet(ACCEPT, 0, proposed.transport(), caller.token(), new byte[0]);
    }

    @Nullable
    SSLSession tlsSession() {
        return requireNonNull(route).link().tlsSession();
    }

    /** Throws unless the connection can pass to another worker. The queue pairs of rdmacm belong to this worker's device context. */
    void requireMovable() {
        if (!requireNonNull(route).transport().equals(TcpTransport.NAME)) {
            throw new WeftException(
                    ErrorClass.UNSUPPORTED,
                    "only a client that came by tcp can be accepted on another worker; set "
                            + Setting.MANAGER_PRIORITY.name() + "=tcp");
        }
    }

    /** Ends the connection on this worker, and leaves its socket open for {@link #acceptFrom}. Returns false if it has ended already. */
    boolean tryReleasing() {
        if (connection.hasEnded()) {
            return false;
        }
        transports.tcpManager("accept").release(requireNonNull(route).link());
        connection.abort();
        return true;
    }

    /** Accepts on a worker the client that another has released. It needs the lock of the first alone. */
    static Endpoint acceptFrom(ServerWireup released, WorkerCore core) {
        Link link = requireNonNull(released.route).link();
        try {
            core.requireOpen("accept");
            // The client has chosen the number, so it may be that of another connection.
            if (!(Connection.of(core.engine.peer(released.peer.id())).wireup instanceof ServerWireup fresh)
                    || fresh.route != null
                    || fresh.client != null) {
                throw new IOException("its number is in use");
            }
            fresh.takeOver(
                    released, core.engine.transports().tcpManager("accept").takeOver(link));
            return fresh.connection.endpoint;
        } catch (IOException | WeftException e) {
            released.transports.tcpManager("accept").discard(link);
            core.engine.log().debug("cannot take over " + released.connection + ": " + e.getMessage());
            return released.connection.endpoint;
        }
    }

    private void takeOver(ServerWireup released, Link link) {
        route = new Transports.Route(TcpTransport.NAME, link);
        listener = released.listener;
        client = released.client;
        peer.attach(link);
        connection.locate(released.connection.socketAddress().orElseThrow());
        accept();
    }

    void reject(String reason) {
        send(
                REJECT,
                0,
                reason.substring(0, Math.min(reason.length(), LONGEST_REASON)).getBytes(StandardCharsets.UTF_8));
        peer.fail(new Completion.Failure(ErrorClass.REJECTED, connection + " was refused: " + reason));
    }
}
