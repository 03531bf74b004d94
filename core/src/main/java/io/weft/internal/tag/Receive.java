package io.weft.internal.tag;

import io.weft.internal.buffer.Span;
import io.weft.internal.progress.Wait;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A buffer that waits for a message. Once it is done, its envelope is that of the message. */
public final class Receive extends Transfer {
    private final TagEngine engine;

    /** The bits of the tag that must match. */
    long mask;

    /** Its neighbors among the posted receives. */
    @Nullable
    Receive earlier;

    @Nullable
    Receive later;

    /** Whether it matches only the messages of its peer, and so waits in that peer's own queue. */
    boolean directed;

    /** Whether its message was reserved before it began. No other receive could get that any more. */
    boolean claimed;

    /** Orders this receive among those that are posted. */
    long sequence;

    final MatchTable.Node<Receive> node = new MatchTable.Node<>(this);

    /** When the data of a rendezvous was asked for, if that is being timed, or else 0. */
    long askedAt;

    /** Whether the sender's memory was copied to the buffer. If the receive fails, that may have been other data. */
    boolean hasReadSender;

    private @Nullable Staging staging;

    /** What has come for a buffer that is confined to another thread than the one that polls. */
    private record Staging(Span buffer, long start, List<MemorySegment> pieces) {
        Staging(Span buffer, long start) {
            this(buffer, start, new ArrayList<>());
        }

        void add(MemorySegment memory, long offset, long length) {
            pieces.add(MemorySegment.ofArray(memory.asSlice(offset, length).toArray(ValueLayout.JAVA_BYTE)));
        }

        void copyToBuffer() {
            long position = start;
            for (MemorySegment piece : pieces) {
                buffer.write(position, piece, 0, piece.byteSize());
                position += piece.byteSize();
            }
        }
    }

    Receive(TagEngine engine) {
        this.engine = engine;
    }

    /** Returns the size of the buffer. A longer message is cut to it. */
    public long capacity() {
        return data.bytes();
    }

    @Override
    public @Nullable Failure conclude() {
        if (staging != null) {
            unstage(staging);
        }
        return failure();
    }

    private void unstage(Staging staged) {
        staging = null;
        try {
            staged.copyToBuffer();
        } catch (IllegalStateException | WrongThreadException e) {
            loseBuffer(e);
        }
    }

    @Override
    public void release() {
        staging = null;
        directed = false;
        claimed = false;
        forgetPeer(engine);
        engine.receives.give(this);
    }

    @Override
    public void abandon() {
        super.abandon();
        boolean _ = withdraw();
    }

    @Override
    public boolean cancel(Failure cause) {
        boolean withdrawn = withdraw();
        if (withdrawn) {
            fail(cause);
        }
        return withdrawn;
    }

    @Override
    public boolean explain(List<Wait> waits) {
        if (!isMet()) {
            waits.add(Wait.forMessage(peerId(), context, tag, mask));
        }
        return true;
    }

    /** Takes it back without ending it, and returns false if it has a message already. */
    public boolean withdraw() {
        return (directed ? peer().directedReceives() : engine.matcher.posted).remove(this);
    }

    /** Undoes {@link #withdraw}. It is then the newest receive. */
    public void repost() {
        if (directed) {
            engine.postDirected(this);
        } else {
            engine.post(this);
        }
    }

    /** Ends a receive that has been withdrawn. */
    public void cancelWithdrawn(Failure cause) {
        fail(cause);
    }

    @Override
    void fail(Failure cause) {
        MemorySegment buffer = hasReadSender && failure() == null ? data.segment() : null;
        if (buffer != null && data.obstacle(true) == null) {
            buffer.asSlice(data.offset(), end).fill((byte) 0);
        }
        super.fail(cause);
    }

    @Override
    public boolean isConfined() {
        return staging != null || super.isConfined();
    }

    public boolean isClaimed() {
        return claimed;
    }

    public boolean isDirected() {
        return directed;
    }

    /** Tells whether it is for any peer, and has no message yet. */
    public boolean lacksSender() {
        return peer == null && !isMet();
    }

    void prepare(long newContext, long newTag, long newMask, Span buffer) {
        reset(buffer);
        hasReadSender = false;
        context = newContext;
        tag = newTag;
        mask = newMask;
    }

    @SuppressWarnings("ReferenceEquality") // Storing a reference costs a write barrier, and it is mostly the same.
    void expect(@Nullable Peer from) {
        if (peer != from) {
            peer = from;
        }
    }

    boolean accepts(long messageContext, long messageTag) {
        return context == messageContext && ((tag ^ messageTag) & mask) == 0;
    }

    /** Binds the receive to a message, of which {@code coming} bytes will be passed to {@link #append}. */
    void match(Peer sender, long messageTag, int messageSignature, long messageSize, long coming) {
        describe(context, messageTag, messageSignature, messageSize);
        if (!sender.equals(peer)) {
            peer = sender;
        }
        end = coming;
    }

    /** Takes the next piece of the message, and returns true if that was the last. */
    boolean append(MemorySegment memory, long offset, long length) {
        long fitting = Math.min(length, capacity() - position);
        if (fitting > 0 && failure() == null) {
            try {
                if (staging == null) {
                    data.write(position, memory, offset, fitting);
                } else {
                    staging.add(memory, offset, fitting);
                }
            } catch (WrongThreadException confined) {
                staging = new Staging(data.snapshot(), position);
                staging.add(memory, offset, fitting);
            } catch (IllegalStateException e) {
                loseBuffer(e);
            }
        }
        position += length;
        if (position < end) {
            return false;
        }
        complete();
        return true;
    }
}
