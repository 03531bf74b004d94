package io.weft.messaging;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.config.Setting;
import io.weft.internal.progress.ProgressEngine;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.tag.UnexpectedMessage;
import io.weft.internal.transport.ConnectionManager;
import io.weft.internal.transport.socket.SocketAddresses;
import io.weft.internal.util.Tls;
import io.weft.memory.Buf;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;

/**
 * A communication context, like UCP's worker: it owns transports, endpoints, listeners and registered memory.
 *
 * <p>Its {@link Threading} says which threads may call it and when it makes progress. Handlers and callbacks run one at a time and
 * in order, on whichever thread makes progress. They may start operations but must not wait for one. Their exceptions are logged.
 */
public final class Worker implements AutoCloseable {
    /** The mask with which every bit of a tag must match. */
    public static final long EXACT_MASK = -1L;

    /** The mask with which any tag matches. */
    public static final long ANY_MASK = 0;

    final WorkerCore core;
    private final ProgressEngine progress;
    private final TagEngine engine;
    private final Consumer<Worker> onClose;

    Worker(WorkerCore core, Consumer<Worker> onClose) {
        this.core = core;
        this.progress = core.progress;
        this.engine = core.engine;
        this.onClose = onClose;
    }

    /** Returns the address that others pass to {@link #connect(byte[])}. Anyone who has it can connect, so keep it secret. */
    public byte[] address() {
        return whileOpen("address", core::publishAddress);
    }

    /**
     * Starts to connect to a worker by its {@link #address()}, over the best transport that reaches it.
     *
     * @return an endpoint that can be sent on at once
     * @throws WeftException of class {@link ErrorClass#ADDRESS} if the bytes are not an address
     */
    public Endpoint connect(byte[] address) {
        return connect(address, false);
    }

    /**
     * Like {@link #connect(byte[])}, for two workers that both connect to each other, as in UCP. The n-th such endpoint of each is paired with the
     * n-th of the other. It reads the stream that its partner writes, and is the source of its partner's active messages. Each is closed on its own.
     */
    public Endpoint connectPaired(byte[] address) {
        return connect(address, true);
    }

    private Endpoint connect(byte[] address, boolean paired) {
        WorkerAddress decoded;
        try {
            decoded = WorkerAddress.decode(address);
        } catch (IOException e) {
            throw new WeftException(
                    ErrorClass.ADDRESS, "connect to bytes that are no worker's address: " + WorkerCore.flaw(e), e);
        }
        return progress.call(() -> core.call(connection -> {
            connection.identify(decoded.worker());
            return ClientWireup.of(
                    connection, decoded, paired ? core.pairs.addOutgoing(connection, decoded.worker()) : 0);
        }));
    }

    /**
     * Starts to connect to a listener. Once accepted, the connection moves to the best transport that reaches the server,
     * such as shared memory.
     *
     * @return an endpoint that can be sent on at once
     */
    public Endpoint connect(InetSocketAddress address) {
        return connect(address, new byte[0]);
    }

    /** Connects to a listener, which sees up to 4,096 bytes of private data before it decides. */
    public Endpoint connect(InetSocketAddress address, byte[] privateData) {
        return connect(address, privateData, SharedKey.NONE);
    }

    /** Connects to a listener that requires a key. */
    public Endpoint connect(InetSocketAddress address, byte[] privateData, SharedKey key) {
        requireKeyIfEncrypted("connect", key);
        return connect(address, privateData, key, engine.transports()::managers);
    }

    /**
     * Connects over TLS 1.3 to a listener that has an {@link SSLContext}. The listener's certificate must be one that the context trusts,
     * and must name the address's {@linkplain InetSocketAddress#getHostString host}. The connection stays on TCP unless it can move to
     * shared memory.
     */
    public Endpoint connect(InetSocketAddress address, byte[] privateData, SSLContext tls) {
        return connect(address, privateData, SharedKey.NONE, encryptedBy(() -> Tls.clientEngine(tls, address)));
    }

    private Endpoint connect(
            InetSocketAddress address, byte[] privateData, SharedKey key, Supplier<List<ConnectionManager>> managers) {
        requireResolved("connect to ", address);
        if (privateData.length > ConnectionRequest.LARGEST_PRIVATE_DATA) {
            throw new WeftException(
                    ErrorClass.COUNT,
                    "connect with " + privateData.length + " bytes of private data; the limit is "
                            + ConnectionRequest.LARGEST_PRIVATE_DATA);
        }
        return progress.call(() -> core.call(connection -> {
            connection.locate(address);
            return ClientWireup.of(connection, managers.get(), address, key, privateData);
        }));
    }

