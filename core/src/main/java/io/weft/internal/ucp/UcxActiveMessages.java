package io.weft.internal.ucp;

import io.weft.internal.buffer.Span;
import io.weft.internal.util.Log;
import io.weft.memory.Buf;
import io.weft.messaging.ActiveMessage;
import io.weft.messaging.Endpoint;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/**
 * The active messages that come to one worker. The sender's flags travel in the id.
 *
 * <pre>
 *  id = rendezvous:1 | eager:1 | reply:1 | UCP's id:16
 * </pre>
 */
public final class UcxActiveMessages {
    /** The bits of {@code ucp_send_am_flags}. */
    public static final int REPLY = 1;

    public static final int EAGER = 2;
    public static final int RENDEZVOUS = 4;
    private static final int ALL_FLAGS = REPLY | EAGER | RENDEZVOUS;
    private static final int ID_BITS = 16;
    /** The id of an empty message that a flush sends behind the others. */
    static final int FLUSH_ID = (ALL_FLAGS + 1) << ID_BITS;

    private final UcxWorker worker;
    private final Log log;
    private final Map<Long, UcxActiveMessage> descriptors = new ConcurrentHashMap<>();
    /** The messages of each sender from the oldest on whose data is still coming. Only callbacks use it. */
    private final Map<Endpoint, Queue<Arrival>> waiting = new HashMap<>();

    private volatile long alignment = NativeMemory.ALIGNMENT;

    private record Arrival(UcxActiveMessage message, ToIntFunction<UcxActiveMessage> handler, UcxRequest fetch) {}

    UcxActiveMessages(UcxWorker worker, Log log) {
        this.worker = worker;
        this.log = log;
        worker.worker.onActiveMessage(FLUSH_ID, _ -> {});
    }

    static int wireId(int id, long flags) {
        if (id >>> ID_BITS != 0) {
            throw new StatusException(
                    UcsStatus.INVALID_PARAM, "the id of an active message has 16 bits, and " + id + " has more");
        }
        return (int) (flags & ALL_FLAGS) << ID_BITS | id;
    }

    /** Has the data of later messages begin at a multiple of a power of two. */
    public void align(long bytes) {
        if (Long.bitCount(bytes) != 1) {
            throw new StatusException(UcsStatus.INVALID_PARAM, "an alignment of " + bytes + " is no power of two");
        }
        alignment = Math.max(bytes, NativeMemory.ALIGNMENT);
    }

    /**
     * Sets a handler, which keeps a message's descriptor by returning the code of {@code INPROGRESS}.
     *
     * @param needsData whether the handler knows no rendezvous
     */
    public void setHandler(int id, boolean needsData, ToIntFunction<UcxActiveMessage> handler) {
        setHandler(id, message -> onMessage(message, needsData, handler));
    }

    public void removeHandler(int id) {
        setHandler(id, _ -> log.warn("dropped an active message: there is no handler for id " + id));
    }

    private void setHandler(int id, Consumer<ActiveMessage> handler) {
        for (int flags = 0; flags <= ALL_FLAGS; flags++) {
            worker.worker.onActiveMessage(wireId(id, flags), handler);
        }
    }

    private void onMessage(ActiveMessage message, boolean needsData, ToIntFunction<UcxActiveMessage> handler) {
        int flags = message.id() >>> ID_BITS;
        boolean withData = needsData || (flags & EAGER) != 0 || (message.hasData() && (flags & RENDEZVOUS) == 0);
        Endpoint source = message.source();
        UcxActiveMessage arrived = new UcxActiveMessage(
                message, withData, alignment, (flags & REPLY) == 0 ? null : worker.replyTo(source));
        message.keep();
        boolean incomplete = withData && !message.hasData();
        if (!incomplete && !waiting.containsKey(source)) {
            handle(arrived, handler);
            return;
        }
        UcxRequest fetch = new UcxRequest(incomplete ? message.receive(Buf.of(arrived.data())) : worker.done);
        waiting.computeIfAbsent(source, _ -> new ArrayDeque<>()).add(new Arrival(arrived, handler, fetch));
        fetch.whenDone(() -> handleOldest(source));
    }

    /** Each message gets a callback of its own, since a handler may throw. */
    private void handleOldest(Endpoint source) {
        Queue<Arrival> queue = waiting.get(source);
        if (queue == null || queue.element().fetch.status() == UcsStatus.INPROGRESS) {
            return;
        }
        Arrival oldest = queue.remove();
        if (queue.isEmpty()) {
            waiting.remove(source);
        } else {
            worker.done.whenDone((_, _) -> handleOldest(source));
        }
        handle(oldest.message, oldest.fetch.status() == UcsStatus.OK ? oldest.handler : _ -> UcsStatus.OK.code);
    }

    private void handle(UcxActiveMessage message, ToIntFunction<UcxActiveMessage> handler) {
        descriptors.put(message.address, message);
        boolean kept = false;
        try {
            kept = handler.applyAsInt(message) == UcsStatus.INPROGRESS.code;
        } finally {
            if (!kept) {
                release(message.address);
            }
            message.letGo();
        }
    }

    /** Receives the data of a descriptor, and releases that. */
    public UcxRequest receive(long descriptor, Buf buffer) {
        UcxActiveMessage message = descriptors.get(descriptor);
        if (message == null) {
            throw new StatusException(
                    UcsStatus.INVALID_PARAM, "the active message has been received or released already");
        }
        if (buffer.byteSize() < message.bytes) {
            throw new StatusException(
                    UcsStatus.MESSAGE_TRUNCATED,
                    "an active message of " + message.bytes + " bytes for a buffer of " + buffer.byteSize());
        }
        UcxRequest request;
        if (message.rendezvous != null) {
            request = new UcxRequest(message.rendezvous.receive(buffer));
        } else {
            Span.of(buffer).write(0, message.data(), 0, message.bytes);
            request = new UcxRequest(worker.done).withValue(message.bytes);
        }
        release(descriptor);
        return request;
    }

    /** Frees a message, and discards its data if that is still with the sender. */
    public void release(long descriptor) {
        UcxActiveMessage message = descriptors.remove(descriptor);
        if (message != null) {
            message.held = false;
            if (message.rendezvous != null) {
                message.rendezvous.discard();
            }
            message.letGo();
        }
    }

    void close() {
        descriptors.keySet().forEach(this::release);
    }
}
