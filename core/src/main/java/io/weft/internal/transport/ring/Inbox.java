package io.weft.internal.transport.ring;

import io.weft.internal.transport.FrameSink;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.util.LongMap;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a rank's rings, and tells the senders apart by their tickets. */
public final class Inbox {
    /** Keeps one busy peer from starving the others. */
    private static final int LONGEST_RUN = 64;

    private final InboxMemory memory;
    private final TransportContext host;
    private final CommonRings commonRings;
    private final LongMap<Sender> byTicket = new LongMap<>();
    private final LongMap<Sender> byPeer = new LongMap<>();
    private final RingLinks links = new RingLinks();
    private PairRing[] pairRings = {};

    private static final class Sender {
        final int ticket;
        final FrameSink sink;
        int pairRing = InboxMemory.COMMON_RING;

        Sender(int ticket, FrameSink sink) {
            this.ticket = ticket;
            this.sink = sink;
        }

        void offer(@Nullable RingReader reader) {
            if (sink instanceof RingReader.Owner owner) {
                owner.onOwnRing(reader, ticket);
            }
        }
    }

    /** One writer keeps a per-pair ring until it leaves, and the next goes on where it stopped. */
    private static final class PairRing {
        final int index;
        final RingReader reader;

        @Nullable
        Sender sender;

        PairRing(int index, RingReader reader) {
            this.index = index;
            this.reader = reader;
        }
    }

    public Inbox(InboxMemory memory, TransportContext host) {
        this.memory = memory;
        this.host = host;
        this.commonRings = new CommonRings(memory);
    }

    private RingReader reader(int ring) {
        return new RingReader(memory.ring(ring), InboxMemory.LAYOUT);
    }

    /** Takes only as many frames from a ring as are wanted, so that a message stays there until its receive is posted. */
    public int poll() {
        int work = 0;
        RingReader common = commonRings.next();
        if (common != null) {
            takeCommonFrame(common);
            work++;
        }
        for (PairRing pairRing : pairRings) {
            if (!pairRing.reader.awaited && pairRing.reader.hasFrame()) {
                takeRun(pairRing);
                work++;
            }
        }
        return work;
    }

    private void takeRun(PairRing pairRing) {
        RingReader reader = pairRing.reader;
        Sender sender = pairRing.sender;
        if (sender == null || sender.ticket != reader.ticket()) {
            changeWriter(pairRing);
            return;
        }
        int taken = 0;
        do {
            deliver(reader, sender);
        } while (++taken < LONGEST_RUN
                && sender.sink.wantsMore()
                && reader.hasFrame()
                && sender.ticket == reader.ticket());
    }

    /** A new writer's frames wait for its {@code PAIR_RING} frame, which was written before them. */
    private void changeWriter(PairRing pairRing) {
        Sender sender = byTicket.get(pairRing.reader.ticket());
        if (sender != null && sender.pairRing == pairRing.index) {
            pairRing.sender = sender;
            sender.offer(pairRing.reader);
        } else if (commonRings.next() == null) {
            deliver(pairRing.reader, null);
        }
    }

    private void takeCommonFrame(RingReader common) {
        Sender sender = byTicket.get(common.ticket());
        if (sender == null && common.kind() == RingLink.HELLO) {
            addSender(common.firstWord(), common.ticket());
            common.skip();
        } else if (sender != null && common.kind() == RingLink.PAIR_RING) {
            openPairRing(common.firstWord(), sender);
            common.skip();
        } else {
            deliver(common, sender);
        }
    }

    private void deliver(RingReader reader, @Nullable Sender sender) {
        if (sender != null && reader.kind() != RingLink.BYE && reader.isWellFormed()) {
            reader.deliver(sender.sink);
            return;
        }
        if (reader.kind() != RingLink.BYE) {
            host.drops().record("a frame in the inbox that is too long or has no known sender");
        } else if (sender != null) {
            sender.sink.onFailure("has closed its connection");
        }
        reader.skip();
    }

    private void addSender(long peer, int ticket) {
        forgetSender(peer);
        Sender sender = new Sender(ticket, host.sinks().apply(peer));
        byTicket.put(ticket, sender);
        byPeer.put(peer, sender);
    }

    private void openPairRing(long index, Sender sender) {
        if (index <= InboxMemory.COMMON_RING || index >= memory.rings()) {
            host.drops().record("a claim to per-pair ring " + index);
            return;
        }
        sender.pairRing = (int) index;
        for (PairRing pairRing : pairRings) {
            if (pairRing.index == index) {
                return;
            }
        }
        pairRings = Arrays.copyOf(pairRings, pairRings.length + 1);
        pairRings[pairRings.length - 1] = new PairRing(sender.pairRing, reader(sender.pairRing));
    }

    /** Has {@link #audit} look after a link. */
    public Link watch(long peer, RingLink link) {
        links.add(peer, link);
        return link;
    }

    public void forget(long peer) {
        forgetSender(peer);
        links.dismiss(peer);
    }

    private void forgetSender(long peer) {
        Sender sender = byPeer.get(peer);
        if (sender != null) {
            byPeer.remove(peer);
            byTicket.remove(sender.ticket);
            sender.offer(null);
            for (PairRing pairRing : pairRings) {
                pairRing.sender = sender.equals(pairRing.sender) ? null : pairRing.sender;
            }
        }
    }

    /** Reports the peers that have left, after delivering all that they sent, and frees what dead ones held. */
    public void audit() {
        Map<Long, String> gone = links.findGone();
        if (!gone.isEmpty()) {
            // A peer's last frames fill at most the common rings and then its per-pair ring.
            for (int round = 0; round <= 4 * InboxMemory.LAYOUT.slots(); round++) {
                poll();
            }
        }
        gone.forEach((peer, reason) -> {
            if (links.contains(peer)) {
                host.sinks().apply(peer).onFailure(reason);
                links.dismiss(peer);
            }
        });
        commonRings.audit();
        for (PairRing pairRing : pairRings) {
            pairRing.reader.reclaimFromDead();
        }
    }

    public void close() {
        links.close();
    }
}
