package io.weft.c;

import io.weft.mpi.Status;
import java.lang.foreign.Arena;
import java.util.concurrent.CompletableFuture;

/** A request whose work the program does itself. */
final class GeneralizedRequest extends RequestHandle {
    /** The program's functions, and their first argument. */
    record Callbacks(long query, long free, long cancel, long state) {}

    private final CompletableFuture<Boolean> done;
    private final Callbacks callbacks;

    private GeneralizedRequest(CompletableFuture<Boolean> done, Callbacks callbacks) {
        super(World.mpi().self().requestOf(done), World.defaultErrorHolder());
        this.done = done;
        this.callbacks = callbacks;
    }

    static GeneralizedRequest grequestStart(Callbacks callbacks) {
        return new GeneralizedRequest(new CompletableFuture<>(), callbacks);
    }

    static void grequestComplete(long request) {
        find(request, GeneralizedRequest.class, Abi.ERR_REQUEST, "generalized request")
                .done
                .complete(true);
    }

    @Override
    void describe(Status outcome, long status) {
        try (Arena arena = Arena.ofConfined()) {
            long filled = status != Abi.STATUS_IGNORE
                    ? status
                    : arena.allocate(Statuses.BYTES, Long.BYTES).address();
            Statuses.store(outcome, filled);
            C.callBack(callbacks.query, callbacks.state, filled);
        }
    }

    @Override
    void cancel() {
        C.callBack(callbacks.cancel, callbacks.state, done.isDone() ? 1 : 0);
    }

    /** The program still needs the handle to complete it. */
    @Override
    void abandon() {
        var _ = done.thenRun(super::abandon);
    }

    @Override
    void dispose() {
        super.dispose();
        C.callBack(callbacks.free, callbacks.state);
    }
}
