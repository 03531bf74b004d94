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
    private Lane[] lanes = {};

    private static final class Sender {
        final int ticket;
        final FrameSink sink;
        int lane = InboxMemory.COMMON_RING;

        Sender(int ticket, FrameSink sink) {
            this.ticket = ticket;
            this.sink = sink;
        }
    }

    /** One writer keeps a lane until it leaves, and the next goes on where it stopped. */
    private static final class Lane {
        final int index;
        final RingReader reader;

        @Nullable
        Sender sender;

        Lane(int index, RingReader reader) {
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
        for (Lane lane : lanes) {
            if (lane.reader.hasFrame()) {
                takeRun(lane);
                work++;
            }
        }
        return work;
    }

    private void takeRun(Lane lane) {
        RingReader reader = lane.reader;
        Sender sender = lane.sender;
        if (sender == null || sender.ticket != reader.ticket()) {
            changeWriter(lane);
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

    /** A new writer's frames wait for its {@code LANE} frame, which was written before them. */
    private void changeWriter(Lane lane) {
        Sender sender = byTicket.get(lane.reader.ticket());
        if (sender != null && sender.lane == lane.index) {
            lane.sender = sender;
        } else if (commonRings.next() == null) {
            deliver(lane.reader, null);
        }
    }

    private void takeCommonFrame(RingReader common) {
        Sender sender = byTicket.get(common.ticket());
        if (sender == null && common.kind() == RingLink.HELLO) {
            welcome(common.firstWord(), common.ticket());
            common.skip();
        } else if (sender != null && common.kind() == RingLink.LANE) {
            openLane(common.firstWord(), sender);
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

    private void welcome(long peer, int ticket) {
        forgetSender(peer);
        Sender sender = new Sender(ticket, host.sinks().apply(peer));
        byTicket.put(ticket, sender);
        byPeer.put(peer, sender);
    }

    private void openLane(long index, Sender sender) {
        if (index <= InboxMemory.COMMON_RING || index >= memory.rings()) {
            host.drops().record("a claim to lane " + index);
            return;
        }
        sender.lane = (int) index;
        for (Lane lane : lanes) {
            if (lane.index == index) {
                return;
            }
        }
        lanes = Arrays.copyOf(lanes, lanes.length + 1);
        lanes[lanes.length - 1] = new Lane(sender.lane, reader(sender.lane));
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
            for (Lane lane : lanes) {
                lane.sender = sender.equals(lane.sender) ? null : lane.sender;
            }
        }
    }

    /** Reports the peers that have left, after delivering all that they sent, and frees what dead ones held. */
    public void audit() {
        Map<Long, String> gone = links.findGone();
        if (!gone.isEmpty()) {
            // A peer's last frames fill at most the common rings and then its lane.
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
        for (Lane lane : lanes) {
            lane.reader.reclaimFromDead();
        }
    }

    public void close() {
        links.close();
    }
}
