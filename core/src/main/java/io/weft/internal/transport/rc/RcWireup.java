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
 * Sets up the queue pairs with one peer, over a circuit. Both sides do the same, so it does not matter who starts, or
 * whether both do.
 *
 * <pre>
 *  PAIR    identity | most reads | the port's address     sent by each side once it has made its pair for messages
 *  READY                                                  that pair is connected, and so takes messages
 *  CALL    identity                                       the sender has made a pair to access the receiver's memory
 *  ANSWER  identity, or 0 if it cannot                    the receiver has connected one to it, in place of any earlier
 *  SORRY   the reason                                     the sender cannot make or connect its pair
 * </pre>
 *
 * Accesses have pairs of their own because one that is refused breaks its pair, and must not take the messages with it.
 */
final class RcWireup implements FrameSink {
    private static final int PAIR = 1;
    private static final int READY = 2;
    private static final int CALL = 3;
    private static final int ANSWER = 4;
    private static final int SORRY = 5;
    private static final int ANY_ACCESS = IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_ATOMIC;

    private static final String ADVICE =
            "; if it is on another fabric, choose a port with UCX_NET_DEVICES, or set UCX_TLS=^ib";

    private final RcLink link;
    private final RcInterface rail;
    private final Link circuit;
    private RcInterface.@Nullable Pair messages;
    private RcInterface.@Nullable Pair served;
    private @Nullable PortAddress port;
    private int mostReads;

    RcWireup(RcLink link, RcInterface rail, RcInterface.Pair messages, Link circuit) {
        this.link = link;
        this.rail = rail;
        this.messages = messages;
        this.circuit = circuit;
    }

    /** Returns false if the circuit is closed. */
    boolean start() {
        Port own = rail.device.port();
        byte[] address =
                own.address().write(ByteBuffer.allocate(PortAddress.BYTES)).array();
        return send(circuit, PAIR, requireNonNull(messages).queues.identity(), own.mostReads(), address);
    }

    void call(RcInterface.Pair accessing) {
        send(circuit, CALL, accessing.queues.identity(), 0, new byte[0]);
    }

    /** Connects a pair of this side to one of the peer. */
    void connect(RcInterface.Pair pair, long identity, int access) throws IOException {
        if (port == null) {
            throw new ProtocolException("it has not named its port");
        }
        pair.queues.connect(port, identity, mostReads, access);
    }

    private static boolean send(Link circuit, int kind, long a, long b, byte[] payload) {
        return circuit.trySend(kind, a, b, 0, Span.of(Buf.of(payload)), 0, payload.length);
    }

    static void apologize(Link circuit, IOException cause) {
        send(circuit, SORRY, 0, 0, String.valueOf(cause.getMessage()).getBytes(StandardCharsets.UTF_8));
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
                send(circuit, READY, 0, 0, new byte[0]);
            } else if (kind == SORRY) {
                link.fail("cannot be reached over rc: there, " + StandardCharsets.UTF_8.decode(payload));
            } else if (kind == READY && port != null) {
                link.open(own);
            } else if (kind == CALL) {
                send(circuit, ANSWER, link.isTrusted() ? serve(a) : 0, 0, new byte[0]);
            } else if (kind == ANSWER) {
                link.accessor.onAnswer(a);
            } else {
                throw new ProtocolException("it has sent a frame of kind " + kind + " out of turn");
            }
        } catch (IOException e) {
            apologize(circuit, e);
            link.fail("cannot be reached over rc: " + e.getMessage());
        }
    }

    private long serve(long identity) {
        closeServed();
        try {
            RcInterface.Pair pair = rail.newPair(link, false);
            served = pair;
            boolean atomics = rail.device.port().atomicity() != DeviceRegistration.Atomicity.NONE;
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
        while (rail.harvest() > 0) {}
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
