package io.weft.faults;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Messaging;
import io.weft.messaging.Operation;
import io.weft.messaging.Worker;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Request;
import io.weft.mpi.SendMode;
import io.weft.testing.Command;
import io.weft.testing.OverTransports;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Messages that nobody receives take a bounded part of the heap, and hold up no others. */
class BudgetsTest {
    @ParameterizedTest
    @OverTransports({"local", "shm", "tcp", "ud"})
    void theMessagesOfAClosedCommunicatorDoNotCountAgainstLaterOnes(String transport) {
        Mpi.run(2, Map.of("tls", transport, "unexpected_budget", "200k"), world -> {
            for (int round = 0; round < 40; round++) {
                Communicator phase = world.duplicate();
                if (world.rank() == 1 && round % 2 == 0) {
                    phase.close();
                }
                world.barrier();
                if (world.rank() == 0) {
                    phase.send(new byte[40_000], 1, 0);
                }
                world.barrier();
                phase.close();
            }
            assertThat(world.allReduce(1, Op.SUM)).isEqualTo(2);
        });
    }

    @Test
    void aLongSendToAClosedCommunicatorEndsAndASynchronousOneSaysWhyItCannot() {
        Mpi.run(2, world -> {
            try (Communicator phase = world.duplicate()) {
                if (world.rank() == 0) {
                    phase.send(new byte[1 << 20], 1, 0);
                    assertFails(
                            ErrorClass.COMMUNICATOR,
                            () -> phase.send(Buf.EMPTY, 1, 0, SendMode.SYNCHRONOUS),
                            "rank 1 has closed the communicator");
                }
            }
            world.barrier();
        });
    }

    @Test
    void aDroppedMessageIsListedAtTheEndOfTheJob() {
        assertThat(Jobs.scene(2, "closeWithoutReceiving").run().failedWith(0))
                .contains("rank 1: never received a message from rank 0 with tag 5 on phase (12 bytes)");
    }

    @Test
    void aBufferedSendPastItsBudgetThrowsAndLosesNothing() {
        Mpi.run(2, Map.of("buffered_budget", "1m"), world -> {
            byte[] message = new byte[300_000];
            for (int round = 0; round < 2; round++) {
                for (byte number = 0; world.rank() == 0 && number < 3; number++) {
                    message[0] = number;
                    world.send(Buf.of(message), 1, 0, SendMode.BUFFERED);
                }
                if (world.rank() == 0) {
                    assertFails(
                            ErrorClass.BUFFER,
                            () -> world.send(Buf.of(message), 1, 0, SendMode.BUFFERED),
                            "buffered_budget=1m");
                }
                world.barrier();
                for (byte number = 0; world.rank() == 1 && number < 3; number++) {
                    world.receive(message, 0, 0);
                    assertThat(message[0]).isEqualTo(number);
                }
                world.barrier();
            }
            assertThat(world.tryProbe(Mpi.ANY_SOURCE, 0)).isEmpty();
        });
    }

    @ParameterizedTest
    @CsvSource({"workers, all", "workers, tcp", "ranks, all", "ranks, tcp"})
    void aFloodFromManyPeersFitsASmallHeap(String parties, String transport) {
        assertThat(Command.java(BudgetsTest.class, parties)
                        .with("JDK_JAVA_OPTIONS", "-Xmx64m " + Command.QUICK_START)
                        .with("UCX_TLS", transport)
                        .run()
                        .succeeded())
                .contains("all received");
    }

    public static void main(String[] arguments) throws InterruptedException {
        int senders = 12;
        int messages = 150;
        Buf block = Buf.of(new byte[33_000]);
        if (arguments[0].equals("ranks")) {
            Mpi.run(1 + senders, world -> flood(world, block, messages));
        } else {
            try (Messaging messaging = Messaging.init()) {
                flood(messaging, senders, block, messages);
            }
        }
        System.out.println("all received");
    }

    /** Rank 0 first computes, and then waits for what lies behind the flood. */
    private static void flood(Communicator world, Buf block, int messages) throws InterruptedException {
        world.allGatherObjects("every link is made first");
        world.gather(Buf.of(new int[1]), Buf.of(new int[world.size()]), 0);
        if (world.rank() > 0) {
            List<Request> sends = new ArrayList<>();
            for (int i = 0; i < messages; i++) {
                sends.add(world.sendAsync(block, 0, 1));
            }
            world.send(Buf.EMPTY, 0, 2);
            Request.awaitAll(sends);
            return;
        }
        Thread.sleep(500);
        for (int sender = 1; sender < world.size(); sender++) {
            world.receive(Buf.EMPTY, sender, 2);
        }
        for (int i = 0; i < messages * (world.size() - 1); i++) {
            assertThat(world.receive(block, Mpi.ANY_SOURCE, 1).byteSize()).isEqualTo(block.byteSize());
        }
    }

    private static void flood(Messaging messaging, int senders, Buf block, int messages) {
        Worker server = messaging.newWorker();
        List<Operation<?>> last = new ArrayList<>();
        for (int sender = 0; sender < senders; sender++) {
            Endpoint client = messaging.newWorker().connect(server.address());
            for (int i = 0; i < messages; i++) {
                client.send(block, 1);
            }
            client.send(Buf.EMPTY, 2);
            last.add(server.receive(Buf.EMPTY, 2));
        }
        last.forEach(Operation::await);
        for (int i = 0; i < messages * senders; i++) {
            assertThat(server.receive(block, 1).await().byteSize()).isEqualTo(block.byteSize());
        }
    }
}
