package io.weft.internal.tag;

import io.weft.internal.buffer.Span;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.progress.Completion;
import io.weft.internal.progress.Condition;
import io.weft.internal.progress.Pollable;
import io.weft.internal.progress.ProgressEngine;
import io.weft.internal.transport.DropCounter;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.PeerPolicy;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.local.LocalRegistry;
import io.weft.internal.util.BriefWait;
import io.weft.internal.util.DaemonThread;
import io.weft.internal.util.Doorbell;
import io.weft.internal.util.IdleStrategy;
import io.weft.internal.util.Log;
import io.weft.internal.util.LongMap;
import io.weft.internal.util.Secret;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends and receives tagged messages for one rank. A message matches a receive of the same context whose tag agrees
 * with its own in the bits of the receive's mask. Messages from one peer match in the order that they were sent.
 *
 * <p>Its {@link #progress} engine drives it. A method needs that engine's lock unless it says otherwise.
 */
public final class TagEngine implements Pollable {
    /** The mask of a receive that has no wildcard. */
    public static final long EXACT = TagMatcher.EXACT;

    private static final int POOLED_TRANSFERS = 4096;
    private static final long NAPPING_NANOS = 500_000_000;
    private static final long CLOSING_NANOS = 300_000_000;

    /** A rank whose calls never wait still polls after this much, which is how it learns of a throttle. */
    private static final long BYTES_BETWEEN_POLLS = 1024 * 1024;

    /** The JIT leaves out a branch that it has never seen taken, and compiles all callers again when it is. So the count has two stages. */
    private static final long BYTES_PER_BATCH = 8 * 1024;

    private static final long BYTES_PER_CALL = 1024;

    /** A poll takes the next message off the short path, and so the compiler would soon have to deal with the general one too. */
    static final long BYTES_PER_SHORT_CALL = 64;

    final TagMatcher matcher = new TagMatcher();
    final Pool<Send> sends = new Pool<>(POOLED_TRANSFERS, () -> new Send(this));
    final Pool<Receive> receives = new Pool<>(POOLED_TRANSFERS, () -> new Receive(this));
    final List<PendingQueue> backlog = new ArrayList<>();
    final Span nothing = new Span();
    final PeerDirectory directory;
    final Eager eager;
    final Rendezvous rendezvous;
    final RetiredContexts retired = new RetiredContexts();
    private final HeapShare heapShare;
    final Transports transports;

    final TransportContext host;
    private final UnexpectedMemory unexpected;
    private final ProgressEngine progress;
    private final LongMap<Peer> peers = new LongMap<>();
    private final BriefWait briefWait;
    private long bytesOfBatch;
    private long bytesSincePoll;

    @Nullable
    Function<Peer, RmaHandler> rmaHandlers;

    private long bufferedBytes;

    /** How many sends it keeps in each context that has any. */
    private final Map<Long, Integer> keptSends = new HashMap<>();

    boolean hasLostPeers;

    /**
     * Who an engine is.
     *
     * @param peers how many peers are expected
     * @param neighbors how many of them are on this machine
     * @param registry where the peers in this JVM are
     */
    public record Identity(
            long id, PeerPolicy policy, int peers, int neighbors, Secret secret, LocalRegistry registry) {}

    public TagEngine(Identity identity, PeerDirectory directory, Settings settings) {
        Log log = directory.logOf(identity.id, settings.get(Setting.LOG_LEVEL));
        IdleStrategy idleStrategy = backoffOf(identity, settings);
        Doorbell doorbell = new Doorbell(idleStrategy.napFactor() == 1 ? NAPPING_NANOS : 0);
        this.directory = directory;
        this.host = new TransportContext(
                identity.id,
                identity.policy,
                identity.neighbors,
                identity.secret,
                settings,
                doorbell,
                log,
                new DropCounter(log),
                this::peer);
        this.heapShare = new HeapShare(settings, identity.registry);
        this.unexpected = new UnexpectedMemory(heapShare);
        this.eager = new Eager(unexpected, settings.get(Setting.RENDEZVOUS_THRESHOLD));
        this.rendezvous = new Rendezvous(unexpected, host);
        this.progress = new ProgressEngine(this, doorbell, idleStrategy, log);
        this.briefWait = new BriefWait(idleStrategy, progress::pollFromOutside);
        this.transports = new Transports(host, directory, identity.registry, identity.peers);
    }

    private static IdleStrategy backoffOf(Identity identity, Settings settings) {
        long yieldNanos = TimeUnit.MICROSECONDS.toNanos(settings.get(Setting.YIELD_MICROSECONDS));
        int ranks = identity.policy.knowsPeersInAdvance() ? identity.neighbors + 1 : 2;
        return IdleStrategy.forRanks(ranks, settings.get(Setting.SPIN), yieldNanos);
    }

    /** Returns what peers need to reach this engine. */
    public byte[] address() {
        return transports.addresses().encode();
    }

    public TransportContext host() {
        return host;
    }

    public Settings settings() {
        return host.settings();
    }

    public Log log() {
        return host.log();
    }

    public DropCounter drops() {
        return host.drops();
    }

    public ProgressEngine progress() {
        return progress;
    }

    public Transports transports() {
        return transports;
    }

    /** Returns the memory held by messages that wait for a receive. */
    public long unexpectedBytes() {
        return unexpected.bytes();
    }

    /** Has the engine pass on the frames of remote memory access, which it drops until then. */
    public void setRmaHandlers(Function<Peer, RmaHandler> maker) {
        rmaHandlers = maker;
    }

    public List<Peer> peers() {
        return peers.values();
    }

    public Peer peer(long id) {
        Peer peer = peers.get(id);
        if (peer == null) {
            peer = new Peer(this, id);
            peers.put(id, peer);
        }
        return peer;
    }

    /**
     * Starts a send, and returns null if it is already done. A synchronous one is done only once it has met its
     * receive. The span is not kept.
     */
    public @Nullable Send send(Peer to, long context, long tag, int signature, Span data, boolean synchronous) {
        long size = data.bytes();
        countWork(size + BYTES_PER_CALL);
        Link link = to.link();
        if (link != null
                && !synchronous
                && size <= link.chunkBytes()
                && to.pending.isClear()
                && eager.admits(to, size)
                && to.credit.isAvailable()
                && trySendingWhole(link, context, tag, signature, data)) {
            to.countEager(context, tag, size);
            return null;
        }
        return enqueue(to, context, tag, signature, data, synchronous, Send.Phase.START);
    }

    /** Memory that cannot be read is left to a {@link Send}, which ends with the cause. */
    private static boolean trySendingWhole(Link link, long context, long tag, int signature, Span data) {
        int size = (int) data.bytes();
        try {
            return link.trySend(Frames.EAGER, context, tag, Frames.describe(signature, size), data, 0, size);
        } catch (IllegalStateException unreadable) {
            return false;
        }
    }

    void countWork(long bytes) {
        bytesOfBatch += bytes;
        if (bytesOfBatch > BYTES_PER_BATCH) {
            countBatch();
        }
    }

    private void countBatch() {
        bytesSincePoll += bytesOfBatch;
        bytesOfBatch = 0;
        if (bytesSincePoll > BYTES_BETWEEN_POLLS) {
            bytesSincePoll = 0;
            progress.drain();
        }
    }

    /**
     * Lets a thread wait briefly for one word of shared memory before it waits in the progress engine. Returns null if anything else is under
     * way, which that would hold up.
     */
    public @Nullable BriefWait briefWait() {
        countWork(BYTES_PER_SHORT_CALL);
        return matcher.posted.oldest == null && rendezvous.openCount == 0 && backlog.isEmpty() && progress.isIdle()
                ? briefWait
                : null;
    }

    /**
     * Sends data as frames of remote memory access, in order with all sends, and returns null if that is already done. Each frame
     * has the words {@code a}, {@code b} plus the position of its piece, and the bytes that remain including that piece.
     */
    public @Nullable Send sendPieces(Peer to, int kind, long a, long b, Span data) {
        Link link = to.link();
        long size = data.bytes();
        if (link != null
                && size <= link.chunkBytes()
                && to.pending.isClear()
                && to.counters.count(kind, link.trySend(kind, a, b, size, data, 0, (int) size))) {
            return null;
        }
        return enqueue(to, a, b, kind, data, false, Send.Phase.PIECES);
    }

    private Send enqueue(
            Peer to, long context, long tag, int signature, Span data, boolean synchronous, Send.Phase phase) {
        Send send = sends.take();
        send.reset(data);
        send.describe(context, tag, signature, data.bytes());
        send.peer = to;
        send.phase = phase;
        send.synchronous = synchronous;
        send.waitsForOwner = false;
        to.pending.add(send);
        return send;
    }

    /** Starts a receive from any peer. The span is not kept. */
    public Receive receive(long context, long tag, long mask, Span buffer) {
        return receive(null, context, tag, mask, buffer);
    }

    /** Starts a receive whose message only one peer can send, if that is given. It fails if that peer is lost. */
    public Receive receive(@Nullable Peer from, long context, long tag, long mask, Span buffer) {
        Receive receive = receives.take();
        receive.prepare(context, tag, mask, buffer);
        receive.expect(from);
        post(receive);
        return receive;
    }

    void post(Receive receive) {
        UnexpectedMessage message = matcher.takeArrival(receive.context, receive.tag, receive.mask);
        if (message == null) {
            matcher.posted.add(receive);
        } else {
            deliver(message, receive);
        }
    }

    /** Starts a receive that no other peer's message matches, although the tags do not tell the senders apart. */
    public Receive receiveOnlyFrom(Peer from, long context, long tag, long mask, Span buffer) {
        Receive receive = receives.take();
        receive.prepare(context, tag, mask, buffer);
        receive.expect(from);
        receive.directed = true;
        postDirected(receive);
        return receive;
    }

    void postDirected(Receive receive) {
        Peer from = receive.peer();
        UnexpectedMessage message = matcher.unexpected.findFrom(from, receive);
        if (message != null) {
            matcher.unexpected.remove(message);
            deliver(message, receive);
        } else if (from.hasFailed) {
            receive.fail(from.failure());
        } else {
            from.directedReceives().add(receive, matcher.posted);
        }
    }

    /** Learns that no receive will be posted in a context again, and drops the messages that wait for one. */
    public void retire(long context) {
        retired.add(context);
        for (UnexpectedMessage message = claim(context, 0, 0); message != null; message = claim(context, 0, 0)) {
            drop(message);
        }
    }

    void drop(UnexpectedMessage message) {
        Peer from = message.sender();
        retired.noteDrop(from, message.context, message.tag, message.size);
        if (message.sendId == 0) {
            discard(message);
        } else {
            from.pending.control(Frames.DROPPED, message.sendId, 0, 0);
            unexpected.free(message);
        }
    }

    public RetiredContexts retired() {
        return retired;
    }

    public HeapShare heapShare() {
        return heapShare;
    }

    long creditPerPeer() {
        return heapShare.forUnexpected() / Math.max(1, peers.size());
    }

    /** Takes out the message that such a receive would get now, for the caller to receive or discard. */
    public @Nullable UnexpectedMessage claim(long context, long tag, long mask) {
        return matcher.takeArrival(context, tag, mask);
    }

    /** Starts to receive a message that was claimed, or taken by a connection's handler. It must not be used again. */
    public Receive receive(UnexpectedMessage message, Span buffer) {
        Receive receive = receives.take();
        receive.prepare(message.context, message.tag, EXACT, buffer);
        receive.claimed = true;
        deliver(message, receive);
        return receive;
    }

    /** Receives such a message into nothing. */
    public void discard(UnexpectedMessage message) {
        receive(message, nothing).observe(Transfer::release);
    }

    /** Returns the receives that have no message yet. */
    public List<Receive> postedReceives() {
        return matcher.posted.toList();
    }

    /** Ends the sends and receives of a context, except those that are half way through a link. */
    public void breakOff(long context, Completion.Failure cause) {
        rendezvous.breakOff(transfer -> transfer.context == context, cause);
        for (Transfer transfer : unfinished()) {
            boolean _ = transfer.context == context && transfer.cancel(cause);
        }
    }

    /** Returns the receives that have no message, and the transfers that wait for a peer. */
    public List<Transfer> unfinished() {
        List<Send> queued = new ArrayList<>();
        for (PendingQueue pending : backlog) {
            pending.addSendsTo(queued);
        }
        List<Transfer> all = new ArrayList<>(matcher.posted.toList());
        all.addAll(rendezvous.unfinished());
        all.addAll(queued);
        return all;
    }

    /** Returns the messages that wait for a receive. */
    public List<UnexpectedMessage> arrivals() {
        return matcher.unexpected.toList(_ -> true);
    }

    /** The peer's whole messages can still be received, unless peers that came and went have left too many. */
    void forget(Peer peer) {
        if (peer.equals(peers.get(peer.id()))) {
            peers.remove(peer.id());
            transports.disconnect(peer.id());
            unexpected.forget(peer);
            boolean overrun = unexpected.isOverrun();
            for (UnexpectedMessage message : matcher.unexpected.toList(each -> peer.equals(each.peer))) {
                if (overrun || !message.isWhole()) {
                    matcher.unexpected.remove(message);
                    unexpected.free(message);
                }
            }
        }
    }

    private void deliver(UnexpectedMessage message, Receive receive) {
        Peer from = message.sender();
        if (message.sendId == 0) {
            eager.deliver(message, from, receive);
        } else {
            rendezvous.fetch(message, from, receive);
        }
        unexpected.free(message);
    }

    /** Returns the message that such a receive would get now. The envelope is valid until the next call. */
    public @Nullable Envelope peek(long context, long tag, long mask) {
        return matcher.unexpected.find(context, tag, mask);
    }

    @Override
    public void arm() {
        transports.arm();
    }

    @Override
    public void audit() {
        // A peer that was lost before this audit has had the time to deliver what was on another way.
        if (hasLostPeers) {
            for (Receive receive : matcher.posted.toList()) {
                Peer from = receive.peer;
                if (from != null && from.hasFailed) {
                    boolean _ = receive.cancel(from.failure());
                }
            }
        }
        transports.audit();
        directory.audit();
    }

    @Override
    public boolean hasBacklog() {
        return !backlog.isEmpty();
    }

    @Override
    public int poll() {
        int work = transports.poll();
        return backlog.isEmpty() ? work : work + pumpBacklog();
    }

    /** Takes over a transfer that its owner will not wait for. The engine does not close before such a send has ended. */
    public void keep(Transfer transfer) {
        keep(transfer, 0);
    }

    /** Is {@link #keep(Transfer)} for a send whose data is a copy, which counts until it has been sent. */
    public void keepCopy(Send send) {
        keep(send, send.size + UnexpectedMemory.OVERHEAD_BYTES);
    }

    private void keep(Transfer transfer, long cost) {
        if (!(transfer instanceof Send)) {
            transfer.observe(Transfer::release);
            return;
        }
        long context = transfer.context();
        keptSends.merge(context, 1, Integer::sum);
        bufferedBytes += cost;
        transfer.observe(ended -> {
            keptSends.computeIfPresent(context, (_, count) -> count > 1 ? count - 1 : null);
            bufferedBytes -= cost;
            ended.release();
        });
    }

    /** Returns the memory held by the copies of buffered sends. */
    public long bufferedBytes() {
        return bufferedBytes;
    }

    private boolean keepsSends() {
        return !keptSends.isEmpty();
    }

    private int pumpBacklog() {
        int work = 0;
        for (int i = backlog.size() - 1; i >= 0; i--) {
            PendingQueue pending = backlog.get(i);
            work += pending.pump();
            if (!pending.isListed()) {
                backlog.set(i, backlog.getLast());
                backlog.removeLast();
            }
        }
        return work;
    }

    /** Gives up a peer that has died. Any thread may call it, also after {@link #close}. */
    public void giveUp(long id, Completion.Failure cause) {
        progress.post(() -> {
            peer(id).fail(cause);
            transports.abandon(id);
        });
        if (progress.isClosed()) {
            transports.abandon(id);
        }
    }

    /** Returns the condition that the sends which the engine keeps have ended. */
    public Condition flushed() {
        return Condition.among(() -> !keepsSends(), this::unfinished);
    }

    /** Is {@link #flushed()} for the sends of one context. */
    public Condition flushed(long context) {
        return Condition.among(() -> !keptSends.containsKey(context), this::unfinished);
    }

    /**
     * Hands over what needs only room on a link and the sends that it keeps, and frees the transports. If a peer is slow to
     * make room, another thread finishes the work and the JVM waits for that, so that an exception can get out meanwhile.
     *
     * It takes the lock itself.
     *
     * @param lastWords is run when the last frame has been sent and read
     */
    public void close(Runnable lastWords) {
        long start = System.nanoTime();
        progress.lock();
        try {
            progress.await(() -> !owesPeers() || progress.isAborted() || System.nanoTime() - start > CLOSING_NANOS);
        } finally {
            boolean owing = owesPeers() && !progress.isAborted();
            progress.unlock();
            Runnable finish = () -> progress.run(() -> finishClosing(lastWords));
            if (owing) {
                DaemonThread.start("closing", finish).delayExit();
            } else {
                finish.run();
            }
        }
    }

    private boolean owesPeers() {
        return hasBacklog() || keepsSends();
    }

    private void finishClosing(Runnable lastWords) {
        try {
            if (!progress.isAborted()) {
                progress.await(Condition.among(() -> !owesPeers(), this::unfinished));
            }
        } finally {
            try {
                progress.close();
                progress.runErrands();
                lastWords.run();
            } finally {
                transports.close();
            }
        }
    }
}
