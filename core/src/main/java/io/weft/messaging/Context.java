package io.weft.messaging;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.base.settings.Settings;
import io.weft.transport.local.Switchboard;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The settings that workers share. Workers of one context reach each other without a file or a socket.
 *
 * {@snippet :
 * try (Context context = Context.open()) {
 *     Worker worker = context.newWorker();
 *     Endpoint server = worker.connect(new InetSocketAddress("localhost", 13337));
 *     server.send(Buf.of(request), TAG).await();
 *     worker.receive(Buf.of(reply), TAG).await();
 * }
 * }
 *
 * <p>Any thread may use it. Every error of this package is a {@link WeftException}, except for a null argument
 * and the channel of a stream.
 */
public final class Context implements AutoCloseable {
    private final Settings settings;
    private final Switchboard switchboard = new Switchboard(Integer.MAX_VALUE);
    private final Set<Worker> workers = ConcurrentHashMap.newKeySet();
    private boolean closed;

    private Context(Settings settings) {
        this.settings = settings;
    }

    /** Opens a context with the settings of the system properties and the environment. */
    public static Context open() {
        return open(Map.of());
    }

    /** Opens a context with settings that win over system properties and the environment. */
    public static Context open(Map<String, String> settings) {
        return new Context(Settings.read(settings));
    }

    /** Makes a worker with a {@linkplain Threading#PROGRESS_THREAD progress thread}. */
    public Worker newWorker() {
        return newWorker(Threading.PROGRESS_THREAD);
    }

    /** Makes a worker, and opens its transports. */
    public synchronized Worker newWorker(Threading threading) {
        if (closed) {
            throw new WeftException(ErrorClass.STATE, "the context is closed");
        }
        Worker worker = new Worker(new Sessions(settings, switchboard, requireNonNull(threading)), workers::remove);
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
