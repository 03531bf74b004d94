package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import io.weft.memory.access.Span;
import io.weft.messaging.protocol.Arrival;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The active messages to and from one peer. They travel as messages of a context of their own.
 *
 * <pre>
 *  short:   header | data
 *  long:    header, and then the data as a synchronous message          tag = follows:1 | header bytes:16 | id:32
 * </pre>
 */
final class ActiveMessages {
    private static final long FOLLOWS = 1L << 48;

    private final Session session;
    private final Sessions sessions;
    private final Inlet inlet;

    /** A header whose data has not been announced yet. */
    private byte @Nullable [] first;

    private boolean warned;

    ActiveMessages(Sessions sessions, Session session) {
        this.session = session;
        this.sessions = sessions;
        this.inlet = new Inlet(sessions.engine, session, ActiveMessage.LARGEST_HEADER + ActiveMessage.LARGEST_INLINE);
    }

    Operation<Void> send(int id, Buf header, Buf data) {
        String name = "sendActive";
        long headerBytes = sessions.aim(name, header, false).bytes();
        Span span = sessions.aim(name, data, false);
        if (headerBytes > ActiveMessage.LARGEST_HEADER) {
            throw new WeftException(
                    ErrorClass.COUNT,
                    name + " with a header of " + headerBytes + " bytes; the limit is " + ActiveMessage.LARGEST_HEADER);
        }
        long tag = headerBytes << Integer.SIZE | Integer.toUnsignedLong(id);
        if (span.bytes() <= ActiveMessage.LARGEST_INLINE) {
            return session.send(
                    name, Session.ACTIVE, tag, headerBytes == 0 ? span : span.aim(Buf.join(header, data)), false);
        }
        if (!session.takesSends()) {
            return session.refusal(name);
        }
        return new Sending(sessions.driver, name, session, true)
                .add(session.start(Session.ACTIVE, tag | FOLLOWS, Span.of(header), false))
                .add(session.start(Session.ACTIVE, id, span, true))
                .seal();
    }

    void add(Arrival arrival) {
        inlet.add(arrival);
    }

    /** Queues the handlers of the messages that are whole, and tells whether others are still coming in. */
    boolean advance(boolean all) {
        while (all || sessions.driver.hasRoomForCallbacks()) {
            byte[] bytes = first != null ? first : inlet.next();
            if (bytes == null) {
                break;
            }
            boolean follows = (inlet.tag() & FOLLOWS) != 0;
            Arrival rest = follows ? inlet.claim() : null;
            first = follows && rest == null ? bytes : null;
            if (first != null) {
                break;
            }
            post(bytes, rest);
        }
        return !inlet.isEmpty();
    }

    private void post(byte[] bytes, @Nullable Arrival rest) {
        int id = (int) inlet.tag();
        int headerBytes = (char) (inlet.tag() >>> Integer.SIZE);
        Consumer<ActiveMessage> handler = sessions.handlers.get(id);
        if (handler != null && headerBytes <= bytes.length) {
            ActiveMessage message = new ActiveMessage(
                    session, id, bytes, headerBytes, rest == null ? null : new Message(sessions, rest));
            sessions.driver.post(() -> message.handle(handler));
            return;
        }
        if (rest != null) {
            sessions.engine.discard(rest);
        }
        String what = "an active message from " + session
                + (handler == null ? ": there is no handler for id " + id : " that is malformed");
        sessions.engine.drops().record(what);
        if (!warned) {
            warned = true;
            sessions.engine.log().warn("dropped " + what);
        }
    }

    void end() {
        advance(true);
        inlet.discardRest();
    }
}
