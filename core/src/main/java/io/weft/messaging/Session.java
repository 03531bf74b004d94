package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.base.settings.Setting;
import io.weft.base.settings.Settings;
import io.weft.memory.access.Span;
import io.weft.messaging.protocol.Arrival;
import io.weft.messaging.protocol.Overlay;
import io.weft.messaging.protocol.Peer;
import io.weft.messaging.protocol.Send;
import io.weft.messaging.protocol.Transfer;
import io.weft.messaging.remote.Origin;
import io.weft.messaging.remote.RemoteFrames;
import io.weft.messaging.remote.Responder;
import io.weft.transport.ConnectionManager;
import io.weft.transport.socket.SocketAddresses;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One connection from its handshake to its end: the state behind an {@link Endpoint}. Every method needs the lock.
 *
 * <p>An orderly close waits until nothing is half way in either direction, and sends {@code CLOSE} as the last frame. A
 * link that ends without it is a failure.
 */
final class Session implements Overlay {
    /** The contexts of the three kinds of message. */
    static final long TAGGED = 0;

    static final long ACTIVE = 1;
    static final long STREAM = 2;

    private static final int CLOSE = Opening.READY + 1;
    private static final Transfer.Failure CLOSED_HERE =
            new Transfer.Failure(ErrorClass.CANCELLED, "the endpoint has been closed");

    final Sessions sessions;
    final Peer peer;
    final Endpoint endpoint;
    final Operation<Void> connected;
    final Operation<Void> closed;
    final ActiveMessages active;
    final ByteStream stream;
    final Origin origin;
    final Set<RemoteMemory> mapped = new HashSet<>();
    private final Responder responder;
    private final List<Arrival> strays = new ArrayList<>();

    /** Null once the handshake is over. */
    @Nullable
    Opening opening;

    private volatile String name = "a stranger";
    private volatile @Nullable InetSocketAddress socketAddress;
    private volatile String transport = "";
    private long worker;
    private boolean admitted;
    private boolean attended;

    /** When the handshake or the orderly close began. */
    private long since = System.nanoTime();

    private boolean closing;
    private boolean closeSent;
    private boolean closeReceived;
    private Transfer.@Nullable Failure condemned;
    private Transfer.@Nullable Failure ending;

    Session(Sessions sessions, Peer peer) {
        this.sessions = sessions;
        this.peer = peer;
        this.connected = new Operation<>(sessions, "connect");
        this.closed = new Operation<>(sessions, "endpoint");
        this.active = new ActiveMessages(sessions, this);
        this.stream = new ByteStream(sessions, this);
        this.origin = new Origin(sessions.engine, peer);
        this.responder = new Responder(sessions.engine, sessions.regions, peer);
        this.endpoint = new Endpoint(this);
        this.opening = new Answering(this);
    }

    static Session of(Peer peer) {
        return (Session) peer.overlay();
    }

    void identify(long remoteWorker) {
        name = Sessions.nameOfWorker(remoteWorker);
    }

    void locate(InetSocketAddress address) {
        socketAddress = address;
        name = "the peer at " + SocketAddresses.text(address);
    }

    Optional<InetSocketAddress> socketAddress() {
        return Optional.ofNullable(socketAddress);
    }

    String transport() {
        return transport;
    }

    long worker() {
        return worker;
    }

    void admit() {
        admitted = true;
        peer.admit();
        sessions.strangers.remove(this);
    }

    void open(String chosenTransport, long remoteWorker) {
        admit();
        opening = null;
        transport = chosenTransport;
        worker = remoteWorker;
        if (!closing) {
            sessions.timed.remove(this);
        }
        peer.releaseSends();
        connected.end(null, null);
    }

    boolean takesSends() {
        return !closing && ending == null;
    }

    boolean hasEnded() {
        return ending != null;
    }

    Transfer.Failure whyClosed() {
        return ending != null ? ending : CLOSED_HERE;
    }

    <T> Operation<T> refusal(String call) {
        return new Operation<T>(sessions, call).end(null, whyClosed());
    }

    @Nullable
    Send start(long context, long tag, Span data, boolean synchronous) {
        return sessions.engine.send(peer, context, tag, 0, data, synchronous);
    }

    Operation<Void> send(String call, long context, long tag, Span data, boolean synchronous) {
        if (!takesSends()) {
            return refusal(call);
        }
        Send send = start(context, tag, data, synchronous);
        return send == null
                ? sessions.done
                : new Sending(sessions, call, this, false).add(send).seal();
    }

