package io.weft.internal.tag;

/** Counts what has passed between an engine and one peer. A message is counted by its first frame. */
public final class FrameCounters {
    long messagesOut;
    long messagesIn;
    long othersOut;
    long othersIn;
    private long lastContext;
    private long lastTag;
    private long lastSize;

    FrameCounters() {}

    void countMessage(long context, long tag, long size) {
        messagesOut++;
        lastContext = context;
        lastTag = tag;
        lastSize = size;
    }

    /** Counts a frame that begins no message, if the link has taken it, and tells whether it has. */
    boolean count(boolean taken) {
        othersOut += taken ? 1 : 0;
        return taken;
    }

    /** Is {@link #count(boolean)} for a frame of remote memory access. */
    boolean count(int kind, boolean taken) {
        return kind < RmaHandler.FIRST_POLLING_KIND ? count(taken) : taken;
    }

    public long messagesOut() {
        return messagesOut;
    }

    public long messagesIn() {
        return messagesIn;
    }

    public long framesIn() {
        return messagesIn + othersIn;
    }

    public long lastContext() {
        return lastContext;
    }

    public long lastTag() {
        return lastTag;
    }

    public long lastSize() {
        return lastSize;
    }
}
