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

/** The links of one transport, and the work that they have for its rank and for its attendant. */
final class RcLinks {
    private static final long FINISHING_NANOS = 100_000_000;

    /** For the circuit of a peer that has no link any more. */
    private static final FrameSink DEAF = new FrameSink() {
        @Override
        public void onFrame(int kind, long a, long b, long c, MemorySegment memory, long offset, int length) {}

        @Override
        public void onFailure(String reason) {}
    };

    final TransportContext host;
    final RcInterface rail;
    final RegistrationCache registrations;

    /** Is the lock, too. */
    final UdInterface hub;

    private final Runnable alarm;
    private final LongMap<RcLink> byPeer = new LongMap<>();
    private final Queue<RcLink> forRank = new ArrayDeque<>();
    private final Queue<RcLink> forRoom = new ArrayDeque<>();
    private final List<RcLink> finishing = new ArrayList<>();
    private final AtomicInteger count = new AtomicInteger();
    private boolean news;
    private boolean closing;

    /** The alarm makes the attendant take a turn. */
    RcLinks(TransportContext host, RcInterface rail, DatagramPort carrier, Runnable alarm) {
        this.host = host;
        this.rail = rail;
        this.alarm = alarm;
        this.hub = UdInterface.on(host.withSinks(this::wiringOf), carrier, alarm);
        this.registrations = new RegistrationCache(rail.device, host, hub);
    }

    /** It needs no lock. */
    int count() {
        return count.get();
    }

    @Nullable
    RcLink find(long peer) {
        return byPeer.get(peer);
    }

    /** Returns a link that has yet to be {@linkplain RcLink#wire wired}. */
    RcLink add(long peer) {
        RcLink link = new RcLink(this, peer);
        byPeer.put(peer, link);
        count.incrementAndGet();
        return link;
    }

    long countExpected() {
        return byPeer.values().stream().filter(RcLink::isExpected).count();
    }

    /** Returns a new link that is being wired. */
    RcLink connect(long peer, byte[] address, Secret secret) throws IOException {
        RcLink link = add(peer);
        try {
            link.wire(address, secret);
            return link;
        } catch (IOException e) {
            remove(link);
            throw e;
        }
    }

    /** A peer that has no link and holds the secret is calling, and its circuit is there already. */
    private FrameSink wiringOf(long peer) {
        RcLink link = find(peer);
        if (link != null) {
            return requireNonNullElse(link.wiring(), DEAF);
        }
        RcLink called = add(peer);
        try {
            if (!closing) {
                return called.wire(new byte[0], host.secret());
            }
        } catch (IOException e) {
            host.log().notice("rc", "rc turns a peer away: " + e.getMessage());
            RcWireup.apologize(requireNonNull(hub.find(peer)), e);
        }
        remove(called);
        return DEAF;
    }

    void remove(RcLink link) {
        link.fail("has been disconnected");
        forRank.remove(link);
        byPeer.remove(link.peer);
        count.decrementAndGet();
        hub.disconnect(link.peer);
    }

    void offerToRank(RcLink link) {
        news = true;
        keepForRank(link);
    }

    /** Has the rank look at a link again, and does not wake it for that. */
    void keepForRank(RcLink link) {
        if (!link.awaitsRank) {
            link.awaitsRank = true;
            forRank.add(link);
        }
    }

    void awaitRoom(RcLink link) {
        if (!link.awaitsRoom) {
            link.awaitsRoom = true;
            forRoom.add(link);
        }
    }

    void seeOut(RcLink link) {
        finishing.add(link);
        alarm.run();
    }

    /** Takes the completions, uses the room that they have made, and returns how many there were. */
    int harvest() {
        int completions = rail.harvest();
        if (completions > 0) {
            useRoom();
        }
        return completions;
    }

    private void useRoom() {
        news = true;
        for (int left = forRoom.size(); left > 0; left--) {
            RcLink link = forRoom.remove();
            link.awaitsRoom = false;
            link.flush();
        }
    }

    /** Does all that needs no rank, and returns the nanoseconds until more is due. */
    long advance() {
        boolean busy = hub.receive() + hub.deliver() + harvest() > 0;
        long now = System.nanoTime();
        for (RcLink link : List.copyOf(finishing)) {
            if (link.isOver(now)) {
                finishing.remove(link);
                remove(link);
            }
        }
        if (closing && count() == 0) {
            hub.close();
        }
        long due = Math.min(Math.min(hub.tick(), rail.tidy(now)), registrations.sweep(now));
        if (rail.hasRecovered()) {
            useRoom();
        }
        return busy || hub.hasDeliveries()
                ? 0
                : Math.clamp(due, 0, finishing.isEmpty() ? Long.MAX_VALUE : FINISHING_NANOS);
    }

    /** Tells whether anything has happened since the rank last looked. */
    boolean hasNews() {
        return news;
    }

    /** Is the rank's part of the work. It returns a positive number if there was any. */
    int deliver() {
        news = false;
        int work = 0;
        for (int left = forRank.size(); left > 0 && !forRank.isEmpty(); left--) {
            RcLink link = forRank.remove();
            link.awaitsRank = false;
            work += link.deliver();
        }
        if (rail.hasRecovered()) {
            useRoom();
        }
        return work;
    }

    void close() {
        closing = true;
        byPeer.values().forEach(RcLink::finish);
        alarm.run();
    }
}
