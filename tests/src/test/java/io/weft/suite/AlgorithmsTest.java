package io.weft.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.internal.config.Setting;
import io.weft.internal.config.ValueType;
import io.weft.memory.Op;
import io.weft.mpi.Mpi;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every algorithm of every collective, forced by its setting, at 1 to 9 ranks. */
class AlgorithmsTest {
    private static final Map<String, Consumer<Trial>> CALLS = Map.of(
            "barrier_algorithm",
            Trial::barrier,
            "broadcast_algorithm",
            Trial::broadcast,
            "reduce_algorithm",
            Trial::reduce,
            "allreduce_algorithm",
            Trial::allReduce,
            "reduce_scatter_algorithm",
            Trial::reduceScatter,
            "gather_algorithm",
            Trial::gather,
            "scatter_algorithm",
            Trial::scatter,
            "allgather_algorithm",
            Trial::allGather,
            "alltoall_algorithm",
            Trial::allToAll);

    /** Taken from the table of settings, so that a new algorithm cannot go untested. */
    static Stream<Arguments> algorithms() {
        return Setting.ALL.stream()
                .filter(setting -> setting.name().endsWith("_algorithm"))
                .flatMap(setting -> ((ValueType.Choice<?>) setting.type())
                        .words().stream().map(choice -> Arguments.of(setting.name(), choice)));
    }

    @ParameterizedTest
    @MethodSource("algorithms")
    void agreesWithSerialCode(String setting, String algorithm) {
        for (int ranks = 1; ranks <= 9; ranks++) {
            Mpi.run(ranks, Map.of(setting, algorithm), world -> Trial.repeat(world, 1, CALLS.get(setting)));
        }
    }

    @Test
    void scansAgreeWithSerialCode() {
        for (int ranks = 1; ranks <= 9; ranks++) {
            Mpi.run(ranks, world -> {
                Trial.repeat(world, 1, Trial::scan);
                Trial.repeat(world, 1, Trial::exclusiveScan);
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shared", "doubling", "halving"})
    void allRanksGetTheSameBitsFromAFloatingPointSum(String algorithm) {
        Mpi.run(7, Map.of("allreduce_algorithm", algorithm), world -> {
            for (int count : new int[] {1, 100, 30_000}) {
                double[] values = new SplittableRandom(world.rank())
                        .doubles(count)
                        .map(x -> Math.exp(40 * x))
                        .toArray();
                world.allReduce(values, Op.SUM);
                assertThat(Arrays.equals(values, world.broadcastObject(values, 0)))
                        .isTrue();
            }
        });
    }
}
