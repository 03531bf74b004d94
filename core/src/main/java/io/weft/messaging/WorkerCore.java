package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.buffer.Span;
import io.weft.internal.config.Settings;
import io.weft.internal.progress.Completion;
import io.weft.internal.progress.Pollable;
import io.weft.internal.progress.ProgressEngine;
import io.weft.internal.progress.Wakeup;
import io.weft.internal.rma.RmaEngine;
import io.weft.internal.tag.ConnectionHandler;
import io.weft.internal.tag.Peer;
import io.weft.internal.tag.PeerDirectory;
import io.weft.internal.tag.Receive;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.transport.ConnectionManager;
import io.weft.internal.transport.PeerPolicy;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.local.LocalRegistry;
import io.weft.internal.util.LongMap;
import io.weft.internal.util.Secret;
import io.weft.memory.Buf;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The state behind a {@link Worker}: its engine, and what its connections share. Every method needs the lock. */
final class WorkerCore implements PeerDirectory, Pollable {
    /** Gives a worker's inbox as many per-pair rings as an inbox can have. */
    private static final int EXPECTED_NEIGHBORS = 4;

    static final Completion.Failure CLOSED = new Completion.Failure(ErrorClass.CANCELLED, "the worker has been closed");

    final TagEngine engine;
    final ProgressEngine progress;
    final RmaEngine rma;
    final Claims claims = new Claims(this);
    final Pairs pairs = new Pairs();
    final @Nullable DeferredCallbacks deferred;
    final LongMap<Consumer<ActiveMessage>> handlers = new LongMap<>();
    final Map<ConnectionManager.Port, Listener> listeners = new HashMap<>();

    /** The result of every send that completes immediately. */
    final Operation<Void> done;

    /** The incoming connections that have not been accepted yet. */
    final Set<Connection> unadmitted = new HashSet<>();

    /** The connections that are opening or closing. */
    final Set<Connection> timed = new HashSet<>();

    final Queue<Connection> scheduled = new ArrayDeque<>();

    @Nullable
    Consumer<Endpoint> connectHandler;

    /** Why no message can arrive. Set while the last endpoint has ended and no peer can open another. */
    volatile Completion.@Nullable Failure isolation;

    /** The first access since the last flush of the worker that has failed on an endpoint which has ended. */
    private Completion.@Nullable Failure lostAccess;

    private @Nullable Wakeup wakeup;
    private boolean addressPublished;
    private final Set<Connection> all = new HashSet<>();
    private final Span span = new Span();

    private final Threading threading;

    /** Whether an event occurred outside a progress pass, and how many passes had done work, at the last wait for work. */
    private boolean active;

    private long roundsSeen;

    WorkerCore(Settings settings, LocalRegistry registry, Threading threading) {
        TagEngine.Identity identity = new TagEngine.Identity(
                Secret.randomLong(),
                PeerPolicy.WORKER,
                EXPECTED_NEIGHBORS,
                EXPECTED_NEIGHBORS,
                Secret.random(),
                registry);
        this.engine = new TagEngine(identity, this, settings);
        this.progress = engine.progress();
        this.threading = threading;
        this.deferred = threading == Threading.DEFERRED_CALLBACKS ? new DeferredCallbacks(progress) : null;
        this.rma = new RmaEngine(engine);
        this.done = new Operation<Void>(this, "send").end(null, null);
        active = false;
        progress.setUpperLayer(this);
        if (threading == Threading.PROGRESS_THREAD || deferred != null) {
            // It runs the program's callbacks, and so counts as one of the program's threads.
            progress.run(() -> progress.startBackgroundThread(
                    Thread.ofPlatform().name("weft-progress").daemon().factory()));
        }
    }

    /** Queues code of the program. */
    void callBack(Runnable callback) {
        if (deferred == null) {
            progress.callbacks().add(callback);
        } else {
            deferred.add(callback);
            noteActivity();
        }
    }

    boolean hasRoomForCallbacks() {
        return deferred == null ? progress.callbacks().hasRoom() : deferred.hasRoom();
    }

    int deferredCallbacks() {
        return deferred == null ? 0 : deferred.size();
    }

    /** Ends a wait for work. Events also occur outside a progress pass: in a periodic check, or in a send. */
    void noteActivity() {
        active = true;
        progress.wakePolling();
        if (wakeup != null) {
            wakeup.signal();
        }
    }

    /** Arranges for an action at the next event, and returns false instead if there has been one since the last wait for work. */
    boolean arm(Runnable action) {
        if (wakeup == null) {
            wakeup = new Wakeup(progress, engine.host().doorbell(), engine.log());
        }
        if (!hasBeenActive()) {
            wakeup.arm(action);
            boolean _ = progress.poll();
        }
        if (!hasBeenActive()) {
            progress.handOver();
            return true;
        }
        wakeup.disarm();
        forgetActivity();
        return false;
    }

    /** Flushes every endpoint that may have accesses under way. */
    Operation<Void> flush() {
        CompoundOperation flush = new CompoundOperation(this, "flush");
        flush.addPart();
        flush.endPart(lostAccess);
        lostAccess = null;
        for (Connection connection : List.copyOf(all)) {
            if (!unadmitted.contains(connection)) {
                flush.addPart();
                connection.rma().origin().flush((_, failure) -> flush.endPart(failure));
            }
        }
        return flush.seal();
    }

    /** What the program has aborted itself is no loss. */
    void rememberLostAccess(Completion.@Nullable Failure failure) {
        if (lostAccess == null && failure != null && failure.errorClass() != ErrorClass.CANCELLED) {
            lostAccess = failure;
        }
    }

