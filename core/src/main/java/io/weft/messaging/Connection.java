package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.internal.buffer.Span;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.progress.Completion;
import io.weft.internal.rma.RmaEndpoint;
import io.weft.internal.tag.ConnectionHandler;
import io.weft.internal.tag.Peer;
import io.weft.internal.tag.Send;
import io.weft.internal.tag.UnexpectedMessage;
import io.weft.internal.transport.ConnectionManager;
import io.weft.internal.transport.socket.SocketAddresses;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One connection from its handshake to its end: the state behind an {@link Endpoint}. Every method needs the lock.
 *
 * <p>An orderly close waits until no message is partly transferred in either direction, and sends {@code CLOSE} as the last frame.
 * If a link ends without that frame, the connection has failed.
 */
final class Connection implements ConnectionHandler {
    /** The contexts of the three kinds of message. */
    static final long TAGGED = 0;

    static final long ACTIVE = 1;
    static final long STREAM = 2;

    private static final int CLOSE = Wireup.READY + 1;
    private static final Completion.Failure CLOSED_HERE =
            new Completion.Failure(ErrorClass.CANCELLED, "the endpoint has been closed");

    final WorkerCore core;
    final Peer peer;
    final Endpoint endpoint;
    final Operation<Void> connected;
    final Operation<Void> closed;
    final ActiveMessages active;
    final ByteStream stream;

    private final List<UnexpectedMessage> strays = new ArrayList<>();

    /** Null once the handshake is over. */
    @Nullable
    Wireup wireup;

    Pairs.@Nullable Key pairKey;
    /** The outgoing connection that this incoming one is {@linkplain Pairs paired} with. */
    volatile @Nullable Connection partner;

    volatile @Nullable InetSocketAddress localAddress;
    private volatile String name = "an unidentified peer";
    private volatile @Nullable InetSocketAddress socketAddress;
    private volatile String transport = "";
    private volatile long worker;
    private boolean admitted;
    private boolean scheduled;

    /** When the handshake or the orderly close began. */
    private long since = System.nanoTime();

    private boolean closing;
    private boolean closeSent;
    private boolean closeReceived;
    private Completion.@Nullable Failure pendingFailure;
    private Completion.@Nullable Failure ending;

    Connection(WorkerCore core, Peer peer) {
        this.core = core;
        this.peer = peer;
        this.connected = new Operation<>(core, "connect");
        this.closed = new Operation<>(core, "endpoint");
        this.active = new ActiveMessages(core, this);
        this.stream = new ByteStream(core, this);
        this.endpoint = new Endpoint(this);
        this.wireup = new ServerWireup(this);
    }

    static Connection of(Peer peer) {
        return (Connection) peer.connection();
    }

    RmaEndpoint rma() {
        return core.rma.endpoint(peer);
    }

    void identify(long remoteWorker) {
        name = WorkerCore.nameOfWorker(remoteWorker);
        worker = remoteWorker;
    }

    /** Returns the endpoint for replies to what arrives here. */
    Endpoint replyEndpoint() {
        Connection outgoing = partner;
        return outgoing != null && core.progress.call(outgoing::takesSends) ? outgoing.endpoint : endpoint;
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
        core.unadmitted.remove(this);
    }

