package io.weft.internal.tag;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.internal.config.SingleCopy;
import org.junit.jupiter.api.Test;

class CopyChoiceTest {
    private static final long BYTES = 1 << 20;

    private final CopyChoice choice = new CopyChoice(SingleCopy.AUTO);
    private long now = 1;

    @Test
    void itFollowsTheFasterWayWhenTheMachineChanges() {
        assertThat(singleCopiesIn1000(80_000, 40_000)).isLessThan(50);
        assertThat(singleCopiesIn1000(80_000, 300_000)).isGreaterThan(940);
        assertThat(singleCopiesIn1000(80_000, 40_000)).isLessThan(80);
    }

    @Test
    void onePauseDoesNotChangeItsMind() {
        singleCopiesIn1000(80_000, 40_000);
        choice.record(false, BYTES, now, now + 50_000_000);
        assertThat(choice.prefersSingleCopy(BYTES)).isFalse();
    }

    private int singleCopiesIn1000(long singleNanos, long doubleNanos) {
        int singles = 0;
        for (int i = 0; i < 1000; i++) {
            boolean single = choice.prefersSingleCopy(BYTES);
            long start = now;
            now += single ? singleNanos : doubleNanos;
            choice.record(single, BYTES, start, now);
            singles += single ? 1 : 0;
        }
        return singles;
    }
}
