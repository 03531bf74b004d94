package io.weft.internal.tag;

import io.weft.internal.progress.Completion;
import io.weft.internal.util.Log;
import io.weft.internal.util.Secret;
import org.jspecify.annotations.Nullable;

/** Tells an engine about the peers that it knows only by their identity. */
public interface PeerDirectory {
    /** Returns what the peer's {@link TagEngine#address()} returned. It may wait for that, and may throw. */
    byte[] addressOf(long peer);

    /** Returns the secret that the peer asks for, which mostly is this engine's own. */
    default Secret secretOf(long peer, Secret own) {
        return own;
    }

    /** Returns the name by which errors speak of the peer, such as {@code rank 5}. */
    String nameOf(long peer);

    /** Returns what is to be laid over a peer that the engine has just met, if anything. */
    default @Nullable ConnectionHandler connectionFor(Peer peer) {
        return null;
    }

    /** Returns what the loss of a peer is to be reported as. It may wait to find out. */
    default Completion.Failure classifyLoss(long peer, Completion.Failure seen) {
        return seen;
    }

    /** Returns the same loss in words that name its cause. It may ask the launcher, so only an error calls for it. */
    default Completion.Failure explain(long peer, Completion.Failure seen) {
        return seen;
    }

    /** Is called a few times a second while the engine is polled. */
    default void audit() {}

    /** Returns the log of the engine with this identity. */
    default Log logOf(long own, Log.Level threshold) {
        return new Log(nameOf(own), threshold);
    }
}
