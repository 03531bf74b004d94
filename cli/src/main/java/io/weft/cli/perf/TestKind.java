package io.weft.cli.perf;

import java.util.Locale;

/** The tests, by the names that they have in {@code ucx_perftest}. */
public enum TestKind {
    TAG_LAT(TrafficPattern.PING_PONG),
    TAG_BW(TrafficPattern.ONE_WAY),
    UCP_AM_LAT(TrafficPattern.PING_PONG),
    UCP_AM_BW(TrafficPattern.ONE_WAY),
    STREAM_LAT(TrafficPattern.PING_PONG),
    STREAM_BW(TrafficPattern.ONE_WAY),
    UCP_PUT_LAT(TrafficPattern.PING_PONG),
    UCP_PUT_BW(TrafficPattern.ONE_WAY),
    UCP_GET(TrafficPattern.ONE_BY_ONE),
    UCP_FADD(TrafficPattern.ONE_BY_ONE),
    UCP_CSWAP(TrafficPattern.ONE_BY_ONE);

    /** How the client's operations follow each other. */
    enum TrafficPattern {
        /** Each is answered by one of the server's, and counts as half of the round trip. */
        PING_PONG,
        /** A window of them is under way. */
        ONE_WAY,
        /** Each is awaited. */
        ONE_BY_ONE
    }

    final TrafficPattern pattern;

    TestKind(TrafficPattern pattern) {
        this.pattern = pattern;
    }

    boolean isAtomic() {
        return this == UCP_FADD || this == UCP_CSWAP;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
