package io.weft.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.mpi.Communicator;
import io.weft.mpi.Request;
import io.weft.mpi.SendMode;
import java.util.Arrays;
import java.util.stream.IntStream;

class DisconnectTest extends Suite {
    private static final int COUNT = 100_000;

    private static int[] data() {
        return IntStream.range(0, COUNT).toArray();
    }

    @MpiTest
    void aDisconnectDoesNotWaitForSendsOnOtherCommunicators(Communicator world) {
        Communicator other = world.duplicate();
        world.send(Buf.of(data()), next(world), TAG, SendMode.BUFFERED);
        world.sendAsync(Buf.of(data()), next(world), TAG).free();
        other.disconnect();
        assertThat(world.receiveInts(previous(world), TAG)).isEqualTo(data());
        assertThat(world.receiveInts(previous(world), TAG)).isEqualTo(data());
    }

    @MpiTest
    void theBufferOfAFreedSendCanBeReusedAfterADisconnect(Communicator world) {
        Communicator other = world.duplicate();
        int[] sent = data();
        int[] got = new int[COUNT];
        Request receive = other.receiveAsync(Buf.of(got), previous(world), TAG);
        other.sendAsync(Buf.of(sent), next(world), TAG).free();
        other.disconnect();
        Arrays.fill(sent, -1);
        receive.await();
        assertThat(got).isEqualTo(data());
    }
}
