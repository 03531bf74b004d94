package io.weft.mpi.window;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.mpi.Sideline;
import io.weft.memory.Buf;
import io.weft.messaging.ActiveMessage;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Worker;
import io.weft.mpi.AttributeKey;
import io.weft.mpi.Attributes;
import io.weft.mpi.Mpi;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The worker by which a rank's windows ask others and answer them. A request and its reply are active messages.
 *
 * <pre>
 *  REQUEST  header: call:64 | service:64                     data: the question
 *  REPLY    header: call:64 | error class, or -1 for none:64 data: the answer, or the error's message
 * </pre>
 */
final class Agent {
    private static final AttributeKey<Agent> OF_RANK = new AttributeKey<>();
    private static final int REQUEST = 0;
    private static final int REPLY = 1;
    private static final long NO_ERROR = -1;
    private static final List<ErrorClass> ERROR_CLASSES = List.of(ErrorClass.values());

    final Worker worker;
    private final Sideline sideline;
    private final AtomicLong numbers = new AtomicLong();

    private final Map<Long, UnaryOperator<ByteBuffer>> services = new ConcurrentHashMap<>();
    private final Map<Long, Call> calls = new ConcurrentHashMap<>();

    private record Call(Endpoint endpoint, CompletableFuture<ByteBuffer> answer) {}

    private Agent(Mpi mpi) {

        // A window waits on memory only for locks, whose accesses are awaited.
        this.sideline = new Sideline(mpi, () -> true);
        this.worker = sideline.worker();
        worker.onActiveMessage(REQUEST, this::answer);
        worker.onActiveMessage(REPLY, this::hear);
    }

    /** Returns the rank's agent, which starts with the first window and ends with the rank. */
    static Agent of(Mpi mpi) {
        Attributes kept = mpi.self().attributes();
        synchronized (kept) {
            if (kept.get(OF_RANK).isEmpty()) {
                kept.put(OF_RANK, new Agent(mpi));
            }
            return kept.get(OF_RANK).orElseThrow();
        }
    }

    /** Starts to answer questions, on the worker's thread, and returns the number by which peers ask. */
    long serve(UnaryOperator<ByteBuffer> service) {
        long number = numbers.incrementAndGet();
        services.put(number, service);
        return number;
    }

    void withdraw(long service) {
        services.remove(service);
    }

    Endpoint endpoint(byte[] address) {
        return sideline.endpoint(
                address, endpoint -> endpoint.closed().whenDone((_, error) -> abandon(endpoint, error)));
    }

    /** Questions to one endpoint are answered in order. Neither they nor the answers exceed {@link ActiveMessage#LARGEST_INLINE}. */
    CompletableFuture<ByteBuffer> ask(Endpoint endpoint, long service, ByteBuffer question) {
        long number = numbers.incrementAndGet();
        Call call = new Call(endpoint, new CompletableFuture<>());
        calls.put(number, call);
        endpoint.sendActive(Buf.of(question), REQUEST, header(number, service)).whenDone((_, error) -> {
            if (error != null) {
                calls.remove(number);
                call.answer.completeExceptionally(error);
            }
        });
        return call.answer;
    }

    private void answer(ActiveMessage request) {
        long call = request.header().getLong(0);
        UnaryOperator<ByteBuffer> service =
                services.getOrDefault(request.header().getLong(Long.BYTES), _ -> {
                    throw new WeftException(ErrorClass.WINDOW, "the target has closed the window");
                });
        try {
            reply(request, call, NO_ERROR, service.apply(request.data().order(ByteOrder.nativeOrder())));
        } catch (RuntimeException e) {
            ErrorClass errorClass = e instanceof WeftException known ? known.errorClass() : ErrorClass.WINDOW;
            reply(
                    request,
                    call,
                    ERROR_CLASSES.indexOf(errorClass),
                    StandardCharsets.UTF_8.encode(String.valueOf(e.getMessage())));
        }
    }

    private static Buf header(long call, long word) {
        return Buf.of(
                ByteBuffer.allocate(2 * Long.BYTES).putLong(call).putLong(word).flip());
    }

    private static void reply(ActiveMessage request, long call, long error, ByteBuffer data) {
        var _ = request.source().sendActive(Buf.of(data), REPLY, header(call, error));
    }

    private void hear(ActiveMessage reply) {
        Call call = calls.remove(reply.header().getLong(0));
        int error = (int) reply.header().getLong(Long.BYTES);
        if (call != null && error == NO_ERROR) {
            call.answer.complete(reply.data().order(ByteOrder.nativeOrder()));
        } else if (call != null) {
            call.answer.completeExceptionally(new WeftException(
                    ERROR_CLASSES.get(error),
                    StandardCharsets.UTF_8.decode(reply.data()).toString()));
        }
    }

    private void abandon(Endpoint endpoint, @Nullable WeftException error) {
        calls.forEach((number, call) -> {
            if (call.endpoint.equals(endpoint)) {
                calls.remove(number);
                call.answer.completeExceptionally(
                        error != null ? error : new WeftException(ErrorClass.PEER_FAILED, "the target has ended"));
            }
        });
    }
}
