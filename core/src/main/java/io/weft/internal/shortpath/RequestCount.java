package io.weft.internal.shortpath;

/** How many of a rank's requests the program has neither awaited nor freed. The engine's lock guards it. */
public final class RequestCount {
    public int unawaited;
}
