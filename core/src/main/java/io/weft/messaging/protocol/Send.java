package io.weft.messaging.protocol;

import io.weft.transport.Link;

/** A message on its way out. It is done when its buffer may be used again. */
public final class Send extends Transfer {
    /** What the send has to put on the link next. */
    enum Phase {
        START,
        MORE,
        DATA
    }

    private final Engine engine;
    Phase phase = Phase.START;
    boolean synchronous;
    long receiveId;

    Send(Engine engine) {
        this.engine = engine;
    }

    @Override
    public void release() {
        engine.sends.give(this);
    }

    /** Puts as much on the link as it takes. Returns true when the send has nothing more to put there for now. */
    boolean pump(Peer to, Link link) {
        try {
            return phase == Phase.START ? start(to, link) : stream(link);
        } catch (IllegalStateException | WrongThreadException e) {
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
            return engine.rendezvous.announce(this, link);
        }
        int piece = (int) Math.min(size, link.chunkBytes());
        if (!link.trySend(Frames.EAGER, context, tag, Frames.describe(signature, (int) size), data, 0, piece)) {
            return false;
        }
        phase = Phase.MORE;
        position = piece;
        end = size;
        receiveId = 0;
        return stream(link);
    }

    private boolean stream(Link link) {
        int kind = phase == Phase.MORE ? Frames.MORE : Frames.DATA;
        while (position < end) {
            boolean broken = failure() != null;
            int piece = broken ? 0 : (int) Math.min(end - position, link.chunkBytes());
            if (!link.trySend(broken ? Frames.BROKEN : kind, receiveId, 0, 0, data, position, piece)) {
                return false;
            }
            position = broken ? end : position + piece;
        }
        complete();
        return true;
    }
}
