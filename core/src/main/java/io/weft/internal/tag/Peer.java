package io.weft.internal.tag;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.buffer.Span;
import io.weft.internal.config.Setting;
import io.weft.internal.progress.Completion;
import io.weft.internal.transport.ConnectionManager;
import io.weft.internal.transport.DeviceAccess;
import io.weft.internal.transport.FrameSink;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.ring.RingLink;
import io.weft.internal.transport.ring.RingReader;
import io.weft.internal.util.BriefWait;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The state that an engine keeps for one other engine, or for itself. It connects when it first sends. */
public final class Peer implements FrameSink, RingReader.Owner {
    private final TagEngine engine;
    private final long id;
    private @Nullable Link link;
    private Completion.@Nullable Failure failure;
    private boolean explained;
    private boolean saidGoodbye;

    /** The ring that only this peer writes to, if it has one, and the ticket of its frames. */
    private @Nullable RingReader ownRing;

    private int ticket;

    final PendingQueue pending;
    final FrameCounters counters = new FrameCounters();
    final EagerCredit credit = new EagerCredit();
    final CopyChoice copyChoice;
    private final @Nullable ConnectionHandler connection;
    private @Nullable RmaHandler rma;

    /** Null until there has been a receive for this peer alone. */
    private @Nullable PostedQueue directed;

    /** Until it is set, only the connection's handler gets the peer's frames. */
    private boolean admitted;

    /** Whether it has gone. One that merely cannot be reached from here may still send. */
    boolean hasFailed;

    int openRendezvous;

    /** What its messages hold of the memory beyond the budget for unexpected ones. */
    long excessBytes;

    /** The receive or the arrival that the next {@code MORE} frame belongs to. */
    @Nullable
    Envelope incoming;

    /** Whether the peer has told this engine to throttle, and whether this engine has told the peer. */
    boolean throttled;

    boolean toldToThrottle;

    Peer(TagEngine engine, long id) {
        this.engine = engine;
        this.id = id;
        this.pending = new PendingQueue(engine, this);
        this.copyChoice = new CopyChoice(engine.settings().get(Setting.SINGLE_COPY));
        this.admitted = !engine.host.policy().acceptsConnections();
        this.connection = engine.directory.connectionFor(this);
    }

    public long id() {
        return id;
    }

    public FrameCounters counters() {
        return counters;
    }

    /** Returns how many frames the peer has to read before nothing more is under way to it. A backlog counts as one. */
    public long framesOwed() {
        return counters.messagesOut + counters.othersOut + (pending.isListed() ? 1 : 0);
    }

    public boolean hasFailed() {
        return hasFailed;
    }

    public ConnectionHandler connection() {
        return requireNonNull(connection);
    }

    /** Sends an eager message straight to the peer's ring, and tells whether it could. The data lies in {@link Storage}. */
    public boolean trySendShort(long context, long tag, int signature, Object storage, long offset, long size) {
        engine.countWork(size + TagEngine.BYTES_PER_SHORT_CALL);
        boolean sent = link instanceof RingLink ring
                && size <= RingLink.CHUNK_BYTES
                && size <= engine.eager.limit
                && !throttled
                && !pending.listed
                && ring.trySend(
                        Frames.EAGER, context, tag, (long) signature << Integer.SIZE | size, storage, offset, (int)
                                size);
        if (sent) {
            counters.countMessage(context, tag, size);
        }
        return sent;
    }

    /**
     * Receives a whole eager message straight from the peer's ring, and returns its size or {@link RingReader#NOT_TAKEN}. That keeps the order of
     * matching, since no other receive or message is waiting.
     */
    public int tryReceiveShort(long context, long tag, int signature, Object storage, long offset, long capacity) {
        BriefWait wait = engine.briefWait();
        if (ownRing == null || wait == null || engine.matcher.unexpected.oldest != null || incoming != null) {
            return RingReader.NOT_TAKEN;
        }
        int size = ownRing.tryTake(
                wait, ticket, Frames.EAGER, context, tag, (long) signature << Integer.SIZE, storage, offset, capacity);
        if (size != RingReader.NOT_TAKEN) {
            counters.messagesIn++;
        }
        return size;
    }

    @Override
    public void onOwnRing(@Nullable RingReader reader, int ticketOfPeer) {
        ownRing = reader;
        ticket = ticketOfPeer;
    }

    /** Needs {@link TagEngine#setRmaHandlers}. */
    public RmaHandler rma() {
        if (rma == null) {
            rma = requireNonNull(engine.rmaHandlers).apply(this);
        }
        return rma;
    }

