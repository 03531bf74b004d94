package io.weft.internal.trace;

import java.util.List;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** Records what one rank does. Any thread may use it. Ranks are those of the job. */
public final class Tracer {
    public static final String CALL = "weft.Call";
    public static final String SEND = "weft.Send";
    public static final String RECEIVE = "weft.Receive";
    public static final String TRAFFIC = "weft.Traffic";

    private final int job;
    private final int rank;
    private final int size;

    /** A call in progress. */
    public interface Span {
        void leave();
    }

    public Tracer(int job, int rank, int size) {
        this.job = job;
        this.rank = rank;
        this.size = size;
        // Preparing a class of events takes long, and would show as part of the first call that uses it.
        List.of(CallEvent.class, SendEvent.class, ReceiveEvent.class, TrafficEvent.class)
                .forEach(FlightRecorder::register);
    }

    /** Starts the event for a call. Its stack trace identifies the call. */
    public Span enter() {
        CallEvent event = withRank(new CallEvent());
        event.begin();
        return event;
    }

    /** Records the start of a send, or the end of a receive. */
    public void message(boolean sent, int peer, String communicator, long context, int tag, long bytes) {
        MessageEvent event = withRank(sent ? new SendEvent() : new ReceiveEvent());
        event.peer = peer;
        event.communicator = communicator;
        event.context = context;
        event.tag = tag;
        event.bytes = bytes;
        if (peer < size) {
            event.commit();
        }
    }

    /** Records bytes that a collective or a one-sided access moves. */
    public void traffic(int peer, long bytes, boolean inward) {
        TrafficEvent event = withRank(new TrafficEvent());
        event.peer = peer;
        event.bytes = bytes;
        event.inward = inward;
        if (peer < size) {
            event.commit();
        }
    }

    private <E extends RankEvent> E withRank(E event) {
        event.job = job;
        event.rank = rank;
        return event;
    }

    @Category("Weft")
    @StackTrace(false)
    abstract static class RankEvent extends Event {
        @Label("Job")
        int job;

        @Label("Rank")
        int rank;
    }

    @Name(CALL)
    @Label("Call")
    @StackTrace(true)
    static final class CallEvent extends RankEvent implements Span {
        @Override
        public void leave() {
            commit();
        }
    }

    abstract static class PeerEvent extends RankEvent {
        @Label("Peer")
        int peer;

        @Label("Size")
        @DataAmount
        long bytes;
    }

    abstract static class MessageEvent extends PeerEvent {
        @Label("Communicator")
        String communicator = "";

        @Label("Context")
        long context;

        @Label("Tag")
        int tag;
    }

    @Name(SEND)
    @Label("Send")
    static final class SendEvent extends MessageEvent {}

    @Name(RECEIVE)
    @Label("Receive")
    static final class ReceiveEvent extends MessageEvent {}

    @Name(TRAFFIC)
    @Label("Collective or One-Sided Traffic")
    static final class TrafficEvent extends PeerEvent {
        @Label("From the Peer")
        boolean inward;
    }
}
