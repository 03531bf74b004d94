package io.weft.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.RankFailedException;
import io.weft.memory.Buf;
import io.weft.mpi.Mpi;
import io.weft.shmem.Comparison;
import io.weft.shmem.Shmem;
import io.weft.shmem.SymmetricLongs;
import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a job of PEs starts and ends. */
public class ShmemJobTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 7})
    void aGlobalExitEndsPesThatWait(int status) {
        assertThat(Command.job(3, ShmemJobTest.class, "exit", Integer.toString(status))
                        .run()
                        .status())
                .isEqualTo(status);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm", "tcp"})
    void anExceptionIsNotHiddenByTheBarrierOfTheEnd(String transport) {
        assertThat(Command.job(2, ShmemJobTest.class, "throw")
                        .with("UCX_TLS", transport)
                        .run()
                        .failedWith(1))
                .contains("rank 1 threw java.lang.IllegalStateException: the real cause");
    }

    @Test
    void joiningTwiceNamesTheWayToUseBoth() {
        assertThat(Command.job(1, ShmemJobTest.class, "twice").run().failedWith(1))
                .contains("Shmem.init(mpi.world())");
    }

    @ParameterizedTest
    @CsvSource({"3.1M, 3250586", "20kk, 20480", ".5m, 524288", "1000, 1000", "1e3, 1000", "1G, 1073741824"})
    void theHeapSizeIsReadAsTheSpecificationSays(String text, String bytes) {
        Outcome outcome = Command.job(1, ShmemJobTest.class, "exhaust")
                .with("SHMEM_SYMMETRIC_SIZE", text)
                .run();
        assertThat(outcome.failedWith(1)).contains(bytes + " bytes left with SHMEM_SYMMETRIC_SIZE=" + text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "shm", "tcp"})
    void aThreadThatFailsIsTheOneReported(String transport) {
        assertThatThrownBy(() -> Shmem.run(3, Map.of("tls", transport), shmem -> {
                    SymmetricLongs word = shmem.allocateLongs(1);
                    if (shmem.pe() == 1) {
                        word.await(0, Comparison.GREATER, 10);
                        throw new IllegalStateException("the real cause");
                    }
                    for (int i = 0; i < 1000; i++) {
                        word.getAndAdd(0, 1, 1);
                    }
                    word.await(0, Comparison.LESS, 0);
                }))
                .isInstanceOf(RankFailedException.class)
                .hasRootCauseMessage("the real cause");
    }

    public static void main(String[] arguments) {
        try (Shmem shmem = Shmem.init()) {
            switch (arguments[0]) {
                case "exit" -> {
                    SymmetricLongs never = shmem.allocateLongs(1);
                    if (shmem.pe() == 1) {
                        shmem.abort(Integer.parseInt(arguments[1]));
                    }
                    never.await(0, Comparison.EQUAL, 1);
                }
                case "throw" -> {
                    if (shmem.pe() == 1) {
                        throw new IllegalStateException("the real cause");
                    }
                    shmem.world().broadcast(Buf.EMPTY, Buf.EMPTY, 1);
                }
                case "twice" -> Mpi.init().close();
                default -> shmem.allocateBytes(1L << 40).close();
            }
        }
    }
}
