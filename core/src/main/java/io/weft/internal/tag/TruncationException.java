package io.weft.internal.tag;

import io.weft.ErrorClass;
import io.weft.WeftException;

/** A message was longer than its receive's buffer. It keeps the envelope, since C's status describes such a receive too. */
public final class TruncationException extends WeftException {
    private static final long serialVersionUID = 1L;

    public final int source;
    public final int tag;

    /** How many bytes the buffer got. */
    public final long bytes;

    public TruncationException(String message, int source, int tag, long bytes) {
        super(ErrorClass.TRUNCATED, message);
        this.source = source;
        this.tag = tag;
        this.bytes = bytes;
    }
}
