package io.weft.internal.transport.ud;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The segments that the peer has not acknowledged, and when to send them again.
 *
 * <p>A segment counts as lost when one that was sent clearly later has arrived, or after a timeout that is estimated as
 * in RFC 6298 and doubles each time. The number in flight grows by one for each round trip, and halves on a loss.
 */
final class SendWindow {
    private static final long FIRST_TIMEOUT_NANOS = 50_000_000;
    private static final long SHORTEST_TIMEOUT_NANOS = 5_000_000;
    private static final long LONGEST_TIMEOUT_NANOS = 1_000_000_000;
    private static final int MOST_DOUBLINGS = 8;
    private static final int FIRST_IN_FLIGHT = 16;
    private static final int FEWEST_IN_FLIGHT = 4;

    /** Puts a segment on the network. */
    @FunctionalInterface
    interface Wire {
        void transmit(int sequence, byte[] segment);
    }

    private static final class Segment {
        final int sequence;
        final byte[] bytes;
        long sentAt;
        int transmissions;
        boolean arrived;

        Segment(int sequence, byte[] bytes) {
            this.sequence = sequence;
            this.bytes = bytes;
        }
    }

    private final Wire wire;
    private final Deque<Segment> unacknowledged = new ArrayDeque<>();
    private int next;
    private int limit;

    /** Losses among the segments before this one have already halved the congestion window. */
    private int recovered;

    private double congestionWindow = FIRST_IN_FLIGHT;
    private long roundTrip;
    private long variation;
    private int timeouts;

    SendWindow(int first, Wire wire) {
        this.wire = wire;
        this.next = first;
        this.recovered = first;
        this.limit = first + ReceiveWindow.SIZE;
    }

    boolean hasRoom() {
        return limit - next > 0 && unacknowledged.size() < congestionWindow;
    }

    int inFlight() {
        return unacknowledged.size();
    }

    /** Returns how many timeouts have passed since the peer last acknowledged something new. */
    int timeouts() {
        return timeouts;
    }

    void send(byte[] bytes, long now) {
        Segment segment = new Segment(next++, bytes);
        unacknowledged.add(segment);
        transmit(segment, now);
    }

    /** Returns false if the datagram acknowledges what was never sent. */
    boolean acknowledge(Datagram datagram, long now) {
        int room = datagram.limit() - datagram.expected();
        if (datagram.expected() - next > 0 || room < 0 || room > ReceiveWindow.SIZE) {
            return false;
        }
        limit = datagram.limit() - limit > 0 ? datagram.limit() : limit;
        Segment latest = markArrivals(datagram);
        while (!unacknowledged.isEmpty() && unacknowledged.getFirst().arrived) {
            unacknowledged.removeFirst();
        }
        if (latest != null) {
            timeouts = 0;
            // The acknowledgement of a repeated segment may be that of either copy.
            if (latest.transmissions == 1) {
                measure(now - latest.sentAt);
            }
            resendOlderThan(latest.sentAt - roundTrip / 4, now);
        }
        return true;
    }

    /** Returns the one that was sent last among the segments that are newly known to have arrived. */
    private @Nullable Segment markArrivals(Datagram datagram) {
        Segment latest = null;
        for (Segment segment : unacknowledged) {
            int ahead = segment.sequence - datagram.expected();
            if (!segment.arrived
                    && (ahead < 0 || (ahead < Long.SIZE && (datagram.selectiveAcks() >>> ahead & 1) != 0))) {
                segment.arrived = true;
                congestionWindow = Math.min(ReceiveWindow.SIZE, congestionWindow + 1 / congestionWindow);
                latest = latest == null || segment.sentAt - latest.sentAt >= 0 ? segment : latest;
            }
        }
        return latest;
    }

    private void resendOlderThan(long time, long now) {
        for (Segment segment : unacknowledged) {
            if (!segment.arrived && segment.sentAt - time < 0) {
                resend(segment, now);
            }
        }
    }

    /** Sends the oldest segment again if its time has come. Its acknowledgement will show what else is missing. */
    void onTick(long now) {
        if (untilTimeout(now) <= 0) {
            timeouts++;
            resend(unacknowledged.getFirst(), now);
        }
    }

    long untilTimeout(long now) {
        if (unacknowledged.isEmpty()) {
            return Long.MAX_VALUE;
        }
        long first = roundTrip == 0 ? FIRST_TIMEOUT_NANOS : Math.max(SHORTEST_TIMEOUT_NANOS, roundTrip + 4 * variation);
        return Math.min(first << Math.min(timeouts, MOST_DOUBLINGS), LONGEST_TIMEOUT_NANOS)
                - (now - unacknowledged.getFirst().sentAt);
    }

    private void resend(Segment segment, long now) {
        if (segment.sequence - recovered >= 0 || next - recovered < 0) {
            recovered = next;
            congestionWindow = Math.max(FEWEST_IN_FLIGHT, congestionWindow / 2);
        }
        transmit(segment, now);
    }

    private void transmit(Segment segment, long now) {
        segment.sentAt = now;
        segment.transmissions++;
        wire.transmit(segment.sequence, segment.bytes);
    }

    private void measure(long sample) {
        variation = roundTrip == 0 ? sample / 2 : (3 * variation + Math.abs(roundTrip - sample)) / 4;
        roundTrip = Math.max(1, roundTrip == 0 ? sample : (7 * roundTrip + sample) / 8);
    }
}
