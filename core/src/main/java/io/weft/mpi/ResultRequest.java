package io.weft.mpi;

import io.weft.ErrorClass;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A request that yields a value.
 *
 * @param <T> the value
 */
public final class ResultRequest<T> extends Request {
    private final Function<Status, T> maker;
    private @Nullable List<T> made;

    ResultRequest(Request work, Function<Status, T> maker) {
        super(work.owner);
        this.maker = maker;
        adopt(work);
    }

    /** Waits for the end, and returns the value, which is the same each time. */
    public T result() {
        Status status = await();
        if (status.isCancelled()) {
            throw owner.refusal(ErrorClass.CANCELLED, "a request that was cancelled has no result");
        }
        return valueOf(status);
    }

    /** Is {@link #future} with the value in place of the status. */
    public CompletableFuture<T> resultFuture() {
        return future(this::valueOf);
    }

    private synchronized T valueOf(Status status) {
        if (made == null) {
            made = Collections.singletonList(maker.apply(status));
        }
        return made.getFirst();
    }
}
