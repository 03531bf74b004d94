package io.weft.transport.ring;

import io.weft.base.LongMap;
import io.weft.transport.FrameSink;
import io.weft.transport.Host;
import io.weft.transport.Link;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a rank's rings, and keeps watch over the peers that it has links to. */
public final class Inbox {
    /** Keeps one busy peer from starving the others. */
    private static final int LONGEST_RUN = 64;

    private final InboxMemory memory;
    private final Host host;
    private final RingReader common;
    private final LongMap<FrameSink> senders = new LongMap<>();
    private final Map<Long, RingLink> links = new HashMap<>();
    private Lane[] lanes = {};

    private record Lane(int index, RingReader reader, FrameSink sink) {}

    public Inbox(InboxMemory memory, Host host) {
        this.memory = memory;
        this.host = host;
        this.common = new RingReader(memory.ring(InboxMemory.COMMON_RING), InboxMemory.LAYOUT);
    }

    /** Takes only as many frames from a ring as are wanted, so that a message stays there until its receive is posted. */
    public int poll() {
        int work = 0;
        if (common.hasFrame()) {
            takeCommonFrame();
            work++;
        }
        for (Lane lane : lanes) {
            if (lane.reader.hasFrame()) {
                takeRun(lane.reader, lane.sink);
                work++;
            }
        }
        return work;
    }

    private void takeRun(RingReader reader, FrameSink sink) {
        int taken = 0;
        do {
            deliver(reader, sink);
        } while (++taken < LONGEST_RUN && sink.wantsMore() && reader.hasFrame());
    }

    private void takeCommonFrame() {
        FrameSink sink = senders.get(common.ticket());
        if (sink == null && common.kind() == RingLink.HELLO) {
            senders.put(common.ticket(), host.sinks().apply(common.firstWord()));
            common.skip();
        } else if (sink != null && common.kind() == RingLink.LANE) {
            openLane(common.firstWord(), sink);
            common.skip();
        } else {
            deliver(common, sink);
        }
    }

    private void deliver(RingReader reader, @Nullable FrameSink sink) {
        if (sink != null && reader.isWellFormed()) {
            reader.deliver(sink);
        } else {
            host.drops().record("a frame in the inbox that is too long or has no known sender");
            reader.skip();
        }
    }

    private void openLane(long index, FrameSink sink) {
        boolean valid = index > InboxMemory.COMMON_RING && index < memory.rings();
        for (Lane lane : lanes) {
            valid &= lane.index != index;
        }
        if (!valid) {
            host.drops().record("a claim to lane " + index);
            return;
        }
        lanes = Arrays.copyOf(lanes, lanes.length + 1);
        lanes[lanes.length - 1] =
                new Lane((int) index, new RingReader(memory.ring((int) index), InboxMemory.LAYOUT), sink);
    }

    /** Has {@link #audit} look after a link. */
    public Link watch(long peer, RingLink link) {
        links.put(peer, link);
        return link;
    }

    /** Reports the peers that have left, after delivering all that they sent. */
    public void audit() {
        List<Long> gone = new ArrayList<>();
        for (Map.Entry<Long, RingLink> link : links.entrySet()) {
            if (link.getValue().isPeerClosed()) {
                gone.add(link.getKey());
            }
        }
        if (gone.isEmpty()) {
            return;
        }
        // A peer's last frames fill at most the common ring and then its lane.
        for (int round = 0; round < 2 * InboxMemory.LAYOUT.slots(); round++) {
            poll();
        }
        for (long peer : gone) {
            links.remove(peer);
            host.sinks().apply(peer).onFailure("has closed Weft");
        }
    }
}
