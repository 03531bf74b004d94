package io.weft.internal.util;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;

/** The versions of this build. */
public final class Version {
    /** Covers all that ranks exchange: frames, shared-memory layouts and the launcher's protocol. */
    public static final int WIRE = 3;

    private Version() {}

    public static String release() {
        try (InputStream text = requireNonNull(Version.class.getResourceAsStream("version.txt"))) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Refuses a peer that speaks another wire version. */
    public static void requireWire(int theirs, String peer) throws ProtocolException {
        if (theirs != WIRE) {
            throw new ProtocolException(peer + " speaks wire version " + theirs + " and this Weft speaks " + WIRE
                    + "; use one release of Weft on both sides");
        }
    }
}
