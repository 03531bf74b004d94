package io.weft.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Contents that a receiver can work out for itself. */
public final class Data {
    private Data() {}

    public static byte[] bytes(long seed, int count) {
        byte[] bytes = new byte[count];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    public static long[] longs(long seed, int count) {
        return new SplittableRandom(seed).longs(count).toArray();
    }

    /** Compares long arrays quickly, and on failure names the first index that differs. */
    public static void assertSame(Object what, long[] actual, long[] expected) {
        assertThat(Arrays.mismatch(actual, expected))
                .as("first wrong index of %s", what)
                .isEqualTo(-1);
    }

    public static void assertSame(Object what, byte[] actual, byte[] expected) {
        assertThat(Arrays.mismatch(actual, expected))
                .as("first wrong index of %s", what)
                .isEqualTo(-1);
    }
}