    public boolean isOffloading() {
        return rma != null && rma.isOffloading();
    }

    /** Connects unless that has been done, and returns why the peer is out of reach, or null if it is not. */
    public Completion.@Nullable Failure tryConnecting() {
        return link() == null ? failure() : null;
    }

    /** Connects, and tells whether the link goes through memory that both sides map. */
    public boolean sharesMemory() {
        return link() instanceof RingLink;
    }

    /** Gives a worker's peer its link. Sends are held back until {@link #releaseSends}. */
    public void attach(Link newLink) {
        link = newLink;
        pending.hold(true);
    }

    public void releaseSends() {
        limitCreditOn(link);
        pending.hold(false);
    }

    /** Starts to take the peer's messages. */
    public void admit() {
        admitted = true;
    }

    /** Sends a frame of the connection's handler ahead of all sends. The payload is kept, and has at most 16 KiB. */
    public void signal(int kind, long word, Span payload) {
        pending.control(kind, word, 0, 0, payload);
    }

    /** Tells whether nothing waits for the link, and no message or access is under way. */
    public boolean isQuiet() {
        return pending.isClear() && openRendezvous == 0 && incoming == null && (rma == null || rma.isIdle());
    }

    /** Tells whether the peer goes on sending far beyond what can have been under way when it was told to stop. */
    public boolean isFlooding() {
        return excessBytes > engine.heapShare().forExcess();
    }

    private void limitCreditOn(@Nullable Link chosen) {
        if (chosen != null && chosen.hasDeepBuffers()) {
            credit.limit();
        }
    }

    /** Counts an eager message that the link has taken. */
    void countEager(long context, long tag, long size) {
        counters.countMessage(context, tag, size);
        requestCreditIf(credit.spend(size));
    }

    private void requestCreditIf(boolean due) {
        if (due) {
            pending.control(Frames.CREDIT_REQUEST, 0, 0, 0);
        }
    }

    boolean tryPassingOn(long context, long tag, MemorySegment memory, long offset, int length) {
        return connection != null && connection.takeWhole(context, tag, memory, offset, length);
    }

    PostedQueue directedReceives() {
        if (directed == null) {
            directed = new PostedQueue();
        }
        return directed;
    }

    /** Takes out the oldest receive that matches a message of this peer. */
    @Nullable
    Receive takeReceive(long context, long tag) {
        PostedQueue posted = engine.matcher.posted;
        return directed == null ? posted.take(context, tag) : posted.takeWith(directed, context, tag);
    }

    /** Keeps a message that no receive has taken. */
    void keep(UnexpectedMessage message) {
        if (engine.retired.contains(message.context)) {
            engine.drop(message);
        } else if (connection == null || !connection.take(message)) {
            engine.matcher.unexpected.add(message);
        }
    }

    public boolean isLost() {
        return failure != null;
    }

    /** Forgets that it could not be reached, now that the directory knows it. */
    public void retry() {
        failure = null;
        explained = false;
        hasFailed = false;
        if (toldToThrottle) {
            pending.control(Frames.THROTTLE, 1, 0, 0);
        }
    }

    /** Wakes the peer if it sleeps. */
    public void nudge() {
        pending.control(Frames.NUDGE, 0, 0, 0);
    }

    /** Tells the peer that this engine is about to close in good order, unless the peer has said so first. */
    public void sayGoodbye() {
        if (!saidGoodbye) {
            pending.control(Frames.GOODBYE, 0, 0, 0);
        }
    }

    public boolean hasSaidGoodbye() {
        return saidGoodbye;
    }

    /** Returns the link, or null if there is a {@link #failure()}. */
    @Nullable
    Link link() {
        Link current = link;
        return current != null ? current : connect();
    }

    private @Nullable Link connect() {
        if (failure == null) {
            try {
                link = engine.transports.connect(this);
                limitCreditOn(link);
            } catch (WeftException e) {
                // What the peer has sent can still be read, so the message that it has under way is left alone.
                failure = engine.directory.classifyLoss(
                        id, new Completion.Failure(e.errorClass(), String.valueOf(e.getMessage())));
            }
        }
        return link;
    }

    /** Returns null unless the link is there to stay, and has a device access the peer's memory. */
    public @Nullable DeviceAccess accessor() {
        return link == null || pending.isHeld() ? null : link.accessor();
    }

    Completion.Failure failure() {
        if (!explained) {
            explained = true;
            failure = engine.directory.explain(id, requireNonNull(failure));
        }
        return requireNonNull(failure);
    }

