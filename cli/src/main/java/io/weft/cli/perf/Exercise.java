package io.weft.cli.perf;

import java.util.Locale;

/** The tests, by the names that they have in {@code ucx_perftest}. */
public enum Exercise {
    TAG_LAT(Rhythm.PING_PONG),
    TAG_BW(Rhythm.ONE_WAY),
    UCP_AM_LAT(Rhythm.PING_PONG),
    UCP_AM_BW(Rhythm.ONE_WAY),
    STREAM_LAT(Rhythm.PING_PONG),
    STREAM_BW(Rhythm.ONE_WAY),
    UCP_PUT_LAT(Rhythm.PING_PONG),
    UCP_PUT_BW(Rhythm.ONE_WAY),
    UCP_GET(Rhythm.ONE_BY_ONE),
    UCP_FADD(Rhythm.ONE_BY_ONE),
    UCP_CSWAP(Rhythm.ONE_BY_ONE);

    /** How the client's operations follow each other. */
    enum Rhythm {
        /** Each is answered by one of the server's, and counts as half of the round trip. */
        PING_PONG,
        /** A window of them is under way. */
        ONE_WAY,
        /** Each is awaited. */
        ONE_BY_ONE
    }

    final Rhythm rhythm;

    Exercise(Rhythm rhythm) {
        this.rhythm = rhythm;
    }

    boolean isAtomic() {
        return this == UCP_FADD || this == UCP_CSWAP;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
