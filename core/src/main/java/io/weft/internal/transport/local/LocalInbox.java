package io.weft.internal.transport.local;

import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.ring.InboxMemory;
import io.weft.internal.util.Doorbell;
import io.weft.internal.util.Words;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** A rank's inbox on a {@link LocalRegistry}. The first peer to connect makes its memory, and the collector frees it. */
final class LocalInbox {
    private final TransportContext owner;
    private final int neighbors;
    private volatile @Nullable InboxMemory memory;
    private boolean closed;

    LocalInbox(TransportContext owner, int neighbors) {
        this.owner = owner;
        this.neighbors = neighbors;
    }

    Doorbell doorbell() {
        return owner.doorbell();
    }

    @Nullable
    InboxMemory memoryIfMade() {
        return memory;
    }

    synchronized InboxMemory memory() {
        InboxMemory made = memory;
        if (made == null) {
            made = InboxMemory.create(Arena.ofAuto().allocate(InboxMemory.bytesFor(neighbors, 0), Words.PADDING), 0);
            memory = made;
        }
        if (closed) {
            made.markClosed();
        }
        return made;
    }

    synchronized void close() {
        closed = true;
        InboxMemory made = memory;
        if (made != null) {
            made.markClosed();
        }
    }
}
