package io.weft.faults;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Port;
import io.weft.mpi.SendMode;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import io.weft.testing.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call that needs a rank which has finished or died says so. */
class GonePeerTest {
    @TempDir
    Path folder;

    /** Ends its process while it is being read, which an accumulate does under the lock. */
    public record Fatal(long value) {
        @Override
        public long value() {
            Runtime.getRuntime().halt(137);
            return value;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void aSendToARankThatHasFinishedSaysSo(String transport) {
        assertThat(Command.job(2, GonePeerTest.class, "send")
                        .with("UCX_TLS", transport)
                        .with("WEFT_HANDSHAKE_TIMEOUT", "1s")
                        .in(folder)
                        .run()
                        .succeeded())
                .contains("checked");
    }

    /** An open port rules a deadlock report out. What the rank did before it finished still counts. */
    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void aWaitForARankThatHasFinishedEndsWhereNoDeadlockCanBeProved(String transport) {
        assertThat(Command.job(2, GonePeerTest.class, "wait")
                        .with("UCX_TLS", transport)
                        .run()
                        .succeeded())
                .contains("checked");
    }

    @Test
    void anAccumulateFailsIfARankHasDiedInsideAnother() {
        assertThat(Command.job(2, GonePeerTest.class, "accumulate")
                        .with("WEFT_FT", "ulfm")
                        .run()
                        .succeeded())
                .contains("checked");
    }

    public static void main(String[] arguments) throws Exception {
        Path finished = Path.of("finished");
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            if (arguments[0].equals("accumulate")) {
                accumulate(world);
            } else if (arguments[0].equals("wait")) {
                waitBesideAPort(mpi);
            } else if (world.rank() == 0) {
                while (!Files.exists(finished)) {
                    Thread.sleep(20);
                }
                assertFails(
                        ErrorClass.PEER_FAILED,
                        () -> world.send(Buf.EMPTY, 1, 0, SendMode.SYNCHRONOUS),
                        "rank 1 has finished");
                System.out.println("checked");
            }
        }
        if (arguments[0].equals("send")) {
            Files.write(finished, new byte[0]);
        }
    }

    private static void waitBesideAPort(Mpi mpi) {
        Communicator world = mpi.world();
        for (int step = 0; step < 100; step++) {
            world.barrier();
        }
        if (world.rank() == 1) {
            world.send(new int[] {5}, 0, 1);
            world.broadcast(Buf.of(new int[] {6}), 1);
            world.reduce(Buf.of(new int[] {7}), Op.SUM, 0);
            return;
        }
        try (Port _ = mpi.openPort()) {
            assertFails(ErrorClass.PEER_FAILED, () -> world.receive(Buf.EMPTY, 1, 0), "rank 1 has finished");
        }
        int[] got = {0, 0, 1};
        world.receive(Buf.of(got, 0, 1), 1, 1);
        world.broadcast(Buf.of(got, 1, 1), 1);
        world.reduce(Buf.of(got, 2, 1), Op.SUM, 0);
        assertThat(got).containsExactly(5, 6, 8);
        System.out.println("checked");
    }

    private static void accumulate(Communicator world) {
        Window window = Window.allocate(world, Long.BYTES, Long.BYTES);
        Target word = Target.at(0, 0).as(Datatype.LONG, 1);
        window.lockAll();
        window.accumulate(Buf.of(new long[1]), word, Op.SUM);
        world.barrier();
        if (world.rank() == 1) {
            window.accumulate(Buf.ofRecords(new Fatal[] {new Fatal(1)}), word, Op.SUM);
        }
        assertFails(ErrorClass.PEER_FAILED, () -> world.receive(Buf.EMPTY, 1, 0), "rank 1 has died");
        assertFails(
                ErrorClass.PEER_FAILED,
                () -> window.accumulate(Buf.of(new long[1]), word, Op.SUM),
                "rank 1 has died inside an accumulate");
        System.out.println("checked");
    }
}
