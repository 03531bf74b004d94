package io.weft.suite;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.mpi.Communicator;
import io.weft.mpi.Request;
import io.weft.testing.Data;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

class RequestTest extends Suite {
    @MpiTest(ranks = {1, 3})
    void thousandsOfRequestsEndWithTheirOwnMessages(Communicator world) {
        int count = 5000;
        int[] sent = IntStream.range(0, count).toArray();
        int[] got = new int[count];
        List<Request> requests = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            requests.add(world.receiveAsync(Buf.of(got, i, 1), previous(world), i));
            requests.add(world.sendAsync(Buf.of(sent, count - 1 - i, 1), next(world), count - 1 - i));
        }
        Request.awaitAll(requests);
        assertThat(got).isEqualTo(sent);
        assertThat(requests).noneMatch(Request::isActive);
    }

    @MpiTest(ranks = 1)
    void anyReportsEachRequestOnce(Communicator world) {
        Request[] requests = {receive(world, 0), null, receive(world, 2)};
        assertThat(Request.testAny(requests)).isEmpty();
        world.send(Buf.EMPTY, 0, 2);
        assertThat(Request.awaitAny(requests)).isEqualTo(2);
        assertThat(Request.testAny(requests)).isEmpty();
        world.send(Buf.EMPTY, 0, 0);
        assertThat(Request.testAny(requests)).hasValue(0);
        assertThat(Request.awaitAny(requests)).isEqualTo(Request.NONE);
        assertThat(Request.testAny(requests)).hasValue(Request.NONE);
        assertThat(requests[2].await().tag()).isEqualTo(2);
    }

    @MpiTest(ranks = 1)
    void someReportsAllThatHaveEnded(Communicator world) {
        Request[] requests = {receive(world, 0), receive(world, 1), receive(world, 2)};
        assertThat(Request.testSome(requests)).isEmpty();
        world.send(Buf.EMPTY, 0, 2);
        world.send(Buf.EMPTY, 0, 0);
        assertThat(Request.testSome(requests)).containsExactly(0, 2);
        world.send(Buf.EMPTY, 0, 1);
        assertThat(Request.awaitSome(requests)).containsExactly(1);
        assertThat(Request.awaitSome(requests)).isEmpty();
    }

    @MpiTest(ranks = 1)
    void testAllReportsAllOrNone(Communicator world) {
        Request[] requests = {receive(world, 0), receive(world, 1)};
        world.send(Buf.EMPTY, 0, 0);
        assertThat(Request.testAll(requests)).isFalse();
        assertThat(requests).allMatch(Request::isActive);
        world.send(Buf.EMPTY, 0, 1);
        assertThat(Request.testAll(requests)).isTrue();
        assertThat(requests).noneMatch(Request::isActive);
    }

    @MpiTest
    void testingAloneMovesALongMessage(Communicator world) {
        long[] got = new long[500_000];
        Request receive = world.receiveAsync(got, previous(world), TAG);
        Request send = world.sendAsync(Data.longs(world.rank(), got.length), next(world), TAG);
        while (!(receive.test() && send.test())) {
            Thread.onSpinWait();
        }
        Data.assertSame("the message", got, Data.longs(previous(world), got.length));
    }

    @MpiTest(ranks = 1)
    void aFailedRequestDoesNotKeepTheOthersFromEnding(Communicator world) {
        int[] got = new int[1];
        Request tooShort = receive(world, 0);
        Request fine = world.receiveAsync(got, 0, 1);
        world.send(new int[] {1}, 0, 0);
        world.send(new int[] {9}, 0, 1);
        assertFails(ErrorClass.TRUNCATED, () -> Request.awaitAll(tooShort, fine), "truncated");
        assertThat(got).containsExactly(9);
        assertThat(fine.isActive()).isFalse();
        assertFails(ErrorClass.TRUNCATED, tooShort::await, "truncated");
    }

    @MpiTest
    void aHeapArrayMayMoveWhileItsRequestIsUnderWay(Communicator world) {
        long[] got = new long[100_000];
        Request receive = world.receiveAsync(got, previous(world), TAG);
        Request send = world.sendAsync(Data.longs(world.rank(), got.length), next(world), TAG);
        System.gc();
        Request.awaitAll(receive, send);
        Data.assertSame("the message", got, Data.longs(previous(world), got.length));
    }

    private static Request receive(Communicator world, int tag) {
        return world.receiveAsync(Buf.EMPTY, 0, tag);
    }
}
