package io.weft.internal.tag;

import io.weft.internal.progress.Completion;
import java.lang.foreign.MemorySegment;

/** Takes the frames of remote memory access that one peer sends. */
public interface RmaHandler {
    /** Kinds of frame from here on are its own. */
    int FIRST_KIND = 32;

    /** Frames of these kinds only look for a change. They are not counted, so that polling is not taken for progress. */
    int FIRST_POLLING_KIND = 48;

    /** In place of the remaining bytes of {@link TagEngine#sendPieces}: the sender has lost its buffer. */
    long BROKEN_OFF = -1;

    /** Returns false if the frame makes no sense. */
    boolean onFrame(int kind, long a, long b, long c, MemorySegment memory, long offset, int length);

    /** Learns that the peer is lost. */
    void onFailure(Completion.Failure cause);

    /** Tells whether no access of this side is under way. */
    boolean isIdle();

    /** Tells whether an RDMA device is working on an access, which no count of frames shows. */
    boolean isOffloading();
}
