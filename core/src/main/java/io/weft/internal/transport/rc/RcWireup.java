package io.weft.internal.transport.rc;

import static io.weft.internal.transport.verbs.VerbsHeader.IBV_ACCESS_REMOTE_ATOMIC;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_ACCESS_REMOTE_READ;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_ACCESS_REMOTE_WRITE;
import static java.util.Objects.requireNonNull;

import io.weft.internal.buffer.Span;
import io.weft.internal.transport.DeviceRegistration;
import io.weft.internal.transport.FrameSink;
import io.weft.internal.transport.Link;
import io.weft.internal.transport.verbs.Port;
import io.weft.internal.transport.verbs.PortAddress;
import io.weft.memory.Buf;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Sets up the queue pairs with one peer, over a UD endpoint. Both sides do the same, so it does not matter who starts, or
 * whether both do.
 *
 * <pre>
 *  PAIR            identity | most reads | the port's address     sent by each side once it has made its pair for messages
 *  READY           credits                                        that pair is connected, and has buffers for so many messages
 *  ACCESS_REQUEST  identity                                       the sender has made a pair to access the receiver's memory
 *  ACCESS_REPLY    identity, or 0 if it cannot                    the receiver has connected one to it, in place of any earlier
 *  REJECT          the reason                                     the sender cannot make or connect its pair
 * </pre>
 *
 * Accesses have pairs of their own because one that is refused breaks its pair, and must not take the messages with it.
 */
final class RcWireup implements FrameSink {
    private static final int PAIR = 1;
    private static final int READY = 2;
    private static final int ACCESS_REQUEST = 3;
    private static final int ACCESS_REPLY = 4;
    private static final int REJECT = 5;
    private static final int ANY_ACCESS = IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_ATOMIC;

    private static final String ADVICE =
            "; if it is on another fabric, choose a port with UCX_NET_DEVICES, or set UCX_TLS=^ib";

    private final RcLink link;
    private final RcInterface iface;
    private final Link endpoint;
    private RcInterface.@Nullable Pair messages;
    private RcInterface.@Nullable Pair served;
    private @Nullable PortAddress port;
    private int mostReads;

    RcWireup(RcLink link, RcInterface iface, RcInterface.Pair messages, Link endpoint) {
        this.link = link;
        this.iface = iface;
        this.messages = messages;
        this.endpoint = endpoint;
    }

    /** Returns false if the endpoint is closed. */
    boolean start() {
        Port own = iface.device.port();
        byte[] address =
                own.address().write(ByteBuffer.allocate(PortAddress.BYTES)).array();
        return send(endpoint, PAIR, requireNonNull(messages).queues.identity(), own.mostReads(), address);
    }

    void requestAccessPair(RcInterface.Pair accessing) {
        send(endpoint, ACCESS_REQUEST, accessing.queues.identity(), 0, new byte[0]);
    }

    /** Connects a pair of this side to one of the peer. */
    void connect(RcInterface.Pair pair, long identity, int access) throws IOException {
        if (port == null) {
            throw new ProtocolException("it has not named its port");
        }
        pair.queues.connect(port, identity, mostReads, access);
    }

    private static boolean send(Link endpoint, int kind, long a, long b, byte[] payload) {
        return endpoint.trySend(kind, a, b, 0, Span.of(Buf.of(payload)), 0, payload.length);
    }

    static void reject(Link endpoint, IOException cause) {
        send(endpoint, REJECT, 0, 0, String.valueOf(cause.getMessage()).getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void onFrame(int kind, long a, long b, long c, MemorySegment memory, long offset, int length) {
        RcInterface.Pair own = messages;
        if (own == null) {
            return;
        }
        ByteBuffer payload = memory.asSlice(offset, length).asByteBuffer();
        try {
            if (kind == PAIR && port == null) {
                port = PortAddress.read(payload);
                mostReads = Math.clamp(b, 0, Integer.MAX_VALUE);
                connect(own, a, 0);
                own.postReceives();
                send(endpoint, READY, own.credits, 0, new byte[0]);
            } else if (kind == REJECT) {
                link.fail("cannot be reached over rc: there, " + StandardCharsets.UTF_8.decode(payload));
            } else if (kind == READY && port != null) {
                link.open(own, a);
            } else if (kind == ACCESS_REQUEST) {
                send(endpoint, ACCESS_REPLY, link.isTrusted() ? serve(a) : 0, 0, new byte[0]);
            } else if (kind == ACCESS_REPLY) {
                link.accessor.onAccessReply(a);
            } else {
                throw new ProtocolException("it has sent a frame of kind " + kind + " out of turn");
            }
        } catch (IOException e) {
            reject(endpoint, e);
            link.fail("cannot be reached over rc: " + e.getMessage());
        }
    }

    private long serve(long identity) {
        closeServed();
        try {
            RcInterface.Pair pair = iface.newPair(link, false);
            served = pair;
            boolean atomics = iface.device.port().atomicity() != DeviceRegistration.Atomicity.NONE;
            connect(pair, identity, atomics ? ANY_ACCESS : ANY_ACCESS & ~IBV_ACCESS_REMOTE_ATOMIC);
            return pair.queues.identity();
        } catch (IOException e) {
            link.accessor.noteFallback(e);
            return 0;
        }
    }

    /** What the peer sent before its end lies in the completion queue by now, and goes first. */
    @Override
    public void onFailure(String reason) {
        while (iface.pollCompletions() > 0) {}
        link.fail(port == null && reason.startsWith("cannot") ? reason.replace("over ud", "over rc") + ADVICE : reason);
    }

    private void closeServed() {
        if (served != null) {
            served.close();
            served = null;
        }
    }

    void close() {
        closeServed();
        if (messages != null) {
            messages.close();
            messages = null;
        }
    }
}
