package io.weft.internal.ucp;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.util.Secret;
import io.weft.memory.Buf;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Listener;
import io.weft.messaging.Message;
import io.weft.messaging.Operation;
import io.weft.messaging.Received;
import io.weft.messaging.Worker;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * UCP's worker. Callbacks run only in {@link #progress}, while a thread of Weft's makes connections and serves remote memory in between. Any
 * thread may use it.
 */
public final class UcxWorker implements AutoCloseable {
    private static final int IDLE_CALLS_BEFORE_YIELD = 64;

    public final UcxActiveMessages activeMessages;
    final Worker worker;
    /** An operation that has succeeded. */
    final Operation<Void> done;

    final Map<Endpoint, UcxEndpoint> endpoints = new ConcurrentHashMap<>();
    private final UcxContext context;
    private final long clientId;
    private final byte[] address;
    private final AtomicInteger unreportedReceives = new AtomicInteger();
    private @Nullable EventDescriptor descriptor;
    private int idleCalls;

    UcxWorker(UcxContext context, Worker worker, long clientId) {
        this.context = context;
        this.worker = worker;
        this.clientId = clientId;
        // A worker that has given out its address keeps its receives when its last endpoint ends, as UCP's does.
        this.address = PackedBytes.ADDRESS.pack(out -> {
            out.writeLong(Secret.randomLong());
            out.write(worker.address());
        });
        this.done = worker.flush();
        this.activeMessages = new UcxActiveMessages(this, context.log);
        boolean _ = worker.awaitWork(Duration.ZERO);
    }

    public byte[] address() {
        return address.clone();
    }

    /** Returns the number that tells the worker of an address from all others. */
    public static long uniqueId(MemorySegment address) {
        try {
            return PackedBytes.ADDRESS.unpack(address).readLong();
        } catch (IOException e) {
            throw PackedBytes.ADDRESS.malformed();
        }
    }

    public List<String> describe() {
        return worker.describe();
    }

    /**
     * Connects to a worker's address. It throws if it is clear at once that no transport leads there.
     *
     * @param reportsClose whether the error handler also learns that the peer's worker has closed in good order
     */
    public UcxEndpoint connect(MemorySegment peer, boolean reportsClose) {
        Endpoint link;
        try {
            DataInputStream in = PackedBytes.ADDRESS.unpack(peer);
            in.skipNBytes(Long.BYTES);
            link = worker.connectPaired(in.readAllBytes());
        } catch (IOException e) {
            throw PackedBytes.ADDRESS.malformed();
        }
        if (link.connected().isDone()) {
            link.connected().await();
        }
        link.connected().whenDone((_, error) -> {
            if (error != null && error.errorClass() == ErrorClass.UNREACHABLE) {
                context.log.warn(
                        error.getMessage() + "; a worker on another host needs UCX_NET_DEVICES set on both sides");
            }
        });
        return add(link, reportsClose);
    }

    public UcxEndpoint connect(InetSocketAddress listener, boolean sendsClientId) {
        return add(
                worker.connect(listener, sendsClientId ? UcxConnectionRequest.privateData(clientId) : new byte[0]),
                true);
    }

    /** The request may have come to another worker's listener. */
    public UcxEndpoint accept(UcxConnectionRequest client) {
        return add(client.request.accept(worker), true);
    }

    private UcxEndpoint add(Endpoint link, boolean reportsClose) {
        return endpoints.computeIfAbsent(link, _ -> new UcxEndpoint(this, link, reportsClose));
    }

    /** Returns the endpoint for a reply. One that the program has not created lasts as long as its connection. */
    UcxEndpoint replyTo(Endpoint link) {
        UcxEndpoint known = endpoints.get(link);
        if (known != null) {
            return known;
        }
        link.closed().whenDone((_, _) -> endpoints.remove(link));
        return add(link, true);
    }

