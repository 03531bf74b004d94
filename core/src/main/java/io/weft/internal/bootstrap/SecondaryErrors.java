package io.weft.internal.bootstrap;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Recognizes the errors that another rank's failure may have caused. That rank was killed, or has thrown and makes
 * collective calls as it closes its resources.
 */
public final class SecondaryErrors {
    private static final Set<ErrorClass> CLASSES =
            Set.of(ErrorClass.PEER_FAILED, ErrorClass.MISMATCH, ErrorClass.DEADLOCK);
    private static final int MOST_CAUSES = 16;

    private SecondaryErrors() {}

    public static boolean is(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .anyMatch(cause -> cause instanceof WeftException weft && CLASSES.contains(weft.errorClass()));
    }
}
