package io.weft.internal.tag;

import io.weft.internal.progress.Wait;
import io.weft.internal.progress.Waiter;
import io.weft.internal.transport.Link;
import io.weft.internal.util.IdleStrategy;
import java.util.List;

/** A message on its way out. It is done when its buffer may be used again. */
public final class Send extends Transfer {
    /** What the send has to put on the link next. */
    enum Phase {
        START,
        MORE,
        DATA,
        /** Frames of remote memory access, with the context and the tag as their first words and the signature as their kind. */
        PIECES
    }

    private final TagEngine engine;
    Phase phase = Phase.START;
    boolean synchronous;
    boolean waitsForOwner;
    long receiveId;

    Send(TagEngine engine) {
        this.engine = engine;
    }

    @Override
    public void release() {
        forgetPeer(engine);
        engine.sends.give(this);
    }

    @Override
    public boolean cancel(Failure cause) {
        boolean withdrawn = phase == Phase.START && peer().pending.withdraw(this);
        if (withdrawn) {
            fail(cause);
        }
        return withdrawn;
    }

    /** Asks the receiver to drop a message whose RTS it has and has not matched. If it does, the send fails as cancelled. */
    public void requestCancel() {
        engine.rendezvous.sendCancel(this);
    }

    @Override
    public boolean explain(List<Wait> waits) {
        if (!isMet()) {
            waits.add(new Wait(Wait.Kind.RECEIVER, peerId(), context, tag, TagEngine.EXACT, ""));
        }
        return true;
    }

    /** Only the owner of a confined buffer can send from it, so that thread has to keep polling. */
    @Override
    public boolean subscribe(Waiter waiter) {
        return (isMet() || !data.isConfined()) && super.subscribe(waiter);
    }

    @Override
    public long longestNapNanos() {
        return isMet() || !data.isConfined() ? Long.MAX_VALUE : IdleStrategy.POLLING_NAP_NANOS;
    }

    /** Puts as much on the link as it takes. Returns true when the send has nothing more to put there for now. */
    boolean pump(Peer to, Link link) {
        if (waitsForOwner && failure() == null && data.isConfinedToAnotherThread()) {
            return false;
        }
        try {
            if (phase == Phase.PIECES) {
                return sendPieces(to, link);
            }
            return phase == Phase.START ? start(to, link) : stream(to, link);
        } catch (WrongThreadException confined) {
            waitsForOwner = true;
            return false;
        } catch (IllegalStateException e) {
            loseBuffer(e);
            return false;
        }
    }

    // The protocol is chosen only now, so that sends which were queued obey a throttle too.
    private boolean start(Peer to, Link link) {
        if (failure() != null) {
            complete();
            return true;
        }
        if (synchronous || !engine.eager.admits(to, size)) {
            return engine.rendezvous.sendRts(this, link);
        }
        int piece = (int) Math.min(size, link.chunkBytes());
        if (!to.credit.isAvailable()
                || !link.trySend(Frames.EAGER, context, tag, Frames.describe(signature, (int) size), data, 0, piece)) {
            return false;
        }
        to.countEager(context, tag, size);
        phase = Phase.MORE;
        position = piece;
        end = size;
        receiveId = 0;
        return stream(to, link);
    }

    private boolean stream(Peer to, Link link) {
        int kind = phase == Phase.MORE ? Frames.MORE : Frames.DATA;
        while (position < end) {
            boolean broken = failure() != null;
            int piece = broken ? 0 : (int) Math.min(end - position, link.chunkBytes());
            if (!to.counters.count(
                    link.trySend(broken ? Frames.BROKEN : kind, receiveId, 0, 0, data, position, piece))) {
                return false;
            }
            position = broken ? end : position + piece;
        }
        complete();
        return true;
    }

    private boolean sendPieces(Peer to, Link link) {
        do {
            boolean broken = failure() != null;
            int piece = broken ? 0 : (int) Math.min(size - position, link.chunkBytes());
            long remaining = broken ? RmaHandler.BROKEN_OFF : size - position;
            if (!to.counters.count(
                    signature, link.trySend(signature, context, tag + position, remaining, data, position, piece))) {
                return false;
            }
            position = broken ? size : position + piece;
        } while (position < size);
        complete();
        return true;
    }
}
