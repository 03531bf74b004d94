package io.weft.internal.rma;

import io.weft.internal.tag.Transfer;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Memory that peers may use. */
public final class Region {
    private final RemoteKey key;
    private final MemorySegment memory;
    private final @Nullable Mapping mapping;

    /** The replies that have yet to be read from it. */
    final Set<Transfer> replies = new HashSet<>();

    final Offload offload;

    /** What carries out slices, if the region takes any. */
    volatile @Nullable LocalTarget target;

    Region(RemoteKey key, MemorySegment memory, @Nullable Mapping mapping, Offload offload) {
        this.offload = offload;
        this.key = key;
        this.memory = memory;
        this.mapping = mapping;
    }

    public RemoteKey key() {
        return key;
    }

    public MemorySegment memory() {
        return memory;
    }

    /** Lets the ranks of a job send slices. They address the target's memory, which need not lie in this region. */
    public void serveSlices(LocalTarget newTarget) {
        target = newTarget;
    }

    RmaStatus check(long offset, long length, boolean writing) {
        if (!memory.scope().isAlive()) {
            return RmaStatus.UNKNOWN_KEY;
        }
        if (offset < 0 || length < 0 || length > memory.byteSize() - offset) {
            return RmaStatus.OUT_OF_RANGE;
        }
        return writing && memory.isReadOnly() ? RmaStatus.READ_ONLY : RmaStatus.DONE;
    }

    void revoke() {
        offload.close();
        replies.forEach(Transfer::abandon);
        if (mapping != null) {
            mapping.revoke();
            mapping.close();
        }
    }
}
