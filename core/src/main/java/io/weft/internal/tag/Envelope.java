package io.weft.internal.tag;

import io.weft.internal.progress.Completion;

/** What is known of a message apart from its bytes.  */
public abstract class Envelope extends Completion {
    long context;
    long tag;
    int signature;
    long size;

    Envelope() {}

    final void describe(long newContext, long newTag, int newSignature, long newSize) {
        context = newContext;
        tag = newTag;
        signature = newSignature;
        size = newSize;
    }

    public final long tag() {
        return tag;
    }

    /** Returns the word by which the sender described the message. Matching does not look at it. */
    public final int signature() {
        return signature;
    }

    /** Returns the number of bytes that were sent, which may be more than a receive could take. */
    public final long size() {
        return size;
    }

    public final long context() {
        return context;
    }
}
