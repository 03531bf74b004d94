package io.weft.faults;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Port;
import io.weft.testing.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No launcher watches two jobs that have met through a port, so their ranks have to notice each other's end. */
@Tag("extended")
class JoinedJobsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"dies, shm", "dies, tcp", "dies, ud", "finishes, shm", "finishes, tcp", "finishes, ud"})
    void everyWaitForTheOtherJobEndsWithAnError(String fate, String transport) {
        try (Command.Running other = job(1, fate, transport).start()) {
            assertThat(job(5, "waits until it " + fate, transport)
                            .run()
                            .succeeded()
                            .lines())
                    .hasSize(5)
                    .containsOnly("checked");
            assertThat(other.finish().status()).isEqualTo(fate.equals("dies") ? 9 : 0);
        }
    }

    private Command job(int ranks, String role, String transport) {
        return Command.job(ranks, JoinedJobsTest.class, role)
                .with("UCX_TLS", transport)
                .with("WEFT_PEER_TIMEOUT", "3s")
                .in(folder);
    }

    public static void main(String[] arguments) throws Exception {
        Path note = Path.of("port");
        boolean dies = arguments[0].endsWith("dies");
        try (Mpi mpi = Mpi.init()) {
            if (arguments[0].startsWith("waits")) {
                while (!Files.exists(note)) {
                    Thread.sleep(20);
                }
                waitInVain(mpi.world().connect(Files.readString(note), 0), dies);
                mpi.world().barrier();
                System.out.println("checked");
                return;
            }
            Port port = mpi.openPort();
            Files.move(Files.writeString(Path.of("draft"), port.name()), note);
            Communicator others = mpi.world().accept(port, 0);
            others.merge(false).barrier();
            for (int rank = 0; rank < others.remoteSize(); rank++) {
                others.receive(Buf.EMPTY, rank, 1);
            }
            if (dies) {
                Runtime.getRuntime().halt(9);
            }
        }
    }

    private static void waitInVain(Communicator other, boolean dies) {
        Communicator both = other.merge(true);
        both.barrier();
        other.send(Buf.EMPTY, 0, 1);
        assertFails(
                ErrorClass.PEER_FAILED,
                () -> {
                    switch (other.rank()) {
                        case 0 -> other.receive(Buf.EMPTY, 0, 0);
                        case 1 -> other.receive(Buf.EMPTY, Mpi.ANY_SOURCE, 0);
                        case 2 -> other.probe(0, 0);
                        case 3 -> other.probe(Mpi.ANY_SOURCE, 0);
                        default -> other.send(new byte[1 << 20], 0, 0);
                    }
                },
                "");
        if (dies) {
            assertFails(ErrorClass.PEER_FAILED, () -> both.allReduce(1, Op.SUM), "rank 0 of another job");
        }
    }
}