    @Override
    public void onFrame(int kind, long a, long b, long c, MemorySegment memory, long offset, int length) {
        if (kind == Frames.EAGER || kind == Frames.RTS) {
            counters.messagesIn++;
        } else if (kind < RmaHandler.FIRST_POLLING_KIND) {
            counters.othersIn++;
        }
        boolean understood = (kind == Frames.EAGER && admitted)
                ? engine.eager.onFirst(this, a, b, c, memory, offset, length)
                : onOtherFrame(kind, a, b, c, memory, offset, length);
        if (!understood) {
            engine.drops().record("a frame of kind " + kind + " from " + this);
        }
    }

    private boolean onOtherFrame(int kind, long a, long b, long c, MemorySegment memory, long offset, int length) {
        if (kind >= RmaHandler.FIRST_KIND && admitted) {
            return engine.rmaHandlers != null && rma().onFrame(kind, a, b, c, memory, offset, length);
        }
        if (kind >= ConnectionHandler.FIRST_KIND || !admitted) {
            return connection != null && connection.onFrame(kind, a, b, c, memory, offset, length);
        }
        return switch (kind) {
            case Frames.MORE -> engine.eager.onMore(this, memory, offset, length);
            case Frames.RTS -> engine.rendezvous.onRts(this, a, b, c, memory, offset, length);
            case Frames.CTS -> engine.rendezvous.onCts(this, a, b, c);
            case Frames.DATA -> engine.rendezvous.onData(this, a, memory, offset, length);
            case Frames.DONE -> engine.rendezvous.onDone(this, a, b);
            case Frames.DROPPED -> engine.rendezvous.onDropped(this, a);
            case Frames.CANCEL -> engine.rendezvous.onCancel(this, a, engine.matcher.unexpected);
            case Frames.CANCELLED -> engine.rendezvous.onCancelled(this, a);
            case Frames.CREDIT_REQUEST -> {
                pending.control(Frames.CREDIT, engine.creditPerPeer(), 0, 0);
                yield true;
            }
            case Frames.CREDIT -> {
                requestCreditIf(credit.grant(a));
                yield true;
            }
            case Frames.BROKEN -> onBroken(a);
            case Frames.THROTTLE -> {
                throttled = a != 0;
                yield true;
            }
            case Frames.GOODBYE -> {
                saidGoodbye = true;
                yield true;
            }
            default -> kind == Frames.NUDGE;
        };
    }

    private boolean onBroken(long receiveId) {
        Completion.Failure broken = new Completion.Failure(
                ErrorClass.PEER_FAILED, this + " failed in the middle of sending the message, or was interrupted");
        if (receiveId != 0) {
            return engine.rendezvous.onBroken(this, receiveId, broken);
        }
        engine.eager.breakOff(this, broken);
        return true;
    }

    @Override
    public boolean wantsMore() {
        return engine.matcher.awaitsArrivals();
    }

    @Override
    public void onConnectionRequest(ConnectionManager.ConnectionRequest call) {
        if (connection != null) {
            connection.onConnectionRequest(call);
        }
    }

    @Override
    public void onRefusal(String reason) {
        if (connection == null || !connection.tryAnotherWay(reason)) {
            onFailure(reason);
        }
    }

    @Override
    public void onFailure(String reason) {
        ErrorClass errorClass = admitted ? ErrorClass.PEER_FAILED : ErrorClass.UNREACHABLE;
        fail(engine.directory.classifyLoss(id, new Completion.Failure(errorClass, this + " " + reason)));
    }

    /** Ends all that is under way with the peer. A worker then forgets it. */
    public void fail(Completion.Failure seen) {
        failure = seen;
        explained = false;
        Completion.Failure cause = isQuiet() ? seen : failure();
        link = null;
        hasFailed = true;
        engine.hasLostPeers |= !engine.host.policy().hasTransientPeers();
        pending.breakOff(cause);
        engine.eager.breakOff(this, cause);
        engine.rendezvous.breakOff(this, cause);
        if (directed != null) {
            directed.toList().forEach(receive -> receive.cancel(cause));
        }
        if (rma != null) {
            rma.onFailure(cause);
        }
        if (engine.host.policy().hasTransientPeers()) {
            admitted = false;
            engine.forget(this);
        }
        if (connection != null) {
            connection.onFailure(cause);
        }
    }

    @Override
    public String toString() {
        return connection != null ? connection.toString() : engine.directory.nameOf(id);
    }
}
