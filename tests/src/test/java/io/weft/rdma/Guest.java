package io.weft.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.library.Workers;
import io.weft.memory.Buf;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Operation;
import io.weft.messaging.Received;
import io.weft.messaging.Worker;
import io.weft.testing.Data;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AutoClose;

/** Workers on the devices of {@code testbeds/rdma}. The classes that extend this run only there. */
abstract class Guest {
    static final InetAddress ADDRESS = InetAddress.ofLiteral("10.8.0.1");
    static final int MIB = 1 << 20;

    @AutoClose
    final Workers workers = new Workers();

    Worker client;
    Worker server;

    /** Those of earlier checks, whose workers may still be seeing their peers out. */
    private final Set<String> olderPairs = Counters.resources("qp", Set.of());

    int pairs() {
        return Counters.resources("qp", olderPairs).size();
    }

    Endpoint connect(String... settings) {
        client = workers.make(settings);
        server = workers.make(settings);
        Endpoint endpoint = client.connect(server.address());
        endpoint.connected().await();
        return endpoint;
    }

    static MemorySegment filled(Arena arena, long seed, int bytes) {
        return arena.allocateFrom(ValueLayout.JAVA_BYTE, Data.bytes(seed, bytes));
    }

    /** Sends to the server, and checks what has come. */
    void pass(Endpoint endpoint, MemorySegment data, MemorySegment buffer) {
        Operation<Received> receive = server.receive(Buf.of(buffer), 1);
        endpoint.send(Buf.of(data), 1).await();
        receive.await();
        assertThat(buffer.mismatch(data)).isEqualTo(-1);
    }

    static void eventually(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(60));
            LockSupport.parkNanos(100_000_000);
        }
    }
}