    public Listener listen(InetSocketAddress socketAddress, Consumer<UcxConnectionRequest> handler) {
        try {
            return worker.listen(socketAddress, request -> handler.accept(new UcxConnectionRequest(request)));
        } catch (WeftException e) {
            // Programs try the next port when they see this status.
            boolean taken = String.valueOf(e.getMessage()).contains("in use");
            throw new StatusException(taken ? UcsStatus.BUSY : UcsStatus.of(e), e);
        }
    }

    public UcxRequest receive(Buf buffer, long tag, long mask) {
        return new UcxRequest(worker.receive(buffer, tag, mask)).inOrderOf(unreportedReceives);
    }

    public UcxRequest receive(Buf buffer, Message claimed) {
        return new UcxRequest(claimed.receive(buffer));
    }

    public @Nullable Received probe(long tag, long mask) {
        return worker.tryProbe(tag, mask).orElse(null);
    }

    /** Takes out the message that {@link #probe} would describe. */
    public @Nullable Message claim(long tag, long mask) {
        if (probe(tag, mask) == null) {
            return null;
        }
        Operation<Message> claim = worker.claim(tag, mask);
        return claim.cancel() ? null : claim.await();
    }

    /** Returns some of the endpoints whose streams have data. */
    public List<UcxEndpoint> readableEndpoints(long most) {
        return endpoints.values().stream()
                .filter(endpoint -> endpoint.link.isReadable())
                .limit(most)
                .toList();
    }

    public void fence() {
        endpoints.values().forEach(UcxEndpoint::fence);
    }

    public UcxRequest flush() {
        List<Operation<?>> parts = new ArrayList<>();
        endpoints.values().forEach(endpoint -> endpoint.addUnfinished(parts));
        parts.add(worker.flush());
        return new UcxRequest(parts).deferred();
    }

    /** Runs the callbacks that are due, and tells whether there was any work. What a callback throws comes out of it. */
    @SuppressWarnings("ThreadPriorityCheck") // A program that polls must not starve the peer that it waits for.
    public boolean progress() {
        boolean worked = worker.progress();
        idleCalls = worked ? 0 : idleCalls + 1;
        if (idleCalls > IDLE_CALLS_BEFORE_YIELD) {
            idleCalls = 0;
            Thread.yield();
        }
        return worked;
    }

    /** Waits for a request, and runs the callbacks of all that have ended before it. */
    public UcsStatus finish(UcxRequest request) {
        request.awaitParts();
        request.whenDone(() -> {});
        while (request.status() == UcsStatus.INPROGRESS) {
            boolean _ = progress();
        }
        return request.status();
    }

    /** Sleeps until {@link #progress} has something to do, or until a {@link #signal} or an interrupt. */
    public void awaitEvents() {
        try {
            boolean _ = worker.awaitWork();
        } catch (WeftException e) {
            if (e.errorClass() != ErrorClass.INTERRUPTED) {
                throw e;
            }
        }
    }

    /** Has the next event make the descriptor readable. It returns false if there has been one, so that the program must not sleep. */
    public boolean arm() {
        EventDescriptor events = events();
        events.clear();
        return worker.arm(events::signal);
    }

    public void signal() {
        worker.wake();
        synchronized (this) {
            if (descriptor != null) {
                descriptor.signal();
            }
        }
    }

    public int descriptor() {
        return events().number;
    }

    /** Has events show in an epoll set of the program. */
    public void reportEventsTo(int epoll, long userData, boolean edgeTriggered) {
        events().addTo(epoll, userData, edgeTriggered);
    }

    private synchronized EventDescriptor events() {
        if (descriptor == null) {
            descriptor = new EventDescriptor();
        }
        return descriptor;
    }

    /** Closes its endpoints and listeners too. */
    @Override
    public void close() {
        context.forget(this);
        worker.close();
        activeMessages.close();
        synchronized (this) {
            if (descriptor != null) {
                descriptor.close();
            }
        }
    }
}
