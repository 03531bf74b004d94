package io.weft.internal.rma;

import static java.util.Objects.requireNonNull;

import io.weft.internal.buffer.Span;
import io.weft.internal.progress.Completion;
import io.weft.internal.tag.Peer;
import io.weft.internal.util.Words;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A peer's region, as an origin reaches it: an unpacked remote key. An access to mapped memory has ended when its call returns. The
 * caller has checked the bounds, and holds the engine's lock.
 */
public final class RemoteRegion {
    private final RmaEndpoint endpoint;
    private final Origin origin;
    private final RemoteKey key;
    private final DeviceAddress address;
    private @Nullable Mapping mapping;

    public RemoteRegion(RmaEndpoint endpoint, RemoteKey key) {
        this.endpoint = endpoint;
        this.origin = endpoint.origin;
        this.key = key;
        this.address = new DeviceAddress(key.region());
    }

    Peer peer() {
        return endpoint.peer;
    }

    /** Maps the memory if the peer's link goes through shared memory, and its transport can. */
    public void tryMapping() {
        mapping = peer().sharesMemory() ? Mapping.attach(endpoint.engine, key) : null;
        if (mapping != null) {
            endpoint.mapped.add(this);
        }
    }

    /** Returns the memory if it is mapped. */
    public @Nullable MemorySegment segment() {
        return mapping == null ? null : mapping.data();
    }

    public void unmap() {
        if (mapping != null) {
            endpoint.mapped.remove(this);
            mapping.close();
            mapping = null;
        }
    }

    /** Tells whether a put or a get is a plain copy now. It is not while a fence holds accesses back. */
    public boolean isDirect() {
        return mapping != null && mapping.isValid() && origin.isClear();
    }

    /** Returns the failure of any access if the mapping shows that the owner has revoked the key, and otherwise null. */
    public Completion.@Nullable Failure revocation() {
        return mapping == null || mapping.isValid() ? null : RmaStatus.UNKNOWN_KEY.failure();
    }

    /** Needs {@link #isDirect}. */
    public void copyDirectly(Span buffer, long offset, boolean putting) {
        MemorySegment memory = requireNonNull(mapping).data();
        if (putting) {
            buffer.read(0, memory, offset, buffer.bytes());
        } else {
            buffer.write(0, memory, offset, buffer.bytes());
        }
    }

    /** Starts a put or a get. The span is kept until the end. */
    public void copy(Span buffer, long offset, boolean putting, Origin.Outcome outcome) {
        if (isDirect()) {
            copyDirectly(buffer, offset, putting);
            outcome.onEnd(0, null);
        } else if (putting) {
            origin.put(address, offset, buffer, outcome);
        } else {
            origin.get(address, offset, buffer, outcome);
        }
    }

    /** Starts an atomic. A poll is one that is repeated until the word has changed. */
    public void apply(Atomic.Request atomic, long offset, boolean polling, Origin.Outcome outcome) {
        if (isDirect() && !(key.deviceAtomics() && atomic.width() == Long.BYTES)) {
            outcome.onEnd(atomic.applyTo(Words.offHeap(requireNonNull(mapping).data()), offset), null);
        } else {
            origin.apply(address, offset, atomic, polling, outcome);
        }
    }

    /** Holds later accesses to the peer back until the earlier ones have ended. */
    public void fence() {
        origin.fence();
    }

    /** Starts a slice, which the target of the region carries out. */
    void update(Slice slice, Origin.Outcome outcome) {
        origin.update(address, slice, outcome);
    }
}
