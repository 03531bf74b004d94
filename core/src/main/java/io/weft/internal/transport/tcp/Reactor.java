package io.weft.internal.transport.tcp;

import io.weft.internal.util.Log;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** The selector and the queue of tasks of the async thread. Any thread may submit, and change an interest. */
final class Reactor {
    private final Selector selector = Selector.open();
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    final WriteCoalescer coalescer = new WriteCoalescer(this);
    private final Log log;

    Reactor(Log log) throws IOException {
        this.log = log;
    }

    void submit(Runnable task) {
        tasks.add(task);
        wake();
    }

    void wake() {
        selector.wakeup();
    }

    SelectionKey register(SelectableChannel channel, int operations, Object attachment) throws IOException {
        return channel.configureBlocking(false).register(selector, operations, attachment);
    }

    void setInterest(SelectionKey key, int operation, boolean wanted) {
        try {
            if (wanted) {
                key.interestOpsOr(operation);
                wake();
            } else {
                key.interestOpsAnd(~operation);
            }
        } catch (CancelledKeyException e) {
            log.debug("a connection closed while it was in use");
        }
    }

    /** Waits for sockets or tasks, and serves both. A task that is submitted by a task runs in the next round. */
    void runOnce(Consumer<SelectionKey> action, long millis) throws IOException {
        selector.select(action, millis);
        for (int left = tasks.size(); left > 0; left--) {
            tasks.remove().run();
        }
    }

    /** The descriptor of a registered channel is freed only in the next select. */
    void close(Closeable channel) {
        try {
            channel.close();
        } catch (IOException e) {
            log.debug("closing a socket failed: " + e.getMessage());
        }
    }

    void close() {
        close(selector);
    }
}
