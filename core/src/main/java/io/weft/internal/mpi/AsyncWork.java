package io.weft.internal.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.buffer.Span;
import io.weft.internal.datatype.Storage;
import io.weft.memory.Buf;
import io.weft.mpi.Communicator;
import io.weft.mpi.Request;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Work that a thread of Weft's does while the program goes on. */
public final class AsyncWork {
    private AsyncWork() {}

    /** Returns a request that ends with the work, and cannot be cancelled. */
    public static Request request(Communicator ranks, CompletableFuture<?> work) {
        CompletableFuture<@Nullable Object> end = new CompletableFuture<>() {
            @Override
            public boolean cancel(boolean mayInterruptIfRunning) {
                return false;
            }
        };
        var _ = work.handle((result, error) -> error == null ? end.complete(result) : end.completeExceptionally(error));
        return ranks.requestOf(end);
    }

    /** Tells whether any thread could use a buffer. */
    public static boolean isUsable(Buf buffer, boolean writing) {
        return Storage.obstacle(buffer.base(), writing, Span.NO_THREAD) == null;
    }

    /** Throws unless this thread can use a buffer and, if the work is in the background, any other can too. */
    public static void requireUsable(String user, Buf buffer, boolean writing, boolean inBackground) {
        if (buffer.base().getClass().isArray()) {
            return;
        }
        Span span = Span.of(buffer);
        String obstacle = span.obstacle(writing);
        if (obstacle == null && inBackground && span.isConfined()) {
            obstacle = "its arena is confined, and another thread moves the data; use a shared arena";
        }
        if (obstacle != null) {
            throw new WeftException(
                    ErrorClass.BUFFER,
                    user + " cannot " + (writing ? "write to" : "read") + " its buffer: " + obstacle);
        }
    }
}
