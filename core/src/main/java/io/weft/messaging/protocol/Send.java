package io.weft.messaging.protocol;

import io.weft.transport.Link;

/** A message on its way out. It is done when its buffer may be used again. */
public final class Send extends Transfer {
    /** What the send has to put on the link next. */
    enum Phase {
        START,
        MORE,
        DATA,
        /** Frames of an overlay, with the context and the tag as their first words and the signature as their kind. */
        PIECES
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
        forgetPeer(engine);
        engine.sends.give(this);
    }

    @Override
    public boolean cancel(Failure cause) {
        boolean withdrawn = phase == Phase.START && peer().outbox.withdraw(this);
        if (withdrawn) {
            fail(cause);
        }
        return withdrawn;
    }

    /** Puts as much on the link as it takes. Returns true when the send has nothing more to put there for now. */
    boolean pump(Peer to, Link link) {
        try {
            if (phase == Phase.PIECES) {
                return sendPieces(link);
            }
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

    private boolean sendPieces(Link link) {
        do {
            boolean broken = failure() != null;
            int piece = broken ? 0 : (int) Math.min(size - position, link.chunkBytes());
            long remaining = broken ? Overlay.BROKEN_OFF : size - position;
            if (!link.trySend(signature, context, tag + position, remaining, data, position, piece)) {
                return false;
            }
            position = broken ? size : position + piece;
        } while (position < size);
        complete();
        return true;
    }
}
