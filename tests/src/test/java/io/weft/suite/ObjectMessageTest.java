package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Request;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class ObjectMessageTest extends Suite {
    private record Particle(String name, List<Double> place) implements Serializable {}

    @MpiTest(ranks = {1, 2})
    void anObjectOfAnySizeArrivesAsACopy(Communicator world) {
        for (Object sent : Arrays.asList(new Particle("π", List.of(1.0, 2.0)), null, "x".repeat(500_000))) {
            Request send = world.sendObjectAsync(sent, next(world), TAG);
            assertThat(world.receiveObject(Object.class, previous(world), TAG)).isEqualTo(sent);
            send.await();
        }
    }

    @MpiTest(ranks = {1, 3})
    void collectivesCarryObjects(Communicator world) {
        int root = world.size() - 1;
        List<String> all =
                IntStream.range(0, world.size()).mapToObj("ab"::repeat).toList();
        String own = all.get(world.rank());
        assertThat(world.broadcastObject(own, root)).isEqualTo(all.getLast());
        assertThat(world.allGatherObjects(own)).isEqualTo(all);
        assertThat(world.gatherObjects(own, root)).isEqualTo(world.rank() == root ? all : List.of());
        assertThat(world.scatterObjects(world.rank() == root ? all : null, root))
                .isEqualTo(own);
    }

    @MpiTest(ranks = 3)
    void anObjectThatCannotBeSerializedLeavesNoRankWaiting(Communicator world) {
        Object own = world.rank() == 1 ? new Object() : "fine";
        ErrorClass expected = world.rank() == 1 ? ErrorClass.SERIALIZATION : ErrorClass.PEER_FAILED;
        String phrase = world.rank() == 1 ? "java.lang.Object does not implement Serializable" : "rank 1 could not";
        assertFails(expected, () -> world.broadcastObject(own, 1), phrase);
        assertFails(expected, () -> world.allGatherObjects(own), phrase);
        assertFails(expected, () -> world.scatterObjects(List.of("a", own, "c"), 1), phrase);
        assertThat(world.allReduce(1, Op.SUM)).isEqualTo(3);
    }

    @MpiTest
    void theWrongKindOfMessageIsNamed(Communicator world) {
        world.send(new int[] {4}, next(world), TAG);
        assertFails(
                ErrorClass.TYPE,
                () -> world.receiveObject(String.class, previous(world), TAG),
                "1 int",
                "not an object");
        assertThat(world.receiveInts(previous(world), TAG)).containsExactly(4);
        world.sendObject(4, next(world), TAG);
        assertFails(
                ErrorClass.TYPE, () -> world.receiveObject(String.class, previous(world), TAG), "String", "Integer");
    }

    @MpiTest
    void theFilterRefusesWhatItDoesNotAllow(Communicator world) {
        world.sendObject(new javax.naming.CompositeName(), next(world), TAG);
        assertFails(
                ErrorClass.SERIALIZATION,
                () -> world.receiveObject(List.class, previous(world), TAG),
                "javax.naming.CompositeName",
                "object_filter=");
    }

    @MpiTest
    void anObjectTooDeepForTheStackIsAnError(Communicator world) {
        Object deep = Stream.iterate(new Object[0], inner -> new Object[] {inner})
                .skip(100_000)
                .findFirst()
                .orElseThrow();
        assertFails(ErrorClass.SERIALIZATION, () -> world.sendObject(deep, next(world), TAG), "StackOverflowError");
    }
}
