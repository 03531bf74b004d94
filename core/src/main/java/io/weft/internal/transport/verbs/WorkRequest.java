package io.weft.internal.transport.verbs;

import static java.lang.foreign.ValueLayout.ADDRESS;

import io.weft.internal.transport.verbs.VerbsHeader.ReceiveRequest;
import io.weft.internal.transport.verbs.VerbsHeader.ScatterGatherEntry;
import io.weft.internal.transport.verbs.VerbsHeader.SendRequest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The next request for a send or receive queue. Posting copies it, so a device needs only one. */
public final class WorkRequest {
    final MemorySegment struct;

    /** Where a failed post leaves a pointer to the request. */
    final MemorySegment badRequest;

    private final MemorySegment entry;
    private final MemorySegment receive;
    private final MemorySegment receiveEntry;
    private int flags;

    WorkRequest(Arena arena) {
        this.struct = SendRequest.STRUCT.allocate(arena);
        this.entry = ScatterGatherEntry.STRUCT.allocate(arena);
        this.badRequest = arena.allocate(ADDRESS);
        this.receive = ReceiveRequest.STRUCT.allocate(arena);
        this.receiveEntry = ScatterGatherEntry.STRUCT.allocate(arena);
        SendRequest.SG_LIST.set(struct, entry.address());
        ReceiveRequest.SG_LIST.set(receive, receiveEntry.address());
        ReceiveRequest.SG_COUNT.set(receive, 1);
    }

    /** Returns a {@code struct ibv_recv_wr} for a whole slot. */
    MemorySegment receiveInto(Slot slot, long id) {
        ReceiveRequest.ID.set(receive, id);
        ScatterGatherEntry.ADDRESS.set(receiveEntry, slot.memory.address());
        ScatterGatherEntry.BYTES.set(receiveEntry, slot.memory.byteSize());
        ScatterGatherEntry.KEY.set(receiveEntry, slot.key);
        return receive;
    }

    WorkRequest begin(int opcode) {
        SendRequest.OPCODE.set(struct, opcode);
        SendRequest.SG_COUNT.set(struct, 0);
        flags = 0;
        return this;
    }

    void finish(long id) {
        SendRequest.ID.set(struct, id);
        SendRequest.FLAGS.set(struct, flags);
    }

    public WorkRequest flag(int flag) {
        flags |= flag;
        return this;
    }

    public WorkRequest local(Slot slot, long bytes) {
        return local(slot.memory.address(), bytes, slot.key);
    }

    public WorkRequest local(long address, long bytes, int key) {
        // To some devices a length of 0 means 2 GiB.
        SendRequest.SG_COUNT.set(struct, bytes == 0 ? 0 : 1);
        ScatterGatherEntry.ADDRESS.set(entry, address);
        ScatterGatherEntry.BYTES.set(entry, bytes);
        ScatterGatherEntry.KEY.set(entry, key);
        return this;
    }

    public WorkRequest immediate(int value) {
        SendRequest.IMMEDIATE.set(struct, value);
        return this;
    }

    public WorkRequest remote(long address, long key) {
        SendRequest.REMOTE_ADDRESS.set(struct, address);
        SendRequest.REMOTE_KEY.set(struct, key);
        return this;
    }

    /** The operand is what is added, or what is expected. */
    public WorkRequest word(long address, long key, long operand, long swap) {
        SendRequest.WORD_ADDRESS.set(struct, address);
        SendRequest.WORD_KEY.set(struct, key);
        SendRequest.WORD_OPERAND.set(struct, operand);
        SendRequest.WORD_SWAP.set(struct, swap);
        return this;
    }

    public WorkRequest to(Handle path, int pairNumber) {
        SendRequest.PATH.set(struct, path.address());
        SendRequest.PEER_NUMBER.set(struct, pairNumber);
        SendRequest.QUEUE_KEY.set(struct, QueuePair.QUEUE_KEY);
        return this;
    }
}
