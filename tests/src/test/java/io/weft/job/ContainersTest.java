package io.weft.job;

import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Messaging;
import io.weft.messaging.Worker;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.window.Target;
import io.weft.mpi.window.Window;
import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each rank has PID and mount namespaces of its own, in which it is process 1. */
@Tag("extended")
class ContainersTest {
    /** Runs the job, and then prints whatever shared memory is left. */
    private static final String SCRIPT = """
            mount -t tmpfs tmpfs /dev/shm
            "$0" --with-ft ulfm -np 2 unshare --pid --fork --kill-child --mount-proc $1 \\
                "$2/bin/java" --enable-native-access=ALL-UNNAMED -XX:-UsePerfData -XX:TieredStopAtLevel=1 -cp "$3" "$4" "$5"
            ls /dev/shm
            tail -n +2 /proc/sysvipc/shm
            """;

    @BeforeEach
    void requireNamespaces() {
        assumeThat(Command.shell("unshare --ipc --pid --fork --mount-proc true")
                        .run()
                        .status())
                .as("namespaces need root")
                .isZero();
    }

    private static Command job(String moreNamespaces, String scene) {
        return Command.of(
                        "/usr/bin/unshare",
                        "--ipc",
                        "--mount",
                        "sh",
                        "-c",
                        SCRIPT,
                        Command.ROOT + "/bin/mpirun",
                        moreNamespaces,
                        System.getProperty("java.home"),
                        System.getProperty("java.class.path"),
                        Ranks.class.getName(),
                        scene)
                .with("WEFT_SINGLE_COPY", "always")
                .with("UCX_LOG_LEVEL", "info");
    }

    @Test
    void ranksShareMemoryNoticeADeathAndLeaveNothing() {
        Outcome outcome = job("", "die").with("UCX_TLS", "sm").run();
        assertThat(outcome.succeeded()).as(outcome.errors()).isEqualTo("exchanged\nnoticed\n");
    }

    @Test
    void withSeparateIpcNamespacesTheyUseTcp() {
        Outcome outcome = job("--ipc", "live").run();
        assertThat(outcome.succeeded()).as(outcome.errors()).isEqualTo("exchanged\n");
        assertThat(outcome.errors()).contains("by tcp").doesNotContain("by shm");
    }

    /** Their files have names that both can see, but neither could tell whether the other is alive. */
    @Test
    void withoutLinuxCallsTheyUseTcp() {
        Outcome outcome = job("", "live").with("WEFT_LINUX_CALLS", "off").run();
        assertThat(outcome.succeeded()).as(outcome.errors()).isEqualTo("exchanged\n");
        assertThat(outcome.errors()).contains("by tcp").doesNotContain("by shm");
    }

    public static final class Ranks {
        private static final int BYTES = 1 << 20;

        private Ranks() {}

        public static void main(String[] args) throws InterruptedException {
            try (Mpi mpi = Mpi.init()) {
                exchange(mpi.world());
                if (args[0].equals("die")) {
                    pauseAndDie(mpi.world());
                }
            }
        }

        /** A single copy from process 1 would read the receiver's own memory. */
        private static void exchange(Communicator world) {
            MemorySegment data = Arena.global().allocate(BYTES);
            if (world.rank() == 1) {
                world.send(Buf.of(data.fill((byte) 7)), 0, 0);
            } else {
                world.receive(Buf.of(data), 1, 0);
            }
            assertThat(data.toArray(ValueLayout.JAVA_BYTE)).containsOnly(7);
            assertThat(world.allReduce(1, Op.SUM)).isEqualTo(2);
            try (Window window = Window.allocate(world, Long.BYTES, Long.BYTES)) {
                window.fence();
                window.put(Buf.of(new long[] {42}), Target.at(1 - world.rank(), 0));
                window.fence();
                assertThat(window.segment().get(ValueLayout.JAVA_LONG, 0)).isEqualTo(42);
            }
            if (world.rank() == 0) {
                System.out.println("exchanged");
            }
        }

        /** The launcher tells a worker of no death, so the transport has to notice it. */
        private static void pauseAndDie(Communicator world) throws InterruptedException {
            try (Messaging messaging = Messaging.init()) {
                Worker worker = messaging.newWorker();
                byte[] address = world.broadcastObject(worker.address(), 1);
                if (world.rank() == 1) {
                    worker.receive(Buf.EMPTY, 1).await();
                    Thread.sleep(Duration.ofSeconds(2));
                    world.barrier();
                    worker.receive(Buf.EMPTY, 2).await();
                    Runtime.getRuntime().halt(9);
                }
                Endpoint endpoint = worker.connect(address);
                endpoint.send(Buf.EMPTY, 1).await();
                world.barrier();
                endpoint.send(Buf.EMPTY, 2).await();
                assertFails(
                        ErrorClass.PEER_FAILED,
                        () -> endpoint.send(Buf.of(new byte[8 * BYTES]), 3).await(),
                        "its process has ended");
                System.out.println("noticed");
            }
        }
    }
}
