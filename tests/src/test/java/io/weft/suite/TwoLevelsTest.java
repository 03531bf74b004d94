package io.weft.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.testing.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The collectives in two levels against serial code. Without shared memory, each JVM counts as a host. */
public class TwoLevelsTest {
    private static final List<Consumer<Trial>> CALLS =
            List.of(Trial::barrier, Trial::broadcast, Trial::reduce, Trial::allReduce, Trial::allGather);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "broadcast=tree reduce=tree allreduce=doubling allgather=bruck",
                "broadcast=scatter_allgather reduce=scatter_gather allreduce=halving allgather=ring"
            })
    void theyAgreeWithSerialCodeWhereverTheRanksLie(String algorithms) {
        List<String> words = new ArrayList<>(List.of("-np", "7", "--ranks-per-jvm", "3", "-x", "UCX_TLS=tcp"));
        words.add("-J=" + Command.QUICK_START);
        for (String choice : algorithms.split(" ", -1)) {
            words.add("-J=-Dweft." + choice.replace("=", "_algorithm="));
        }
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), TwoLevelsTest.class.getName()));
        assertThat(Command.of("bin/mpirun", words).run().succeeded().lines())
                .hasSize(7)
                .containsOnly("passed");
    }

    public static void main(String[] arguments) {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            int rank = world.rank();
            for (Communicator ranks :
                    List.of(world, world.split(0, -rank), world.split(0, rank % 3), world.split(rank % 2, 0))) {
                CALLS.forEach(call -> Trial.repeat(ranks, 1, call));
            }
            System.out.println("passed");
        }
    }
}
