package io.weft.cli.perf;

import io.weft.WeftException;
import io.weft.messaging.Endpoint;
import io.weft.messaging.Messaging;
import io.weft.messaging.Operation;
import io.weft.messaging.Threading;
import io.weft.messaging.Worker;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Runs a test in batches, and times the last. */
public final class Client {
    private static final long WARM_UP_NANOS = 2_000_000_000;
    private static final long WARM_UP_BATCH_NANOS = 1_000_000;
    private static final long LONGEST_SAMPLE_NANOS = TimeUnit.HOURS.toNanos(1);
    private static final int SIGNIFICANT_DIGITS = 3;

    private final TestParameters parameters;
    private final TestPeer side;
    private final Histogram samples = new Histogram(LONGEST_SAMPLE_NANOS, SIGNIFICANT_DIGITS);
    private final Queue<Operation<?>> underWay = new ArrayDeque<>();
    private long lastTick;

    private Client(TestParameters parameters, TestPeer side) {
        this.parameters = parameters;
        this.side = side;
    }

    /** Runs the warm-up and the timed batch. Without a count, the warm-up lasts as long as the JIT needs. */
    public static Report measure(
            TestParameters parameters, InetSocketAddress address, @Nullable Long warmUp, long iterations) {
        try (Messaging messaging = Messaging.init()) {
            Worker worker = messaging.newWorker(Threading.SINGLE);
            Endpoint server = worker.connect(address, parameters.encode());
            server.connected().await();
            try {
                Client client = new Client(parameters, new TestPeer(parameters, worker, server));
                client.warmUp(warmUp);
                long nanos = client.run(iterations);
                client.side.sendCount(0);
                return new Report(parameters, server.transport(), client.samples, nanos);
            } catch (WeftException e) {
                throw TestPeer.explain(server, e);
            }
        }
    }

    private void warmUp(@Nullable Long iterations) {
        if (iterations == null) {
            long count = 1;
            for (long spent = 0; spent < WARM_UP_NANOS; ) {
                long nanos = run(count);
                spent += nanos;
                count *= nanos < WARM_UP_BATCH_NANOS ? 2 : 1;
            }
        } else if (iterations > 0) {
            run(iterations);
        }
    }

    /** Returns the time until the server has had the whole batch. */
    private long run(long count) {
        samples.reset();
        side.sendCount(count);
        long start = System.nanoTime();
        lastTick = start;
        for (long i = 0; i < count; i++) {
            iterate(i > 0);
        }
        while (!underWay.isEmpty()) {
            underWay.remove().await();
        }
        tick();
        side.receiveCount();
        return System.nanoTime() - start;
    }

    /** The clock is read just after the start, when there is nothing else to do. */
    private void iterate(boolean follows) {
        Operation<?> operation = side.start();
        if (follows) {
            tick();
        }
        if (parameters.kind().pattern != TestKind.TrafficPattern.ONE_WAY) {
            operation.await();
            side.awaitPeer();
        } else if (underWay.add(operation) && underWay.size() >= parameters.window()) {
            underWay.remove().await();
        }
    }

    private void tick() {
        long now = System.nanoTime();
        samples.recordValue(Math.min(now - lastTick, LONGEST_SAMPLE_NANOS));
        lastTick = now;
    }
}
