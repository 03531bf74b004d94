package io.weft.internal.ucp;

import io.weft.messaging.ActiveMessage;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * An active message as its handler sees it, in one block of native memory. The block's address is the message's descriptor.
 *
 * <pre>
 *  the data, unless the handler has to ask for it | the header, at a multiple of 16
 * </pre>
 */
public final class UcxActiveMessage {
    /** The bits of {@code ucp_am_recv_attr_t}. */
    public static final long HAS_REPLY_ENDPOINT = 1;

    public static final long HAS_DATA = 1 << 16;
    public static final long IS_RENDEZVOUS = 1 << 17;

    public final long address;
    public final long bytes;
    public final long headerAddress;
    public final long headerBytes;
    public final @Nullable UcxEndpoint replyEndpoint;
    /** Null if the data is in the block. */
    final @Nullable ActiveMessage rendezvous;

    volatile boolean held = true;
    /** The running handler and the descriptor each hold the block. */
    private final AtomicInteger holders = new AtomicInteger(2);

    UcxActiveMessage(ActiveMessage message, boolean withData, long alignment, @Nullable UcxEndpoint replyEndpoint) {
        this.bytes = message.byteSize();
        this.headerBytes = message.header().remaining();
        long room = NativeMemory.alignUp(withData ? bytes : 0, NativeMemory.ALIGNMENT);
        this.address = NativeMemory.allocate(room < 0 ? room : room + headerBytes, alignment);
        this.headerAddress = address + room;
        this.replyEndpoint = replyEndpoint;
        this.rendezvous = withData ? null : message;
        NativeMemory.at(headerAddress, headerBytes).copyFrom(MemorySegment.ofBuffer(message.header()));
        if (withData && message.hasData()) {
            data().copyFrom(MemorySegment.ofBuffer(message.data()));
        }
    }

    public long attributes() {
        return (rendezvous == null ? HAS_DATA : IS_RENDEZVOUS) | (replyEndpoint == null ? 0 : HAS_REPLY_ENDPOINT);
    }

    /** Tells whether its descriptor is still valid. Afterwards that may stand for another message. */
    public boolean isHeld() {
        return held;
    }

    MemorySegment data() {
        return NativeMemory.at(address, bytes);
    }

    void letGo() {
        if (holders.decrementAndGet() == 0) {
            NativeMemory.free(address);
        }
    }
}