    /**
     * Listens for clients. Anyone who reaches the address may ask.
     *
     * @throws WeftException if the address is in use or not this machine's, or no connection manager is open
     */
    public Listener listen(InetSocketAddress address, Consumer<ConnectionRequest> handler) {
        return listen(address, SharedKey.NONE, handler);
    }

    /** Listens for clients that hold a key. The handler never sees the others. */
    public Listener listen(InetSocketAddress address, SharedKey key, Consumer<ConnectionRequest> handler) {
        requireKeyIfEncrypted("listen", key);
        return listen(address, key, engine.transports()::managers, handler);
    }

    /** Listens for clients that connect over TLS 1.3. It does not ask for their certificates, so anyone may ask. */
    public Listener listen(InetSocketAddress address, SSLContext tls, Consumer<ConnectionRequest> handler) {
        return listen(address, tls, new SSLParameters(), handler);
    }

    /**
     * Listens over TLS 1.3 with the given parameters, which must not change afterwards. With {@link SSLParameters#setNeedClientAuth}, the
     * handler sees only clients whose certificates the context trusts.
     */
    public Listener listen(
            InetSocketAddress address, SSLContext tls, SSLParameters parameters, Consumer<ConnectionRequest> handler) {
        return listen(address, SharedKey.NONE, encryptedBy(() -> Tls.serverEngine(tls, parameters)), handler);
    }

    private Listener listen(
            InetSocketAddress address,
            SharedKey key,
            Supplier<List<ConnectionManager>> managers,
            Consumer<ConnectionRequest> handler) {
        requireResolved("listen on ", address);
        return whileOpen("listen", () -> new Listener(core, managers.get(), address, key, requireNonNull(handler)));
    }

    private Supplier<List<ConnectionManager>> encryptedBy(Supplier<SSLEngine> engines) {
        try {
            var _ = engines.get();
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new WeftException(ErrorClass.ARGUMENT, "the SSLContext cannot be used: " + e.getMessage(), e);
        }
        return () -> List.of(engine.transports().tcpManager("TLS").encryptedBy(engines));
    }

    /** Keys that are derived from the publicly known one would let anyone stand in the middle. */
    private void requireKeyIfEncrypted(String call, SharedKey key) {
        if (key.equals(SharedKey.NONE) && engine.settings().get(Setting.ENCRYPT)) {
            throw new WeftException(
                    ErrorClass.ARGUMENT,
                    call + " with " + engine.settings().assignment(Setting.ENCRYPT)
                            + " needs a SharedKey or an SSLContext");
        }
    }

    /** Sets the handler for endpoints that peers open with this worker's address. Such peers are always accepted. */
    public void onConnect(Consumer<Endpoint> handler) {
        whileOpen("onConnect", () -> core.connectHandler = requireNonNull(handler));
    }

    /** Sets the handler of the active messages with an id. A message that arrives without a handler is dropped, with a warning. */
    public void onActiveMessage(int id, Consumer<ActiveMessage> handler) {
        requireNonNull(handler);
        progress.run(() -> {
            core.requireOpen("onActiveMessage");
            core.handlers.put(id, handler);
        });
    }

    /** Starts to receive a message with a tag. */
    public Operation<Received> receive(Buf buffer, long tag) {
        return receive(buffer, tag, EXACT_MASK);
    }

    /**
     * Starts to receive a message, from any endpoint, whose tag equals the given one in the bits of the mask. A message that is
     * longer than the buffer is truncated, with an error of class {@link ErrorClass#TRUNCATED}. The receive fails if the sender of
     * the matched message fails. If the last endpoint has ended, and no peer can connect because the worker has no listener and has
     * not given out its address, every wait for a message fails with the reason.
     */
    public Operation<Received> receive(Buf buffer, long tag, long mask) {
        progress.lock();
        try {
            core.requireOpen("receive");
            return ReceiveOperation.of(
                    core, engine.receive(Connection.TAGGED, tag, mask, core.wrap("receive", buffer, true)));
        } finally {
            progress.unlock();
        }
    }

    /** Like {@link #tryProbe(long, long)} for one tag. */
    public Optional<Received> tryProbe(long tag) {
        return tryProbe(tag, EXACT_MASK);
    }

    /** Like {@link #claim(long, long)} for one tag. */
    public Operation<Message> claim(long tag) {
        return claim(tag, EXACT_MASK);
    }

    /** Makes progress without blocking, and describes the message that such a receive would match, if one has arrived. */
    public Optional<Received> tryProbe(long tag, long mask) {
        boolean _ = progress.call(progress::poll);
        return whileOpen(
                "tryProbe",
                () -> engine.peek(Connection.TAGGED, tag, mask) instanceof UnexpectedMessage found
                        ? Optional.of(Received.of(found.sender(), found))
                        : Optional.empty());
    }

