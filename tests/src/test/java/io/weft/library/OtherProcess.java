package io.weft.library;

import io.weft.memory.Buf;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Listener;
import io.weft.messaging.Messaging;
import io.weft.messaging.Threading;
import io.weft.messaging.Worker;
import io.weft.testing.Command;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The programs that the tests of failure and of load run in a JVM of their own. */
public final class OtherProcess {
    static final int LARGE = 1;
    static final int ECHO = 2;
    static final int FIGURES = 3;
    static final int LARGE_BYTES = 200_000_000;

    private OtherProcess() {}

    /** Stops its process while it is being copied to a ring. */
    public record Freezing(long value) {
        @Override
        public long value() {
            try {
                new ProcessBuilder("sh", "-c", "kill -STOP $PPID; echo stopped")
                        .inheritIO()
                        .start()
                        .waitFor();
            } catch (IOException | InterruptedException e) {
                throw new AssertionError(e);
            }
            return value;
        }
    }

    public static Command.Running start(String transport, Object... arguments) {
        return Command.java(
                        OtherProcess.class,
                        Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new))
                .with("UCX_TLS", transport)
                .start();
    }

    public static void main(String[] args) throws InterruptedException {
        Worker worker =
                Messaging.init().newWorker(args[0].equals("serve") ? Threading.PROGRESS_THREAD : Threading.SINGLE);
        if (args[0].equals("serve")) {
            serve(worker);
        } else {
            Endpoint server =
                    worker.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(args[1])));
            server.connected().await();
            while (args[0].equals("chatter")) {
                server.sendActive(Buf.of(new byte[10_000]), ECHO, Buf.EMPTY).await();
            }
            if (args[0].equals("freeze")) {
                server.send(Buf.of(new long[] {1}), LARGE).await();
                server.send(Buf.ofRecords(new Freezing[] {new Freezing(2)}), LARGE)
                        .await();
                server.send(Buf.of(new long[] {3}), LARGE).await();
            }
            if (args[0].equals("receive")) {
                worker.receive(Buf.EMPTY, 0).await();
            }
            if (args[0].equals("large")) {
                server.send(Buf.of(Arena.global().allocate(LARGE_BYTES).fill((byte) 1)), LARGE)
                        .await();
            }
        }
        Thread.sleep(Duration.ofMinutes(10));
    }

    /** Echoes, and tells its clients, its heap, its direct memory, its mappings and its descriptors. */
    private static void serve(Worker worker) {
        AtomicInteger clients = new AtomicInteger();
        worker.onActiveMessage(ECHO, message -> message.source().write(Buf.of(message.data())));
        worker.onActiveMessage(FIGURES, message -> {
            System.gc();
            long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
            long offHeap = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                    .mapToLong(BufferPoolMXBean::getMemoryUsed)
                    .sum();
            message.source().write(Buf.of(new long[] {
                clients.get(), heap, offHeap, mappings(), new File("/proc/self/fd").list().length
            }));
        });
        Listener listener = worker.listen(Workers.ANY_PORT, request -> {
            clients.incrementAndGet();
            request.accept().closed().whenDone((_, _) -> clients.decrementAndGet());
        });
        System.out.println(listener.address().getPort());
    }

    private static long mappings() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/self/maps"))) {
            return lines.filter(line -> line.contains("/weft-")).count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
