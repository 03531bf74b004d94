package io.weft.internal.transport.verbs;

import io.weft.internal.os.Library;
import io.weft.internal.transport.verbs.VerbsHeader.Piece;
import io.weft.internal.transport.verbs.VerbsHeader.ReceiveRequest;
import io.weft.internal.transport.verbs.VerbsHeader.SharedQueueWishes;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A shared receive queue with its buffers. The id of a receive is odd, which leaves the even ones to sends. */
public final class ReceiveQueue {
    final Handle handle;

    private final Device device;
    private final List<Slot> slots;
    private final MemorySegment request;
    private final MemorySegment piece;
    private final MemorySegment culprit;

    public ReceiveQueue(Device device, int depth, int slotBytes) throws IOException {
        this.device = device;
        this.slots = device.newSlots(depth, slotBytes);
        this.request = device.allocate(ReceiveRequest.STRUCT.bytes());
        this.piece = device.allocate(Piece.STRUCT.bytes());
        this.culprit = device.allocate(Long.BYTES);
        MemorySegment wishes = device.allocate(SharedQueueWishes.STRUCT.bytes());
        SharedQueueWishes.DEPTH.set(wishes, depth);
        SharedQueueWishes.PIECES.set(wishes, 1);
        this.handle = device.make("ibv_create_srq", "ibv_destroy_srq", device.domain.address(), wishes.address());
        ReceiveRequest.PIECES.set(request, piece.address());
        ReceiveRequest.PIECE_COUNT.set(request, 1);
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
        Piece.ADDRESS.set(piece, slot.memory.address());
        Piece.BYTES.set(piece, slot.memory.byteSize());
        Piece.KEY.set(piece, slot.key);
        return Library.call(device.postReceive, handle.address(), request.address(), culprit.address()) == 0;
    }
}
