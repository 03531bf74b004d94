package io.weft.internal.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LongMapTest {
    @ParameterizedTest
    @ValueSource(ints = {4, 50, 5000})
    void agreesWithAHashMap(int keys) {
        SplittableRandom random = new SplittableRandom(keys);
        LongMap<Integer> map = new LongMap<>();
        Map<Long, Integer> model = new HashMap<>();
        for (int step = 0; step < 50_000; step++) {
            long key = (long) random.nextInt(-keys, keys) << (step % 2 * 32);
            assertThat(map.get(key)).isEqualTo(model.get(key));
            if (random.nextBoolean()) {
                map.put(key, step);
                model.put(key, step);
            } else {
                map.remove(key);
                model.remove(key);
            }
        }
        assertThat(map.size()).isEqualTo(model.size());
        assertThat(new HashSet<>(map.values())).isEqualTo(new HashSet<>(model.values()));
    }
}
