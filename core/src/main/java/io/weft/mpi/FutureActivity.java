package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.util.concurrent.CompletableFuture;

/** Work that the program does itself. */
record FutureActivity(CompletableFuture<?> future) implements Activity {
    @Override
    public boolean isMet() {
        return future.isDone();
    }

    @Override
    public boolean cancel() {
        return future.cancel(false);
    }

    @Override
    public Status finish() {
        if (future.isCancelled()) {
            return Status.CANCELLED;
        }
        if (future.isCompletedExceptionally()) {
            Throwable cause = future.exceptionNow();
            throw cause instanceof WeftException known
                    ? known
                    : new WeftException(ErrorClass.REQUEST, "the work of a request threw " + cause, cause);
        }
        return future.resultNow() instanceof Status status ? status : Status.EMPTY;
    }
}
