package io.weft.library;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.messaging.Endpoint;
import io.weft.messaging.Listener;
import io.weft.messaging.Messaging;
import io.weft.messaging.SharedKey;
import io.weft.messaging.Threading;
import io.weft.messaging.Worker;
import io.weft.testing.Data;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Makes workers and connections for a test, and closes them. */
public final class Workers implements AutoCloseable {
    public static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final Map<Map<String, String>, Messaging> libraries = new HashMap<>();

    public record Pair(Endpoint toServer, Endpoint toClient) {}

    /** Takes names and values of settings in turn. Workers with the same settings come from one {@link Messaging}. */
    public Worker make(Threading threading, String... settings) {
        Map<String, String> map = new HashMap<>();
        for (int i = 0; i < settings.length; i += 2) {
            map.put(settings[i], settings[i + 1]);
        }
        return libraries.computeIfAbsent(map, Messaging::init).newWorker(threading);
    }

    public Worker make(String... settings) {
        return make(Threading.PROGRESS_THREAD, settings);
    }

    /** Connects through a listener. It polls both workers, so it serves any threading. */
    public static Pair connect(Worker client, Worker server) {
        CompletableFuture<Endpoint> accepted = new CompletableFuture<>();
        try (Listener listener = server.listen(ANY_PORT, request -> accepted.complete(request.accept()))) {
            return connected(client.connect(listener.address()), accepted, client, server);
        }
    }

    /** Connects through a listener that requires a key, so that the workers trust each other. */
    public static Pair connectWithKey(Worker client, Worker server) {
        SharedKey key = SharedKey.of(Data.bytes(1, 16));
        CompletableFuture<Endpoint> accepted = new CompletableFuture<>();
        try (Listener listener = server.listen(ANY_PORT, key, request -> accepted.complete(request.accept()))) {
            return connected(client.connect(listener.address(), new byte[0], key), accepted, client, server);
        }
    }

    private static Pair connected(
            Endpoint toServer, CompletableFuture<Endpoint> accepted, Worker client, Worker server) {
        pollUntil(toServer.connected()::isDone, client, server);
        toServer.connected().await();
        pollUntil(accepted.join().connected()::isDone, client, server);
        return new Pair(toServer, accepted.join());
    }

    public static void pollUntil(BooleanSupplier condition, Worker... workers) {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.currentThread().isInterrupted())
                    .as("the test's time is up")
                    .isFalse();
            boolean worked = false;
            for (Worker worker : workers) {
                worked |= worker.progress();
            }
            LockSupport.parkNanos(worked ? 0 : 100_000);
        }
    }

    @Override
    public void close() {
        libraries.values().forEach(Messaging::close);
    }
}
