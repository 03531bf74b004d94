package io.weft.internal.transport.verbs;

import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QPS_ERR;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QPS_INIT;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QPS_RTR;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QPS_RTS;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QPT_RC;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QPT_UD;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QP_ACCESS_FLAGS;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QP_AV;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QP_DEST_QPN;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QP_MAX_DEST_RD_ATOMIC;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QP_MAX_QP_RD_ATOMIC;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QP_MIN_RNR_TIMER;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QP_PATH_MTU;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QP_PKEY_INDEX;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QP_PORT;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QP_QKEY;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QP_RETRY_CNT;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QP_RNR_RETRY;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QP_RQ_PSN;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QP_SQ_PSN;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QP_STATE;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_QP_TIMEOUT;

import io.weft.internal.os.Library;
import io.weft.internal.transport.verbs.VerbsHeader.PairAttributes;
import io.weft.internal.transport.verbs.VerbsHeader.PairInitAttributes;
import io.weft.internal.transport.verbs.VerbsHeader.RoutingHeader;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** A queue pair, for datagrams or for one reliable connection. It has its own receive queue, since not every device has shared ones. */
public final class QueuePair {
    /** The bytes that the device puts before each datagram. */
    public static final int ROUTING_BYTES = (int) RoutingHeader.STRUCT.bytes();

    /** Keeps the datagrams of other software out. Keys with the top bit need privileges. */
    static final int QUEUE_KEY = 0x57454654;

    /** Devices do not say how much they take inline; they only refuse. */
    private static final List<Integer> INLINE_SIZES = List.of(192, 96, 32, 0);

    private static final int SEQUENCES = 1 << 24;

    /** A packet is sent again after 4.096 µs × 2^17, which is half a second, and six times. To Soft-RoCE, seven is for ever. */
    private static final int TIMEOUT = 17;

    private static final int RETRIES = 6;

    /** A receiver without a buffer is asked again after 0.64 ms, for ever. */
    private static final int RNR_TIMER = 12;

    private static final int FOR_EVER = 7;
    private static final int MOST_READS = 16;

    private final Device device;
    private final Handle handle;
    private final int number;
    private final int inlineBytes;

    /** It is random, so that a late packet for an earlier pair of this number does not fit. */
    private final int firstSequence = ThreadLocalRandom.current().nextInt(SEQUENCES);

    private QueuePair(Device device, Handle handle, int inlineBytes) {
        this.device = device;
        this.handle = handle;
        this.number = (int) VerbsHeader.Pair.NUMBER.get(handle.address());
        this.inlineBytes = inlineBytes;
    }

    /** Makes one that is ready for datagrams. */
    public static QueuePair forDatagrams(
            Device device, int depth, int receiveDepth, CompletionQueue sent, CompletionQueue received)
            throws IOException {
        QueuePair pair = create(device, IBV_QPT_UD, depth, receiveDepth, sent, received);
        MemorySegment attributes = device.allocate(PairAttributes.STRUCT.bytes());
        PairAttributes.PORT.set(attributes, device.port().number());
        PairAttributes.PARTITION_INDEX.set(attributes, device.port().partitionIndex());
        PairAttributes.QUEUE_KEY.set(attributes, QUEUE_KEY);
        pair.enter(IBV_QPS_INIT, attributes, IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_QKEY);
        pair.enter(IBV_QPS_RTR, attributes, 0);
        pair.enter(IBV_QPS_RTS, attributes, IBV_QP_SQ_PSN);
        return pair;
    }

    /** Makes one that has yet to be {@linkplain #connect connected}. */
    public static QueuePair forConnection(Device device, int depth, int receiveDepth, CompletionQueue completions)
            throws IOException {
        return create(device, IBV_QPT_RC, depth, receiveDepth, completions, completions);
    }

