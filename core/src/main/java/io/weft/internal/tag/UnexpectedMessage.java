package io.weft.internal.tag;

import static java.util.Objects.requireNonNull;

import io.weft.internal.buffer.Span;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message that came before its receive: the bytes of an eager one, or the RTS of a rendezvous. It has a failure if the rest of its bytes will never come. */
public final class UnexpectedMessage extends Envelope {
    @Nullable
    Peer peer;

    /** The neighbors in the order of arrival. */
    @Nullable
    UnexpectedMessage earlier;

    @Nullable
    UnexpectedMessage later;

    /** The sender's number for a rendezvous, or 0 for an eager message. */
    long sendId;

    long address;
    long key;
    /** The bytes of an eager message, or the key of the device memory that a rendezvous comes from. */
    final MemorySegment payload;

    long received;

    /** Its places in the indexes of the {@link UnexpectedQueue}. */
    private final List<MatchTable.Node<UnexpectedMessage>> nodes = new ArrayList<>(0);

    UnexpectedMessage(int capacity) {
        payload = capacity == 0 ? MemorySegment.NULL : MemorySegment.ofArray(new byte[capacity]);
    }

    MatchTable.Node<UnexpectedMessage> node(int index) {
        while (nodes.size() <= index) {
            nodes.add(new MatchTable.Node<>(this));
        }
        return nodes.get(index);
    }

    /** Tells whether all its bytes are here. */
    public boolean isWhole() {
        return sendId == 0 && received == size;
    }

    public Peer sender() {
        return requireNonNull(peer);
    }

    /** Copies a whole message to a buffer that holds it. */
    public void copyTo(Span buffer) {
        buffer.write(0, payload, 0, size);
    }
}
