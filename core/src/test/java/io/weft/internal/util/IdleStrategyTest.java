package io.weft.internal.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdleStrategyTest {
    @ParameterizedTest
    @CsvSource({"1, 100", "32, 100", "320, 1000", "640, 2000", "6400, 2000"})
    void theMoreRanksShareACoreTheLongerEachSleeps(int ranksPerCore, long longestMillis) {
        IdleStrategy strategy =
                IdleStrategy.forRanks(ranksPerCore * Runtime.getRuntime().availableProcessors(), true, 0);
        assertThat(Duration.ofNanos(strategy.napNanos(Long.MAX_VALUE))).hasMillis(longestMillis);
    }
}
