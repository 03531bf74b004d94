package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.AttributeKey;
import io.weft.mpi.Communicator;
import io.weft.mpi.Group;
import io.weft.mpi.Session;
import io.weft.mpi.Similarity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Groups, the communicators made of them, and what a communicator carries. */
class GroupTest extends Suite {
    private static int[] members(Group group, Communicator world) {
        return IntStream.range(0, group.size())
                .map(rank -> group.translate(rank, world.group()).orElseThrow())
                .toArray();
    }

    @MpiTest(ranks = 4)
    void groupsKeepTheOrderThatTheStandardGives(Communicator world) {
        Group all = world.group();
        Group first = all.include(3, 1, 0);
        Group second = all.include(2, 0, 3);
        assertThat(members(first.union(second), world)).containsExactly(3, 1, 0, 2);
        assertThat(members(first.intersection(second), world)).containsExactly(3, 0);
        assertThat(members(first.difference(second), world)).containsExactly(1);
        assertThat(members(first.exclude(1), world)).containsExactly(3, 0);
        assertThat(members(all.includeRanges(new int[] {3, 0, -2}, new int[] {0, 0, 1}), world))
                .containsExactly(3, 1, 0);
        assertThat(members(all.excludeRanges(new int[] {0, 3, 2}), world)).containsExactly(1, 3);
        assertThat(first.translate(1, second)).isEmpty();
        assertThat(first.compare(all.exclude(2))).isEqualTo(Similarity.SIMILAR);
        assertThat(first.compare(second)).isEqualTo(Similarity.UNEQUAL);
        assertThat(all.include().compare(Group.EMPTY)).isEqualTo(Similarity.IDENTICAL);
        assertFails(ErrorClass.RANK, () -> all.include(1, 1), "1");
        assertFails(ErrorClass.RANK, () -> all.include(4), "4");
    }

    @MpiTest(ranks = 4)
    void aCommunicatorIsMadeOfAGroupWithOrWithoutTheOthers(Communicator world) {
        Group group = world.group().include(3, 1);
        Optional<Communicator> byAll = world.create(group);
        assertThat(byAll.isPresent()).isEqualTo(world.rank() % 2 == 1);
        if (byAll.isPresent()) {
            Communicator byMembers = world.createAmong(group, TAG).orElseThrow();
            assertThat(byMembers.compare(byAll.get())).isEqualTo(Similarity.CONGRUENT);
            assertThat(world.compare(world)).isEqualTo(Similarity.IDENTICAL);
            assertThat(byMembers.allGatherObjects(world.rank())).containsExactly(3, 1);
        }
        assertThat(world.splitByHost(true, -world.rank()).orElseThrow().rank()).isEqualTo(3 - world.rank());
    }

    @MpiTest(ranks = 3)
    void aSessionMakesCommunicatorsWithoutOne(Communicator world) {
        Session session = world.mpi().openSession();
        Group all = session.group(Session.WORLD);
        assertThat(session.group("mpi://world")).isEqualTo(all);
        assertThat(session.communicator(all, "org.example.all").allReduce(1, Op.SUM))
                .isEqualTo(3);
        Group one = all.include(0);
        Group two = all.exclude(0);
        boolean alone = world.rank() == 0;
        Communicator inter = session.intercommunicator(alone ? one : two, 0, alone ? two : one, 0, "org.example.sides");
        assertThat(inter.allReduce(1, Op.SUM)).isEqualTo(alone ? 2 : 1);
        assertFails(ErrorClass.ARGUMENT, () -> session.group("mpi://NONE"), "mpi://WORLD");
        session.close();
        assertFails(ErrorClass.STATE, () -> session.group(Session.SELF), "closed");
    }

    @MpiTest
    void attributesAreCopiedAndDisposedOfByTheirKeys(Communicator world) {
        List<Integer> disposed = new ArrayList<>();
        AttributeKey<Integer> counting = new AttributeKey<>(value -> Optional.of(value + 1), disposed::add);
        AttributeKey<String> staying = new AttributeKey<>();
        try (Communicator original = world.duplicate()) {
            original.attributes().put(counting, 1);
            original.attributes().put(counting, 10);
            original.attributes().put(staying, "here");
            original.setName("original");
            original.setInfo(Map.of("hint", "kept"));
            try (Communicator copy = original.duplicate()) {
                assertThat(copy.attributes().get(counting)).hasValue(11);
                assertThat(copy.attributes().get(staying)).isEmpty();
                assertThat(copy.name()).isNotEqualTo(original.name());
            }
            assertThat(original.info()).containsEntry("hint", "kept");
        }
        assertThat(disposed).containsExactly(1, 11, 10);
    }

    @MpiTest
    void anErrorHandlerSeesEachErrorOnceAndPassesToDuplicates(Communicator world) {
        List<ErrorClass> seen = new ArrayList<>();
        Communicator parent = world.duplicate();
        parent.setErrorHandler((_, error) -> seen.add(error.errorClass()));
        Communicator child = parent.duplicate();
        assertFails(ErrorClass.RANK, () -> child.send(Buf.EMPTY, 9, TAG), "9");
        assertFails(ErrorClass.ROOT, () -> child.broadcast(Buf.EMPTY, 9), "9");
        child.send(new int[2], child.rank(), TAG);
        assertFails(
                ErrorClass.TRUNCATED,
                () -> child.receiveAsync(new int[1], child.rank(), TAG).await(),
                "2");
        assertThat(seen).containsExactly(ErrorClass.RANK, ErrorClass.ROOT, ErrorClass.TRUNCATED);
    }
}
