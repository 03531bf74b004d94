package io.weft.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.internal.buffer.Span;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.mpi.Packing;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An input that overlaps the output is copied first, whatever their datatypes. */
class OverlapTest {
    private static Buf strided(int[] array, int first, int stride, int count) {
        return Buf.of(array).as(Datatype.INT.vector(count, 1, stride), 1, (long) first * Integer.BYTES);
    }

    @Test
    void stridedBuffersMayOverlapAnywhere() {
        int count = 5000;
        for (int seed = 0; seed < 60; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            int[] starts = random.ints(2, 0, 12).toArray();
            int[] strides = random.ints(2, 1, 5).toArray();
            int[] array = IntStream.range(0, 5 * count).toArray();
            int[] expected = array.clone();
            for (int i = 0; i < count; i++) {
                expected[starts[1] + i * strides[1]] = array[starts[0] + i * strides[0]];
            }
            Packing.pack(strided(array, starts[0], strides[0], count), strided(array, starts[1], strides[1], count));
            assertThat(array).as("seed " + seed).isEqualTo(expected);
        }
    }

    @Test
    void twoColumnsOfAGridNeedNoCopy() {
        int[] grid = new int[100];
        Span column = Span.of(strided(grid, 1, 10, 10));
        assertThat(column.overlaps(Span.of(strided(grid, 9, 10, 10)))).isFalse();
        assertThat(column.overlaps(Span.of(strided(grid, 11, 10, 9)))).isTrue();
    }
}
