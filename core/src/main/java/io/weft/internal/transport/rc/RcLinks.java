package io.weft.internal.transport.rc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.weft.internal.transport.FrameSink;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.ud.DatagramPort;
import io.weft.internal.transport.ud.UdInterface;
import io.weft.internal.util.LongMap;
import io.weft.internal.util.Secret;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The links of one transport, and the work that they have for its rank and for its async thread. */
final class RcLinks {
    private static final long FINISHING_NANOS = 100_000_000;

    /** For the UD endpoint of a peer that has no link any more. */
    private static final FrameSink DISCARDING_SINK = new FrameSink() {
        @Override
        public void onFrame(int kind, long a, long b, long c, MemorySegment memory, long offset, int length) {}

        @Override
        public void onFailure(String reason) {}
    };

    final TransportContext context;
    final RcInterface iface;
    final RegistrationCache registrations;

    /** Carries the wireup. Its lock guards all state of the transport. */
    final UdInterface ud;

    private final Runnable wakeAsyncThread;
    private final LongMap<RcLink> byPeer = new LongMap<>();
    private final Queue<RcLink> readyLinks = new ArrayDeque<>();
    private final Queue<RcLink> forRoom = new ArrayDeque<>();
    private final List<RcLink> finishing = new ArrayList<>();
    private final AtomicInteger count = new AtomicInteger();
    private boolean hasEvents;
    private boolean closing;

    RcLinks(TransportContext context, RcInterface iface, DatagramPort wireupPort, Runnable wakeAsyncThread) {
        this.context = context;
        this.iface = iface;
        this.wakeAsyncThread = wakeAsyncThread;
        this.ud = new UdInterface(context.withSinks(this::wireupOf), wireupPort, System::nanoTime, wakeAsyncThread);
        this.registrations = new RegistrationCache(iface.device, context, ud);
    }

    /** It needs no lock. */
    int count() {
        return count.get();
    }

    @Nullable
    RcLink find(long peer) {
        return byPeer.get(peer);
    }

    /** Returns a link whose {@linkplain RcLink#startWireup wireup} has not started. */
    RcLink add(long peer) {
        RcLink link = new RcLink(this, peer);
        byPeer.put(peer, link);
        count.incrementAndGet();
        return link;
    }

    long countExpected() {
        return byPeer.values().stream().filter(RcLink::isExpected).count();
    }

    /** Returns a new link whose wireup has started. */
    RcLink connect(long peer, byte[] address, Secret secret) throws IOException {
        RcLink link = add(peer);
        try {
            link.startWireup(address, secret);
            return link;
        } catch (IOException e) {
            remove(link);
            throw e;
        }
    }

    /** A peer that has no link and holds the secret is connecting, and its UD endpoint exists already. */
    private FrameSink wireupOf(long peer) {
        RcLink link = find(peer);
        if (link != null) {
            return requireNonNullElse(link.wireup(), DISCARDING_SINK);
        }
        RcLink accepted = add(peer);
        try {
            if (!closing) {
                return accepted.startWireup(new byte[0], context.secret());
            }
        } catch (IOException e) {
            context.log().notice("rc", "rc turns a peer away: " + e.getMessage());
            RcWireup.reject(requireNonNull(ud.find(peer)), e);
        }
        remove(accepted);
        return DISCARDING_SINK;
    }

    void remove(RcLink link) {
        link.fail("has been disconnected");
        readyLinks.remove(link);
        byPeer.remove(link.peer);
        count.decrementAndGet();
        ud.disconnect(link.peer);
    }

    void signalReady(RcLink link) {
        hasEvents = true;
        markReady(link);
    }

    /** Has the rank look at a link again, and does not wake it for that. */
    void markReady(RcLink link) {
        if (!link.isReady) {
            link.isReady = true;
            readyLinks.add(link);
        }
    }

    void awaitRoom(RcLink link) {
        if (!link.awaitsRoom) {
            link.awaitsRoom = true;
            forRoom.add(link);
        }
    }

    void closeWhenFlushed(RcLink link) {
        finishing.add(link);
        wakeAsyncThread.run();
    }

    /** Takes the completions, uses the room that they have made, and returns how many there were. */
    int pollCompletions() {
        int completions = iface.pollCompletions();
        if (completions > 0) {
            useRoom();
        }
        return completions;
    }

    private void useRoom() {
        hasEvents = true;
        for (int left = forRoom.size(); left > 0; left--) {
            RcLink link = forRoom.remove();
            link.awaitsRoom = false;
            link.flush();
        }
    }

    /** Does all that needs no rank, and returns the nanoseconds until more is due. */
    long advance() {
        boolean busy = ud.receive() + ud.deliver() + pollCompletions() > 0;
        long now = System.nanoTime();
        for (RcLink link : List.copyOf(finishing)) {
            if (link.isOver(now)) {
                finishing.remove(link);
                remove(link);
            }
        }
        if (closing && count() == 0) {
            ud.close();
        }
        long due = Math.min(Math.min(ud.tick(), iface.freeDrainedPairs(now)), registrations.sweep(now));
        if (iface.hasRecovered()) {
            useRoom();
        }
        return busy || ud.hasDeliveries()
                ? 0
                : Math.clamp(due, 0, finishing.isEmpty() ? Long.MAX_VALUE : FINISHING_NANOS);
    }

    /** Tells whether anything has happened since the rank last looked. */
    boolean hasEvents() {
        return hasEvents;
    }

    /** Does the work that only the rank may do, and returns a positive number if there was any. */
    int deliver() {
        hasEvents = false;
        int work = 0;
        for (int left = readyLinks.size(); left > 0 && !readyLinks.isEmpty(); left--) {
            RcLink link = readyLinks.remove();
            link.isReady = false;
            work += link.deliver();
        }
        if (iface.hasRecovered()) {
            useRoom();
        }
        return work;
    }

    void close() {
        closing = true;
        byPeer.values().forEach(RcLink::finish);
        wakeAsyncThread.run();
    }
}