    /** Waits until something has happened since the last such wait, and returns false if the time is up first. */
    boolean awaitActivity(long nanos) {
        if (hasBeenActive()) {
            boolean _ = progress.poll();
        } else if (!progress.awaitInterruptibly(this::hasBeenActive, nanos)) {
            return false;
        }
        forgetActivity();
        return true;
    }

    private void forgetActivity() {
        active = false;
        roundsSeen = progress.busyRounds();
    }

    private boolean hasBeenActive() {
        return active || progress.busyRounds() != roundsSeen || deferredCallbacks() > 0 || progress.isClosed();
    }

    static String nameOfWorker(long id) {
        return "worker " + HexFormat.of().toHexDigits((int) id);
    }

    /** Says what is wrong with bytes that could not be decoded. */
    static String flaw(IOException e) {
        return e instanceof EOFException ? "it is cut short" : String.valueOf(e.getMessage());
    }

    void requireOpen(String call) {
        if (progress.isClosed()) {
            throw new WeftException(ErrorClass.STATE, call + " on a worker that is closed");
        }
    }

    /** Checks a buffer, and returns a span of it that is valid until the next call. */
    Span wrap(String call, @Nullable Buf buffer, boolean writing) {
        if (buffer == null) {
            throw new WeftException(ErrorClass.BUFFER, call + " with a buffer that is null");
        }
        span.wrap(buffer);
        if (!buffer.base().getClass().isArray()) {
            requireUsable(call, writing);
        }
        return span;
    }

    private void requireUsable(String call, boolean writing) {
        String obstacle = span.obstacle(writing);
        if (obstacle == null && threading != Threading.SINGLE && span.isConfined()) {
            obstacle =
                    "its arena is confined, and other threads do this worker's work; use a shared arena or Threading.SINGLE";
        }
        if (obstacle != null) {
            throw new WeftException(
                    ErrorClass.BUFFER,
                    call + (writing ? " cannot write to" : " cannot read") + " its buffer: " + obstacle);
        }
    }

    /** Creates an outgoing connection. If the first step fails, the endpoint reports that error. */
    Endpoint call(Function<Connection, ClientWireup> firstStep) {
        requireOpen("connect");
        Connection connection = Connection.of(engine.peer(Secret.randomLong()));
        unadmitted.remove(connection);
        try {
            connection.wireup = firstStep.apply(connection);
        } catch (WeftException e) {
            connection.peer.fail(new Completion.Failure(e.errorClass(), String.valueOf(e.getMessage())));
        }
        return connection.endpoint;
    }

    void announce(Endpoint endpoint) {
        Consumer<Endpoint> handler = connectHandler;
        if (handler != null) {
            callBack(() -> handler.accept(endpoint));
        }
    }

    byte[] publishAddress() {
        addressPublished = true;
        isolation = null;
        TransportContext host = engine.host();
        return new WorkerAddress(host.id(), host.secret(), engine.transports().addresses()).encode();
    }

    void remove(Connection connection) {
        all.remove(connection);
        unadmitted.remove(connection);
        timed.remove(connection);
    }

    /** Called when a peer has ended a connection. The check runs after the endpoint's callbacks, which may connect again. */
    void onPeerGone(Completion.Failure cause) {
        if (isUnreachable()) {
            progress.callbacks().add(() -> progress.run(() -> isolateIfUnreachable(cause)));
        }
    }

    private boolean isUnreachable() {
        return all.isEmpty() && listeners.isEmpty() && !addressPublished;
    }

    private void isolateIfUnreachable(Completion.Failure cause) {
        if (isUnreachable()) {
            Completion.Failure reason = new Completion.Failure(
                    cause.errorClass(), cause.message() + ", and the worker has no other endpoint");
            isolation = reason;
            // If nobody waits for a receive yet, the program may be about to connect again.
            intakes().stream().filter(InputOperation::isAwaited).forEach(intake -> intake.tryEnding(reason));
        }
    }

    private List<InputOperation<?>> intakes() {
        List<InputOperation<?>> found = new ArrayList<>(claims.waiting());
        for (Receive receive : engine.postedReceives()) {
            if (receive.observer() instanceof ReceiveOperation receiving) {
                found.add(receiving);
            }
        }
        return found;
    }

    @Override
    public ConnectionHandler connectionFor(Peer peer) {
        Connection connection = new Connection(this, peer);
        isolation = null;
        all.add(connection);
        unadmitted.add(connection);
        timed.add(connection);
        return connection;
    }

    @Override
    public byte[] addressOf(long peer) {
        throw new WeftException(ErrorClass.UNREACHABLE, "the peer has no link yet");
    }

    @Override
    public String nameOf(long id) {
        return nameOfWorker(id);
    }

    @Override
    public int poll() {
        for (int left = scheduled.size(); left > 0; left--) {
            scheduled.remove().advance();
        }
        return 0;
    }

    @Override
    public void audit() {
        long now = System.nanoTime();
        List.copyOf(timed).forEach(connection -> connection.audit(now));
    }

    @Override
    public boolean hasBacklog() {
        return !scheduled.isEmpty();
    }

    /** Ends every operation. An endpoint with no partly transferred message closes normally. */
    void close() {
        if (progress.isClosed()) {
            return;
        }
        Set.copyOf(listeners.values()).forEach(Listener::stop);
        for (Connection connection : List.copyOf(all)) {
            connection.shutdown();
            if (!connection.hasEnded()) {
                connection.peer.fail(CLOSED);
            }
        }
        intakes().forEach(intake -> intake.tryEnding(CLOSED));
        rma.close();
        span.forget();
        progress.close();
        noteActivity();
        engine.transports().close();
        boolean _ = progress.poll();
    }
}