    @Override
    public boolean onFrame(int kind, long a, long b, long c, MemorySegment memory, long offset, int length) {
        if (ending != null) {
            return false;
        }
        sessions.stir();
        if (kind >= Opening.OPEN && kind <= Opening.READY) {
            return opening != null && shakeHands(opening, kind, a, memory.asSlice(offset, length));
        }
        if (!admitted) {
            return false;
        }
        if (kind == CLOSE) {
            closeReceived = true;
            peer.onFailure("has closed the endpoint");
            return true;
        }
        return kind == RemoteFrames.REPLY
                ? origin.onReply(a, b, c, memory, offset, length)
                : responder.onFrame(kind, a, b, c, memory, offset, length);
    }

    private boolean shakeHands(Opening handshake, int kind, long word, MemorySegment payload) {
        try {
            return handshake.onFrame(kind, word, payload.toArray(ValueLayout.JAVA_BYTE));
        } catch (IOException e) {
            peer.onFailure("failed the handshake: " + Sessions.flaw(e));
            return false;
        }
    }

    @Override
    public void onCall(ConnectionManager.Call call) {
        if (opening instanceof Answering answering) {
            answering.onCall(call);
        }
    }

    @Override
    public boolean tryAnotherWay(String reason) {
        return opening instanceof Calling calling && calling.tryNextManager(reason);
    }

    @Override
    public boolean takeWhole(long context, long tag, MemorySegment memory, long offset, int length) {
        return context == ACTIVE && active.tryPosting(tag, memory, offset, length);
    }

    @Override
    public boolean take(Arrival arrival) {
        sessions.stir();
        if (peer.isFlooding()) {
            condemn("went on sending long after it was told to wait");
        }
        if (arrival.context() == TAGGED) {
            return sessions.claims.offer(arrival);
        }
        if (arrival.context() == ACTIVE) {
            active.add(arrival);
        } else if (arrival.context() == STREAM) {
            stream.add(arrival);
        } else {
            strays.add(arrival);
            condemn("sent a message of no known kind");
        }
        attend();
        return true;
    }

    /** Has the session fail after the engine's round, for a caller that is in the middle of it. */
    void condemn(Transfer.Failure cause) {
        if (ending == null && condemned == null) {
            condemned = cause;
            attend();
        }
    }

    void condemn(String offence) {
        condemn(new Transfer.Failure(ErrorClass.PEER_FAILED, this + " " + offence));
    }

    /** Has {@link #advance} called after each of the engine's rounds, for as long as it asks for that. */
    void attend() {
        if (!attended) {
            attended = true;
            sessions.attended.add(this);
        }
    }

    void advance() {
        attended = false;
        if (ending == null && condemned != null) {
            peer.fail(condemned);
        }
        if (ending == null) {
            boolean messagesComing = active.advance(false);
            boolean bytesComing = stream.advance();
            if ((closing && !tryClosing()) || messagesComing || bytesComing) {
                attend();
            }
        }
    }

    void shutdown() {
        if (takesSends()) {
            closing = true;
            since = opening == null ? System.nanoTime() : since;
            sessions.timed.add(this);
            if (!tryClosing()) {
                attend();
            }
        }
    }

    private boolean tryClosing() {
        if (!closeSent && opening == null && peer.isQuiet() && origin.isIdle()) {
            closeSent = true;
            peer.signal(CLOSE, 0, new Span());
        }
        if (closeSent && peer.isQuiet()) {
            abort();
        }
        return ending != null;
    }

    void abort() {
        if (ending == null) {
            peer.fail(CLOSED_HERE);
        }
    }

    void audit(long now) {
        Settings settings = sessions.engine.settings();
        Setting<Long> limit = opening != null ? Setting.HANDSHAKE_TIMEOUT : Setting.PEER_TIMEOUT;
        if (ending == null && now - since > settings.get(limit)) {
            String step = opening != null ? "connecting to " : "closing the endpoint to ";
            peer.fail(new Transfer.Failure(
                    ErrorClass.TIMED_OUT, step + this + " took longer than " + settings.assignment(limit)));
        }
    }

    @Override
    public void onFailure(Transfer.Failure cause) {
        if (ending != null) {
            return;
        }
        boolean orderly = closeReceived || (closeSent && cause.equals(CLOSED_HERE));
        ending = cause;
        opening = null;
        sessions.remove(this);
        origin.breakOff(cause);
        List.copyOf(mapped).forEach(RemoteMemory::unmap);
        strays.forEach(sessions.engine::discard);
        active.end();
        stream.end(closeReceived ? null : cause);
        connected.end(null, closeReceived ? null : cause);
        closed.end(null, orderly ? null : cause);
        if (cause.errorClass() != ErrorClass.CANCELLED) {
            sessions.onPeerGone(cause);
        }
        sessions.engine.log().debug(cause.message());
    }

    @Override
    public String toString() {
        return name;
    }
}
