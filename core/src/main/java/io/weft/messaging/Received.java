package io.weft.messaging;

import io.weft.internal.tag.Envelope;
import io.weft.internal.tag.Peer;

/** The status of a message: its sender, tag and size. */
public final class Received {
    private final Endpoint source;
    private final long tag;
    private final long byteSize;

    Received(Endpoint source, long tag, long byteSize) {
        this.source = source;
        this.tag = tag;
        this.byteSize = byteSize;
    }

    static Received of(Peer sender, Envelope message) {
        return new Received(Connection.of(sender).endpoint, message.tag(), message.size());
    }

    /** Returns the endpoint that leads back to the sender. */
    public Endpoint source() {
        return source;
    }

    /** Returns the whole tag that the sender gave, or the id of an active message. */
    public long tag() {
        return tag;
    }

    /** Returns the size of the message in bytes. */
    public long byteSize() {
        return byteSize;
    }

    @Override
    public String toString() {
        return byteSize + " bytes from " + source + " with tag " + tag;
    }
}
