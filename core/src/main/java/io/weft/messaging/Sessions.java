package io.weft.messaging;

import io.weft.messaging.progress.Pollable;

import io.weft.messaging.progress.ProgressEngine;
import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.base.LongMap;
import io.weft.base.Secret;
import io.weft.base.settings.Settings;
import io.weft.memory.Buf;
import io.weft.memory.access.Span;
import io.weft.memory.layout.BufferLocation;
import io.weft.messaging.protocol.Directory;
import io.weft.messaging.protocol.Engine;
import io.weft.messaging.protocol.Overlay;
import io.weft.messaging.protocol.Peer;
import io.weft.messaging.protocol.Receive;
import io.weft.messaging.protocol.Transfer;
import io.weft.messaging.progress.Waiter;
import io.weft.messaging.remote.Regions;
import io.weft.transport.ConnectionManager;
import io.weft.transport.Host;
import io.weft.transport.local.Switchboard;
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

/** The state behind a {@link Worker}: its engine, and what its sessions share. Every method needs the lock. */
final class Sessions implements Directory, Pollable {
    /** Gives a worker's inbox all the lanes that one can have. */
    private static final int EXPECTED_NEIGHBORS = 4;

    static final Transfer.Failure CLOSED = new Transfer.Failure(ErrorClass.CANCELLED, "the worker has been closed");

    final Engine engine;
    final ProgressEngine progress;
    final Regions regions;
    final Claims claims = new Claims(this);
    final LongMap<Consumer<ActiveMessage>> handlers = new LongMap<>();
    final Map<ConnectionManager.Port, Listener> listeners = new HashMap<>();

    /** What a send returns that is over at once. */
    final Operation<Void> done;

    /** The sessions that have called and are not accepted yet. */
    final Set<Session> strangers = new HashSet<>();

    /** The sessions that are opening or closing. */
    final Set<Session> timed = new HashSet<>();

    final Queue<Session> attended = new ArrayDeque<>();

    @Nullable
    Consumer<Endpoint> connectHandler;

    /** Why no message can come: set while the last endpoint has gone, and no peer could make another. */
    volatile Transfer.@Nullable Failure isolation;

    private boolean addressPublished;
    private final Set<Session> all = new HashSet<>();
    private final Span span = new Span();

    private final Threading threading;

    /** Whether something has happened outside a round of work, and how many rounds had worked, at the last wait for work. */
    private boolean stirred;

    private long roundsSeen;

    Sessions(Settings settings, Switchboard switchboard, Threading threading) {
        Engine.Identity identity = new Engine.Identity(
                Secret.randomLong(), true, EXPECTED_NEIGHBORS, EXPECTED_NEIGHBORS, Secret.random(), switchboard);
        this.engine = new Engine(identity, this, settings);
        this.progress = engine.progress();
        this.threading = threading;
        this.regions = new Regions(engine);
        this.done = new Operation<Void>(this, "send").end(null, null);
        stirred = false;
        progress.setUpperLayer(this);
        if (threading == Threading.PROGRESS_THREAD) {
            // It runs the program's callbacks, and so counts as one of the program's threads.
            progress.run(() -> progress.startBackgroundThread(
                    Thread.ofPlatform().name("weft-progress").daemon().factory()));
        }
    }

    /** Ends a wait for work. Things happen outside a round too: in an audit, or in a send. */
    void stir() {
        stirred = true;
        progress.wakePolling();
    }

    /** Waits until something has happened since the last such wait, and returns false if the time is up first. */
    boolean awaitActivity(long nanos) {
        if (hasBeenActive()) {
            boolean _ = progress.poll();
        } else if (!progress.awaitInterruptibly(this::hasBeenActive, nanos)) {
            return false;
        }
        stirred = false;
        roundsSeen = progress.busyRounds();
        return true;
    }

    private boolean hasBeenActive() {
        return stirred || progress.busyRounds() != roundsSeen || progress.isClosed();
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
    Span aim(String call, @Nullable Buf buffer, boolean writing) {
        if (buffer == null) {
            throw new WeftException(ErrorClass.BUFFER, call + " with a buffer that is null");
        }
        span.aim(buffer);
        if (!BufferLocation.storage(buffer).getClass().isArray()) {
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

    /** Makes a session that this side opens. An error of the first step becomes that of the endpoint. */
    Endpoint call(Function<Session, Calling> firstStep) {
        requireOpen("connect");
        Session session = Session.of(engine.peer(Secret.randomLong()));
        strangers.remove(session);
        try {
            session.opening = firstStep.apply(session);
        } catch (WeftException e) {
            session.peer.fail(new Transfer.Failure(e.errorClass(), String.valueOf(e.getMessage())));
        }
        return session.endpoint;
    }

    void announce(Endpoint endpoint) {
        Consumer<Endpoint> handler = connectHandler;
        if (handler != null) {
            progress.callbacks().add(() -> handler.accept(endpoint));
        }
    }

    byte[] publishAddress() {
        addressPublished = true;
        isolation = null;
        Host host = engine.host();
        return new WorkerAddress(host.id(), host.secret(), engine.transports().addresses()).encode();
    }

    void remove(Session session) {
        all.remove(session);
        strangers.remove(session);
        timed.remove(session);
    }

    /** Learns that a peer has ended a session. The check follows the endpoint's callbacks, which may connect again. */
    void onPeerGone(Transfer.Failure cause) {
        if (isUnreachable()) {
            progress.callbacks().add(() -> progress.run(() -> isolateIfUnreachable(cause)));
        }
    }

    private boolean isUnreachable() {
        return all.isEmpty() && listeners.isEmpty() && !addressPublished;
    }

    private void isolateIfUnreachable(Transfer.Failure cause) {
        if (isUnreachable()) {
            Transfer.Failure reason = new Transfer.Failure(
                    cause.errorClass(), cause.message() + ", and the worker has no other endpoint");
            isolation = reason;
            // If nobody waits for a receive yet, the program may be about to connect again.
            intakes().stream().filter(Intake::isAwaited).forEach(intake -> intake.tryEnding(reason));
        }
    }

    private List<Intake<?>> intakes() {
        List<Intake<?>> found = new ArrayList<>(claims.waiting());
        for (Receive receive : engine.postedReceives()) {
            if (receive.observer() instanceof Receiving receiving) {
                found.add(receiving);
            }
        }
        return found;
    }

    @Override
    public Overlay overlayFor(Peer peer) {
        Session session = new Session(this, peer);
        isolation = null;
        all.add(session);
        strangers.add(session);
        timed.add(session);
        return session;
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
        for (int left = attended.size(); left > 0; left--) {
            attended.remove().advance();
        }
        return 0;
    }

    @Override
    public void audit() {
        long now = System.nanoTime();
        List.copyOf(timed).forEach(session -> session.audit(now));
    }

    @Override
    public boolean hasBacklog() {
        return !attended.isEmpty();
    }

    /** Ends every operation. An endpoint with nothing half way closes in good order. */
    void close() {
        if (progress.isClosed()) {
            return;
        }
        Set.copyOf(listeners.values()).forEach(Listener::stop);
        for (Session session : List.copyOf(all)) {
            session.shutdown();
            if (!session.hasEnded()) {
                session.peer.fail(CLOSED);
            }
        }
        intakes().forEach(intake -> intake.tryEnding(CLOSED));
        regions.close();
        span.forget();
        progress.close();
        engine.transports().close();
        boolean _ = progress.poll();
    }
}
