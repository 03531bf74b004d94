package io.weft.internal.transport.verbs;

import io.weft.internal.os.Library;
import io.weft.internal.transport.verbs.VerbsHeader.ReceiveRequest;
import io.weft.internal.transport.verbs.VerbsHeader.ScatterGatherEntry;
import io.weft.internal.transport.verbs.VerbsHeader.SharedQueueInitAttributes;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A shared receive queue with its buffers. The id of a receive is odd, which leaves the even ones to sends. */
public final class ReceiveQueue {
    final Handle handle;

    private final Device device;
    private final List<Slot> slots;
    private final MemorySegment request;
    private final MemorySegment entry;
    private final MemorySegment badRequest;

    public ReceiveQueue(Device device, int depth, int slotBytes) throws IOException {
        this.device = device;
        this.slots = device.newSlots(depth, slotBytes);
        this.request = device.allocate(ReceiveRequest.STRUCT.bytes());
        this.entry = device.allocate(ScatterGatherEntry.STRUCT.bytes());
        this.badRequest = device.allocate(Long.BYTES);
        MemorySegment attributes = device.allocate(SharedQueueInitAttributes.STRUCT.bytes());
        SharedQueueInitAttributes.DEPTH.set(attributes, depth);
        SharedQueueInitAttributes.MAX_SGE.set(attributes, 1);
        this.handle = device.make("ibv_create_srq", "ibv_destroy_srq", device.domain.address(), attributes.address());
        ReceiveRequest.SG_LIST.set(request, entry.address());
        ReceiveRequest.SG_COUNT.set(request, 1);
        for (Slot slot : slots) {
            if (!post(slot)) {
                throw new IOException("the shared receive queue takes no buffer");
            }
        }
    }

    public static boolean isReceive(long id) {
        return (id & 1) != 0;
    }

    public Slot slotOf(long id) {
        return slots.get((int) (id >>> 1));
    }

    /** Gives a buffer to the device. Only one that has failed for good refuses it, and then its sends fail too. */
    public boolean post(Slot slot) {
        ReceiveRequest.ID.set(request, (long) slot.index << 1 | 1);
        ScatterGatherEntry.ADDRESS.set(entry, slot.memory.address());
        ScatterGatherEntry.BYTES.set(entry, slot.memory.byteSize());
        ScatterGatherEntry.KEY.set(entry, slot.key);
        return Library.call(device.postReceive, handle.address(), request.address(), badRequest.address()) == 0;
    }
}
