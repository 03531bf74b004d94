package io.weft.messaging;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.config.Settings;
import io.weft.internal.transport.local.LocalRegistry;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The entry point of the messaging library. It creates workers, which share its settings and reach each other without a file or a
 * socket.
 *
 * {@snippet :
 * try (Messaging messaging = Messaging.init()) {
 *     Worker worker = messaging.newWorker();
 *     Endpoint server = worker.connect(new InetSocketAddress("localhost", 13337));
 *     server.send(Buf.of(request), TAG).await();
 *     worker.receive(Buf.of(reply), TAG).await();
 * }
 * }
 *
 * <p>Any thread may use it. Every error of this package is a {@link WeftException}, except for a null argument
 * and the channel of a stream.
 */
public final class Messaging implements AutoCloseable {
    private final Settings settings;
    private final LocalRegistry registry = new LocalRegistry(Integer.MAX_VALUE);
    private final Set<Worker> workers = ConcurrentHashMap.newKeySet();
    private boolean closed;

    private Messaging(Settings settings) {
        this.settings = settings;
    }

    /** Starts the library with the settings of the system properties and the environment. */
    public static Messaging init() {
        return init(Map.of());
    }

    /** Starts the library with settings that override system properties and the environment. */
    public static Messaging init(Map<String, String> settings) {
        return new Messaging(Settings.read(settings));
    }

    /** Makes a worker with a {@linkplain Threading#PROGRESS_THREAD progress thread}. */
    public Worker newWorker() {
        return newWorker(Threading.PROGRESS_THREAD);
    }

    /** Makes a worker, and opens its transports. */
    public synchronized Worker newWorker(Threading threading) {
        if (closed) {
            throw new WeftException(ErrorClass.STATE, "newWorker on a Messaging that is closed");
        }
        Worker worker = new Worker(new WorkerCore(settings, registry, requireNonNull(threading)), workers::remove);
        workers.add(worker);
        return worker;
    }

    /** Closes the workers that are still open. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        workers.forEach(Worker::close);
    }
}
