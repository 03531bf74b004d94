package io.weft.internal.tag;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.internal.buffer.Span;
import io.weft.internal.buffer.cuda.Pipeline;
import io.weft.internal.progress.Wait;
import io.weft.internal.transport.ExposedBuffer;
import org.jspecify.annotations.Nullable;

/** A send or a receive under way. Its owner waits until it is done, reads the outcome, and releases it. */
public abstract sealed class Transfer extends Envelope permits Send, Receive {
    /** Learns of a transfer's end in the middle of the engine's work. It may release the transfer, and starts none. */
    @FunctionalInterface
    public interface Observer {
        void onEnd(Transfer transfer);
    }

    // This also loads the class. The compiler inlines no method whose signature names one that is not loaded.
    private static final Failure GIVEN_UP = new Failure(ErrorClass.ABORTED, "it was given up");

    final Span data = new Span();

    /** How many bytes have moved, and how many are to move. */
    long position;

    long end;

    /** The transfer's number in a rendezvous. */
    long id;

    @Nullable
    Peer peer;

    /** What lets the peer read the buffer of a send. */
    @Nullable
    ExposedBuffer exposure;

    /** What moves the data of a rendezvous between device memory and its frames. */
    private @Nullable Pipeline pipeline;

    private @Nullable Observer observer;

    final void reset(Span buffer) {
        data.wrapSlice(buffer, 0, buffer.bytes());
        position = 0;
        reopen();
    }

    /** Learns that the first {@link #end} bytes of the buffer will pass through frames, in order. */
    final void beginStream() {
        if (data.isOnDevice()) {
            pipeline = new Pipeline(data.device(), data.offset(), end);
            data.wrap(pipeline, data.offset(), data.bytes());
        }
    }

    private void endStream() {
        if (pipeline != null) {
            pipeline.close();
            pipeline = null;
        }
    }

    /** Returns its failure or null, once it is done. The thread that has started it calls this before it reads the buffer. */
    public @Nullable Failure conclude() {
        return failure();
    }

    final long peerId() {
        return peer == null ? Wait.ANY_PEER : peer.id();
    }

    /** Tells whether only one thread can take it to its end, because of its buffer. */
    public boolean isConfined() {
        return !isMet() && data.isConfined();
    }

    /** Gives a transfer that is done back to the engine. The owner must not touch it again. */
    public abstract void release();

    /** Gives a transfer up, in place of releasing it. Its buffer is not touched again. */
    public void abandon() {
        recordFailure(GIVEN_UP);
        endStream();
    }

    /** Returns the other side, which a receive knows only once it has its message. */
    public final Peer peer() {
        return requireNonNull(peer);
    }

    /** Tells an observer of the end, at once if that has come. */
    public final void observe(Observer newObserver) {
        if (isMet()) {
            newObserver.onEnd(this);
        } else {
            observer = newObserver;
        }
    }

    public final @Nullable Observer observer() {
        return observer;
    }

    /** Ends the transfer with a failure if it has not begun, and tells whether it did. */
    public abstract boolean cancel(Failure cause);

    /** A pool would keep a worker's peers, which come and go, and all that their endpoints hold. */
    final void forgetPeer(TagEngine engine) {
        if (engine.host.policy().hasTransientPeers()) {
            peer = null;
        }
    }

    final void complete() {
        if (exposure != null) {
            exposure.close();
            exposure = null;
        }
        if (pipeline != null) {
            endStream();
        }
        data.forget();
        signal();
        Observer told = observer;
        if (told != null) {
            observer = null;
            told.onEnd(this);
        }
    }

    /** Records the first failure. The protocol goes on to its end without the buffer, to stay in step with the peer. */
    final void recordFailure(ErrorClass errorClass, String message) {
        recordFailure(new Failure(errorClass, message));
    }

    final void loseBuffer(RuntimeException cause) {
        recordFailure(ErrorClass.BUFFER, "the buffer was lost while it was in use: " + cause.getMessage());
    }

    void fail(Failure cause) {
        recordFailure(cause);
        complete();
    }
}
