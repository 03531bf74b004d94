package io.weft.internal.transport.ud;

import static io.weft.internal.transport.verbs.VerbsHeader.IBV_SEND_INLINE;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_SEND_SIGNALED;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_WC_SUCCESS;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_WC_WR_FLUSH_ERR;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_WR_SEND;

import io.weft.internal.transport.verbs.CompletionChannel;
import io.weft.internal.transport.verbs.CompletionQueue;
import io.weft.internal.transport.verbs.Device;
import io.weft.internal.transport.verbs.Handle;
import io.weft.internal.transport.verbs.PortAddress;
import io.weft.internal.transport.verbs.QueuePair;
import io.weft.internal.transport.verbs.Slot;
import io.weft.internal.util.Log;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One queue pair for unreliable datagrams. Each datagram begins with the address of its sender's port, from which the route back is made.
 *
 * <pre>
 *  an address:  port | pair number:32
 * </pre>
 */
public final class VerbsPort implements DatagramPort {
    public static final int ADDRESS_BYTES = PortAddress.BYTES + Integer.BYTES;

    private final Device device;
    private final Log log;
    private final int datagramBytes;
    private final CompletionQueue sent;
    private final CompletionQueue received;
    private final List<Slot> buffers;
    private final QueuePair pair;
    private final Queue<Slot> free;
    private final Queue<Slot> inFlight = new ArrayDeque<>();

    /** One for each port, which all the ranks of a host share. */
    private final Map<PortAddress, Handle> addressHandles = new HashMap<>();

    /** Has room for {@code depth} datagrams of at most {@code mostBytes} to arrive, and for half as many to leave. */
    public VerbsPort(Device device, CompletionChannel channel, Log log, int depth, int mostBytes) throws IOException {
        this.device = device;
        this.log = log;
        this.datagramBytes = Math.min(mostBytes, device.port().address().mtuBytes());
        this.sent = new CompletionQueue(device, depth);
        this.received = channel.newQueue(depth);
        this.buffers = device.newSlots(depth, QueuePair.ROUTING_BYTES + datagramBytes);
        this.free = new ArrayDeque<>(device.newSlots(depth / 2, datagramBytes));
        free.forEach(slot -> device.port().address().write(slot.memory.asByteBuffer()));
        this.pair = QueuePair.forDatagrams(device, free.size(), depth, sent, received);
        for (int index = 0; index < depth; index++) {
            pair.postReceive(buffers.get(index), index);
        }
    }

    /** Returns what a peer's {@link #routeTo} takes. */
    public byte[] address() {
        return device.port()
                .address()
                .write(ByteBuffer.allocate(ADDRESS_BYTES))
                .putInt(pair.number())
                .array();
    }

    @Override
    public int largest() {
        return datagramBytes - PortAddress.BYTES;
    }

    @Override
    public Route routeTo(byte[] address) throws IOException {
        if (address.length != ADDRESS_BYTES) {
            throw new ProtocolException("its address is malformed");
        }
        ByteBuffer in = ByteBuffer.wrap(address);
        PortAddress port = PortAddress.read(in);
        addressHandleOf(port);
        return new VerbsRoute(port, in.getInt());
    }

    private Handle addressHandleOf(PortAddress port) throws IOException {
        Handle path = addressHandles.get(port);
        if (path == null) {
            path = device.newAddressHandle(port);
            addressHandles.put(port, path);
        }
        return path;
    }

    @Override
    public @Nullable Route receive(ByteBuffer buffer) {
        while (device.isOpen() && received.next()) {
            int index = (int) received.id();
            Slot slot = buffers.get(index);
            try {
                if (received.status() == IBV_WC_SUCCESS) {
                    ByteBuffer in =
                            slot.memory.asByteBuffer().limit(received.bytes()).position(QueuePair.ROUTING_BYTES);
                    Route back = new VerbsRoute(PortAddress.read(in), received.sourcePairNumber());
                    buffer.put(in);
                    return back;
                }
            } catch (ProtocolException e) {
                log.debug("dropped a datagram: " + e.getMessage());
            } finally {
                repost(index);
            }
        }
        return null;
    }

    /** A pair that has failed hands every buffer straight back, so it gets none. Its peers then time out. */
    private void repost(int index) {
        try {
            if (received.status() != IBV_WC_WR_FLUSH_ERR) {
                pair.postReceive(buffers.get(index), index);
            }
        } catch (IOException e) {
            log.debug("a receive buffer is lost: " + e.getMessage());
        }
    }

    private final class VerbsRoute implements Route {
        private final PortAddress port;
        private final int pairNumber;

        VerbsRoute(PortAddress port, int pairNumber) {
            this.port = port;
            this.pairNumber = pairNumber;
        }

        @Override
        public int largest() {
            return port.mtuBytes() - PortAddress.BYTES;
        }

        /** A datagram that finds no buffer or no route counts as lost, and is sent again. */
        @Override
        public void send(ByteBuffer datagram) {
            while (device.isOpen() && sent.next()) {
                free.add(inFlight.remove());
            }
            Slot slot = free.peek();
            if (slot == null || !device.isOpen()) {
                return;
            }
            int bytes = PortAddress.BYTES + datagram.remaining();
            slot.memory.asByteBuffer().position(PortAddress.BYTES).put(datagram);
            try {
                int inline = bytes <= pair.inlineBytes() ? IBV_SEND_INLINE : 0;
                Handle path = addressHandleOf(port);
                pair.post(
                        device.request(IBV_WR_SEND)
                                .local(slot, bytes)
                                .to(path, pairNumber)
                                .flag(IBV_SEND_SIGNALED | inline),
                        0);
                inFlight.add(free.remove());
            } catch (IOException e) {
                log.debug("sending a datagram failed: " + e.getMessage());
            }
        }
    }
}
