package io.weft.transport.local;

import io.weft.base.Doorbell;
import io.weft.base.Words;
import io.weft.transport.Host;
import io.weft.transport.ring.InboxMemory;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** A rank's inbox on a {@link Switchboard}. The first peer to connect makes its memory, and the collector frees it. */
final class Mailbox {
    private final Host owner;
    private final int neighbors;
    private volatile @Nullable InboxMemory memory;
    private boolean closed;

    Mailbox(Host owner, int neighbors) {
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
