package io.weft.internal.transport.verbs;

import static java.lang.foreign.ValueLayout.ADDRESS;

import io.weft.internal.transport.verbs.VerbsHeader.ScatterGatherEntry;
import io.weft.internal.transport.verbs.VerbsHeader.SendRequest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The next request for a send queue. Posting copies it, so a device needs only one. */
public final class WorkRequest {
    final MemorySegment struct;

    /** Where a failed post leaves a pointer to the request. */
    final MemorySegment badRequest;

    private final MemorySegment entry;
    private int flags;

    WorkRequest(Arena arena) {
        this.struct = SendRequest.STRUCT.allocate(arena);
        this.entry = ScatterGatherEntry.STRUCT.allocate(arena);
        this.badRequest = arena.allocate(ADDRESS);
        SendRequest.SG_LIST.set(struct, entry.address());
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
