package io.weft.library;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.memory.Buf;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Worker;
import io.weft.testing.Command;
import io.weft.testing.OverTransports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;

@EnabledOnOs(OS.LINUX)
@Tag("extended")
class LoadTest {
    private static final int AT_ONCE = 1000;
    private static final int CLIENT_WORKERS = 4;
    private static final int FIRST_WAVE_BYTES = 1_000_000;

    /** Less than any object with an entry in a table. */
    private static final int LEAK_BYTES_PER_CLIENT = 30;

    @AutoClose
    private final Workers workers = new Workers();

    private record Figures(long clients, long heap, long offHeap, long mappings, long descriptors) {}

    @ParameterizedTest
    @OverTransports("tcp")
    void aServerHoldsAThousandClientsAndIsAsBeforeAfterTenThousand(String transport)
            throws IOException, InterruptedException {
        try (Command.Running server = OtherProcess.start("all", "serve")) {
            InetSocketAddress address =
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(server.nextLine()));
            List<Worker> clients = Stream.generate(() -> workers.make("tls", transport))
                    .limit(CLIENT_WORKERS)
                    .toList();
            Endpoint observer = workers.make("tls", "shm").connect(address);
            Figures fresh = ask(observer);
            // The first wave loads classes, and grows tables to their size.
            visit(clients, address, observer);
            Figures before = awaitCalm(observer, fresh, fresh.heap + FIRST_WAVE_BYTES);
            for (int wave = 0; wave < 10; wave++) {
                visit(clients, address, observer);
            }
            Figures after = awaitCalm(observer, fresh, before.heap + 10 * AT_ONCE * LEAK_BYTES_PER_CLIENT);
            System.out.println(
                    transport + ": at the start " + fresh + ", after 1,000 " + before + ", after 10,000 more " + after);
            assertThat(after.clients).as("clients, with the observer").isOne();
        }
    }

    /** Half of the clients close in good order, and half by force. */
    private static void visit(List<Worker> clients, InetSocketAddress address, Endpoint observer) {
        List<Endpoint> endpoints = IntStream.range(0, AT_ONCE)
                .mapToObj(i -> clients.get(i % CLIENT_WORKERS).connect(address))
                .toList();
        for (int i = 0; i < AT_ONCE; i++) {
            endpoints.get(i).sendActive(Buf.of(new int[] {i}), OtherProcess.ECHO, Buf.EMPTY);
        }
        int[] echo = new int[1];
        for (int i = 0; i < AT_ONCE; i++) {
            endpoints.get(i).readFully(Buf.of(echo)).await();
            assertThat(echo).containsExactly(i);
        }
        assertThat(ask(observer).clients).isGreaterThan(AT_ONCE);
        for (int i = 0; i < AT_ONCE; i += 2) {
            endpoints.get(i).close();
            endpoints.get(i + 1).abort();
        }
    }

    /** Returns once the server holds no more than at the start. That takes a while, since a closed circuit of ud stays for two seconds. */
    private static Figures awaitCalm(Endpoint observer, Figures fresh, long mostHeap) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        Figures now = ask(observer);
        while (now.clients > 1
                || now.mappings > fresh.mappings
                || now.descriptors > fresh.descriptors
                || now.offHeap > fresh.offHeap + 100_000
                || now.heap > mostHeap) {
            assertThat(deadline - System.nanoTime())
                    .as("time for %s to return to %s with a heap of %d", now, fresh, mostHeap)
                    .isPositive();
            Thread.sleep(200);
            now = ask(observer);
        }
        return now;
    }

    private static Figures ask(Endpoint observer) {
        long[] figures = new long[5];
        observer.sendActive(Buf.EMPTY, OtherProcess.FIGURES, Buf.EMPTY);
        observer.readFully(Buf.of(figures)).await();
        return new Figures(figures[0], figures[1], figures[2], figures[3], figures[4]);
    }
}