    private static QueuePair create(
            Device device, int type, int depth, int receiveDepth, CompletionQueue sent, CompletionQueue received)
            throws IOException {
        for (Iterator<Integer> inline = INLINE_SIZES.iterator(); ; ) {
            try (Arena arena = Arena.ofConfined()) {
                int inlineBytes = inline.next();
                MemorySegment attributes = PairInitAttributes.STRUCT.allocate(arena);
                PairInitAttributes.TYPE.set(attributes, type);
                PairInitAttributes.SEND_CQ.set(attributes, sent.handle.address());
                PairInitAttributes.RECEIVE_CQ.set(attributes, received.handle.address());
                PairInitAttributes.SEND_DEPTH.set(attributes, depth);
                PairInitAttributes.MAX_SEND_SGE.set(attributes, 1);
                PairInitAttributes.RECEIVE_DEPTH.set(attributes, Math.max(receiveDepth, 1));
                PairInitAttributes.MAX_RECEIVE_SGE.set(attributes, 1);
                PairInitAttributes.INLINE_BYTES.set(attributes, inlineBytes);
                return new QueuePair(
                        device,
                        device.make("ibv_create_qp", "ibv_destroy_qp", device.domain.address(), attributes.address()),
                        inlineBytes);
            } catch (IOException e) {
                if (!inline.hasNext()) {
                    throw e;
                }
            }
        }
    }

    public int number() {
        return number;
    }

    /** Returns what the other end needs, beside the port's address. It is never 0. */
    public long identity() {
        return (long) firstSequence << Integer.SIZE | number;
    }

    public int inlineBytes() {
        return inlineBytes;
    }

    /** Lets it send to another pair, and receive from it.
     *
     * @param mostReads the limit of the other's port
     * @param access what the other may do to registered memory through this pair */
    public void connect(PortAddress to, long identity, int mostReads, int access) throws IOException {
        Port port = device.port();
        int reads = Math.min(Math.min(mostReads, port.mostReads()), MOST_READS);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = PairAttributes.STRUCT.allocate(arena);
            PairAttributes.PORT.set(attributes, port.number());
            PairAttributes.PARTITION_INDEX.set(attributes, port.partitionIndex());
            PairAttributes.ACCESS.set(attributes, access);
            enter(IBV_QPS_INIT, attributes, IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS);

            to.describePath(port, PairAttributes.PATH.in(attributes));
            PairAttributes.MTU.set(attributes, Math.min(to.mtu(), port.address().mtu()));
            PairAttributes.PEER_NUMBER.set(attributes, identity);
            PairAttributes.RECEIVE_SEQUENCE.set(attributes, identity >>> Integer.SIZE);
            PairAttributes.READS_SERVED.set(attributes, reads);
            PairAttributes.RNR_TIMER.set(attributes, RNR_TIMER);
            enter(
                    IBV_QPS_RTR,
                    attributes,
                    IBV_QP_AV
                            | IBV_QP_PATH_MTU
                            | IBV_QP_DEST_QPN
                            | IBV_QP_RQ_PSN
                            | IBV_QP_MAX_DEST_RD_ATOMIC
                            | IBV_QP_MIN_RNR_TIMER);

            PairAttributes.SEND_SEQUENCE.set(attributes, firstSequence);
            PairAttributes.TIMEOUT.set(attributes, TIMEOUT);
            PairAttributes.RETRIES.set(attributes, RETRIES);
            PairAttributes.RNR_RETRIES.set(attributes, FOR_EVER);
            PairAttributes.READS_STARTED.set(attributes, reads);
            enter(
                    IBV_QPS_RTS,
                    attributes,
                    IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC);
        }
    }

    /** Stops it for good, so that the device hands back the buffers that it has taken. */
    public void halt() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            enter(IBV_QPS_ERR, PairAttributes.STRUCT.allocate(arena), 0);
        }
    }

    private void enter(int state, MemorySegment attributes, int given) throws IOException {
        PairAttributes.STATE.set(attributes, state);
        device.verbs.run("ibv_modify_qp", handle.address(), attributes.address(), given | IBV_QP_STATE);
    }

    public void post(WorkRequest request, long id) throws IOException {
        request.finish(id);
        int error =
                Library.call(device.postSend, handle.address(), request.struct.address(), request.badRequest.address());
        if (error != 0) {
            throw Library.failure("ibv_post_send", Math.abs(error));
        }
    }

    /** Gives the device a buffer for one message. A pair for a connection must be connected first. */
    public void postReceive(Slot slot, long id) throws IOException {
        WorkRequest request = device.request;
        int error = Library.call(
                device.postReceive,
                handle.address(),
                request.receiveInto(slot, id).address(),
                request.badRequest.address());
        if (error != 0) {
            throw Library.failure("ibv_post_recv", Math.abs(error));
        }
    }

    /** Once this returns, the device touches no memory for it. */
    public void close() {
        handle.close();
    }
}
