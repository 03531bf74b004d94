package io.weft.internal.rma;

import io.weft.internal.progress.Completion;
import io.weft.internal.tag.Peer;
import io.weft.internal.tag.RmaHandler;
import io.weft.internal.tag.TagEngine;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Remote memory access with one peer, in both directions. It needs the engine's lock. */
public final class RmaEndpoint implements RmaHandler {
    final TagEngine engine;
    final Peer peer;
    final Origin origin;
    final Set<RemoteRegion> mapped = new HashSet<>();
    private final Responder responder;

    RmaEndpoint(RmaEngine rma, Peer peer) {
        this.engine = rma.engine;
        this.peer = peer;
        this.origin = new Origin(engine, peer);
        this.responder = new Responder(rma, peer);
    }

    public Origin origin() {
        return origin;
    }

    public void unmapAll() {
        List.copyOf(mapped).forEach(RemoteRegion::unmap);
    }

    @Override
    public boolean onFrame(int kind, long a, long b, long c, MemorySegment memory, long offset, int length) {
        return (kind == RmaFrames.REPLY || kind == RmaFrames.POLL_REPLY)
                ? origin.onReply(a, b, c, memory, offset, length)
                : responder.onFrame(kind, a, b, c, memory, offset, length);
    }

    @Override
    public void onFailure(Completion.Failure cause) {
        origin.breakOff(cause);
    }

    @Override
    public boolean isIdle() {
        return origin.isIdle();
    }

    @Override
    public boolean isOffloading() {
        return origin.isOffloading();
    }
}
