package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.buffer.Span;
import io.weft.internal.tag.UnexpectedMessage;
import io.weft.memory.Buf;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The active messages to and from one peer. They are sent as tagged messages in a separate context.
 *
 * <pre>
 *  short:   header | data
 *  long:    header, and then the data as a synchronous message          tag = follows:1 | header bytes:16 | id:32
 * </pre>
 */
final class ActiveMessages {
    private static final String CALL = "sendActive";
    private static final long FOLLOWS = 1L << 48;

    private final Connection connection;
    private final WorkerCore core;
    private final OrderedMessages inlet;

    /** A header whose data message has not arrived yet. */
    private byte @Nullable [] first;

    private boolean warned;

    ActiveMessages(WorkerCore core, Connection connection) {
        this.connection = connection;
        this.core = core;
        this.inlet = new OrderedMessages(
                core.engine, connection, ActiveMessage.LARGEST_HEADER + ActiveMessage.LARGEST_INLINE);
    }

    Operation<Void> send(int id, Buf header, Buf data) {
        if (Buf.EMPTY.equals(header)) {
            Span span = core.wrap(CALL, data, false);
            if (span.bytes() <= ActiveMessage.LARGEST_INLINE) {
                return connection.send(CALL, Connection.ACTIVE, Integer.toUnsignedLong(id), span, false);
            }
        }
        return sendInParts(id, header, data);
    }

    private Operation<Void> sendInParts(int id, Buf header, Buf data) {
        long headerBytes = core.wrap(CALL, header, false).bytes();
        Span span = core.wrap(CALL, data, false);
        if (headerBytes > ActiveMessage.LARGEST_HEADER) {
            throw new WeftException(
                    ErrorClass.COUNT,
                    CALL + " with a header of " + headerBytes + " bytes; the limit is " + ActiveMessage.LARGEST_HEADER);
        }
        long tag = headerBytes << Integer.SIZE | Integer.toUnsignedLong(id);
        if (span.bytes() <= ActiveMessage.LARGEST_INLINE) {
            return connection.send(CALL, Connection.ACTIVE, tag, span.wrap(Buf.join(header, data)), false);
        }
        if (!connection.takesSends()) {
            return connection.refusal(CALL);
        }
        return new SendOperation(core, CALL, connection, true)
                .add(connection.start(Connection.ACTIVE, tag | FOLLOWS, Span.of(header), false))
                .add(connection.start(Connection.ACTIVE, id, span, true))
                .seal();
    }

    void add(UnexpectedMessage arrival) {
        inlet.add(arrival);
    }

    /** Queues the handler of a short message straight from its frame, unless it would overtake an earlier message. */
    boolean tryPosting(long tag, MemorySegment memory, long offset, int length) {
        if ((tag & FOLLOWS) != 0 || first != null || !inlet.isEmpty() || !core.hasRoomForCallbacks()) {
            return false;
        }
        byte[] bytes = new byte[length];
        new Span().wrap(bytes, 0, length).write(0, memory, offset, length);
        post(tag, bytes, null);
        return true;
    }

    /** Queues the handlers of the complete messages, and tells whether others are still arriving. */
    boolean advance(boolean all) {
        while (all || core.hasRoomForCallbacks()) {
            byte[] bytes = first != null ? first : inlet.next();
            if (bytes == null) {
                break;
            }
            boolean follows = (inlet.tag() & FOLLOWS) != 0;
            UnexpectedMessage rest = follows ? inlet.claim() : null;
            first = follows && rest == null ? bytes : null;
            if (first != null) {
                break;
            }
            post(inlet.tag(), bytes, rest);
        }
        return !inlet.isEmpty();
    }

    private void post(long tag, byte[] bytes, @Nullable UnexpectedMessage rest) {
        int id = (int) tag;
        int headerBytes = (char) (tag >>> Integer.SIZE);
        if (headerBytes > bytes.length) {
            drop(rest, "it is malformed");
            return;
        }
        ActiveMessage message =
                new ActiveMessage(connection, id, bytes, headerBytes, rest == null ? null : new Message(core, rest));
        if (core.deferred == null) {
            Consumer<ActiveMessage> handler = handlerOf(id, rest);
            if (handler != null) {
                core.callBack(() -> message.handle(handler));
            }
            return;
        }
        // The program sees a message arrive only when it makes progress, and may set the handler until then. It may
        // also
        // change where the handler puts its data after each callback, as UCX's own example does.
        if (core.handlers.get(id) == null || core.deferred.size() > 0) {
            core.deferred.addPause();
        }
        core.callBack(() -> {
            Consumer<ActiveMessage> handler = core.progress.call(() -> handlerOf(id, rest));
            if (handler != null) {
                message.handle(handler);
            }
        });
    }

    /** Drops the message if there is none. */
    private @Nullable Consumer<ActiveMessage> handlerOf(int id, @Nullable UnexpectedMessage rest) {
        Consumer<ActiveMessage> handler = core.handlers.get(id);
        if (handler == null) {
            drop(rest, "there is no handler for id " + id);
        }
        return handler;
    }

    private void drop(@Nullable UnexpectedMessage rest, String reason) {
        if (rest != null) {
            core.engine.discard(rest);
        }
        String what = "an active message from " + connection + ": " + reason;
        core.engine.drops().record(what);
        if (!warned) {
            warned = true;
            core.engine.log().warn("dropped " + what);
        }
    }

    void end() {
        advance(true);
        inlet.discardRest();
    }
}