    void open(String chosenTransport, long remoteWorker) {
        admit();
        wireup = null;
        transport = chosenTransport;
        worker = remoteWorker;
        if (!closing) {
            core.timed.remove(this);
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

    Completion.Failure whyClosed() {
        return ending != null ? ending : CLOSED_HERE;
    }

    <T> Operation<T> refusal(String call) {
        return new Operation<T>(core, call).end(null, whyClosed());
    }

    @Nullable
    Send start(long context, long tag, Span data, boolean synchronous) {
        return core.engine.send(peer, context, tag, 0, data, synchronous);
    }

    Operation<Void> send(String call, long context, long tag, Span data, boolean synchronous) {
        if (!takesSends()) {
            return refusal(call);
        }
        Send send = start(context, tag, data, synchronous);
        return send == null
                ? core.done
                : new SendOperation(core, call, this, false).add(send).seal();
    }

    @Override
    public boolean onFrame(int kind, long a, long b, long c, MemorySegment memory, long offset, int length) {
        if (ending != null) {
            return false;
        }
        core.noteActivity();
        if (kind >= Wireup.OPEN && kind <= Wireup.READY) {
            return wireup != null && shakeHands(wireup, kind, a, memory.asSlice(offset, length));
        }
        if (admitted && kind == CLOSE) {
            closeReceived = true;
            peer.onFailure("has closed the endpoint");
            return true;
        }
        return false;
    }

    private boolean shakeHands(Wireup handshake, int kind, long word, MemorySegment payload) {
        try {
            return handshake.onFrame(kind, word, payload.toArray(ValueLayout.JAVA_BYTE));
        } catch (IOException e) {
            peer.onFailure("failed the handshake: " + WorkerCore.flaw(e));
            return false;
        }
    }

    @Override
    public void onConnectionRequest(ConnectionManager.ConnectionRequest call) {
        if (wireup instanceof ServerWireup answering) {
            answering.onConnectionRequest(call);
        }
    }

    @Override
    public boolean tryAnotherWay(String reason) {
        return wireup instanceof ClientWireup calling && calling.tryNextManager(reason);
    }

    @Override
    public boolean takeWhole(long context, long tag, MemorySegment memory, long offset, int length) {
        return context == ACTIVE && active.tryPosting(tag, memory, offset, length);
    }

    @Override
    public boolean take(UnexpectedMessage arrival) {
        core.noteActivity();
        if (peer.isFlooding()) {
            failSoon("went on sending long after it was told to wait");
        }
        if (arrival.context() == TAGGED) {
            return core.claims.offer(arrival);
        }
        if (arrival.context() == ACTIVE) {
            active.add(arrival);
        } else if (arrival.context() == STREAM) {
            addToStream(arrival);
        } else {
            strays.add(arrival);
            failSoon("sent a message of no known kind");
        }
        schedule();
        return true;
    }

    private void addToStream(UnexpectedMessage arrival) {
        Connection outgoing = partner;
        Connection reader = outgoing == null || outgoing.hasEnded() ? this : outgoing;
        reader.stream.add(arrival);
        reader.schedule();
    }

    /** Fails the connection after the current progress pass, for a caller that runs inside that pass. */
    void failSoon(Completion.Failure cause) {
        if (ending == null && pendingFailure == null) {
            pendingFailure = cause;
            schedule();
        }
    }

    void failSoon(String reason) {
        failSoon(new Completion.Failure(ErrorClass.PEER_FAILED, this + " " + reason));
    }

    /** Schedules {@link #advance} after each progress pass, for as long as it asks to be called again. */
    void schedule() {
        if (!scheduled) {
            scheduled = true;
            core.scheduled.add(this);
        }
    }

    void advance() {
        scheduled = false;
        if (ending == null && pendingFailure != null) {
            peer.fail(pendingFailure);
        }
        if (ending == null) {
            boolean messagesComing = active.advance(false);
            boolean bytesComing = stream.advance();
            if ((closing && !tryClosing()) || messagesComing || bytesComing) {
                schedule();
            }
        }
    }

    void shutdown() {
        if (takesSends()) {
            closing = true;
            since = wireup == null ? System.nanoTime() : since;
            core.timed.add(this);
            if (!tryClosing()) {
                schedule();
            }
        }
    }

    private boolean tryClosing() {
        if (!closeSent && wireup == null && peer.isQuiet()) {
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
        Settings settings = core.engine.settings();
        Setting<Long> limit = wireup != null ? Setting.HANDSHAKE_TIMEOUT : Setting.PEER_TIMEOUT;
        if (ending == null && now - since > settings.get(limit)) {
            String step = wireup != null ? "connecting to " : "closing the endpoint to ";
            peer.fail(new Completion.Failure(
                    ErrorClass.TIMED_OUT, step + this + " took longer than " + settings.assignment(limit)));
        }
    }

    @Override
    public void onFailure(Completion.Failure cause) {
        if (ending != null) {
            return;
        }
        boolean orderly = closeReceived || (closeSent && cause.equals(CLOSED_HERE));
        ending = cause;
        wireup = null;
        core.remove(this);
        rma().unmapAll();
        core.rememberLostAccess(rma().origin().unreportedFailure());
        strays.forEach(core.engine::discard);
        active.end();
        stream.end(closeReceived ? null : cause);
        core.pairs.onEnd(this);
        connected.end(null, closeReceived ? null : cause);
        closed.end(null, orderly ? null : cause);
        if (cause.errorClass() != ErrorClass.CANCELLED) {
            core.onPeerGone(cause);
        }
        core.engine.log().debug(cause.message());
    }

    @Override
    public String toString() {
        return name;
    }
}