    /**
     * Starts to wait for a message that no receive takes, and reserves it. That lets a program choose the buffer when it
     * knows the size.
     */
    public Operation<Message> claim(long tag, long mask) {
        return whileOpen("claim", () -> core.claims.start(tag, mask));
    }

    /**
     * Registers memory, on or off the heap, for peers that have its key. They cannot write to a read-only segment. This worker
     * serves their accesses when it makes progress.
     */
    public RegisteredMemory register(MemorySegment memory) {
        return whileOpen("register", () -> {
            core.wrap("register", Buf.of(memory), false);
            return new RegisteredMemory(core, core.rma.register(memory));
        });
    }

    /**
     * Makes zeroed, registered memory that peers on this machine map, so that their accesses are loads and stores. It is
     * aligned to 128 bytes, and takes a descriptor and room in the {@code shm_directory}.
     */
    public RegisteredMemory allocate(long bytes) {
        if (bytes < 0 || bytes > Long.MAX_VALUE / 2) {
            throw new WeftException(ErrorClass.COUNT, "allocate of " + bytes + " bytes");
        }
        return whileOpen("allocate", () -> {
            try {
                return new RegisteredMemory(core, core.rma.allocate(bytes));
            } catch (IOException e) {
                throw new WeftException(ErrorClass.BUFFER, "allocate: " + e.getMessage(), e);
            }
        });
    }

    /**
     * Starts an {@link Endpoint#flush} of every endpoint, and ends when all have. It fails with the first of their errors, or with that
     * of an access which was lost with its endpoint since the worker's last flush.
     */
    public Operation<Void> flush() {
        return whileOpen("flush", core::flush);
    }

    /** Makes progress without blocking, and tells whether there was any work. */
    public boolean progress() {
        boolean worked;
        int due;
        progress.lock();
        try {
            worked = progress.poll();
            due = core.deferredCallbacks();
        } finally {
            progress.unlock();
        }
        if (due > 0) {
            requireNonNull(core.deferred).dispatch(due);
        }
        return worked || due > 0;
    }

    /**
     * Sleeps until there is work and does it, until an operation ends, or until {@link #wake} is called. It returns at
     * once if any of these has happened since it last returned, so a thread that checks its state and then calls it
     * misses nothing, as long as no other thread calls it too.
     *
     * @return false if the worker is closed
     */
    public boolean awaitWork() {
        return awaitWork(ProgressEngine.FOREVER);
    }

    /**
     * Like {@link #awaitWork()}, with a time limit.
     *
     * @return false if the time is up or the worker is closed
     */
    public boolean awaitWork(Duration limit) {
        return awaitWork(Math.max(0, TimeUnit.NANOSECONDS.convert(limit)));
    }

    private boolean awaitWork(long nanos) {
        progress.lock();
        try {
            return core.awaitActivity(nanos) && !progress.isClosed();
        } finally {
            progress.unlock();
        }
    }

    /**
     * Is {@link #awaitWork()} for a loop that sleeps elsewhere, as in a selector. The action runs once, on a thread of Weft's, when a
     * message arrives, an operation ends, {@link #wake} is called or the worker closes. The loop then calls {@link #progress}, and arms
     * again. Without a progress thread the action also runs when the worker has to look at its peers and time limits, which an idle one
     * does ten times a second.
     *
     * @param wakeup such as {@code selector::wakeup}; it replaces an earlier one that has not run
     * @return false if something has happened since this or {@code awaitWork} last returned, so that the loop must not sleep yet
     */
    public boolean arm(Runnable wakeup) {
        requireNonNull(wakeup);
        return whileOpen("arm", () -> core.arm(wakeup));
    }

    /** Ends an {@link #awaitWork()}, or the sleep after an {@link #arm}. Any thread may call this, whatever the threading. */
    public void wake() {
        progress.run(core::noteActivity);
    }

    /** Returns a line for each transport and connection manager, with its device or the reason for its absence. */
    public List<String> describe() {
        return whileOpen("describe", () -> engine.transports().describe());
    }

    /**
     * Closes the worker and all that it owns, without waiting for any peer. Sends that have ended are still delivered,
     * on a socket for as long as the {@code peer_timeout} setting.
     * Operations under way end with an error of class {@link ErrorClass#CANCELLED}.
     */
    @Override
    public void close() {
        progress.run(core::close);
        onClose.accept(this);
    }

    @Override
    public String toString() {
        return engine.log().owner();
    }

    private <T> T whileOpen(String call, Supplier<T> action) {
        return progress.call(() -> {
            core.requireOpen(call);
            return action.get();
        });
    }

    private static void requireResolved(String use, InetSocketAddress address) {
        if (address.isUnresolved()) {
            throw new WeftException(
                    ErrorClass.ADDRESS, use + SocketAddresses.text(address) + ", whose host is unknown");
        }
    }
}
