package io.weft.mpi;

import io.weft.ErrorClass;
import java.util.function.Supplier;

/** An operation that is set up once and started any number of times. Each start reads the buffer as it is then. */
public sealed class PersistentRequest extends Request permits PartitionedRequest {
    private final Supplier<Request> starter;
    private boolean freed;

    /** The starter is called inside a call. */
    PersistentRequest(CommunicatorState owner, Supplier<Request> starter) {
        super(owner);
        this.starter = starter;
    }

    /** Starts the operation. The request must not be active, unless its {@link #future} is complete. */
    public final void start() {
        adopt(owner.call(() -> {
            if (freed || (isActive() && !hasEndedForFuture())) {
                throw owner.error(
                        ErrorClass.REQUEST, "start of a request that is " + (freed ? "freed" : "still active"));
            }
            return starter.get();
        }));
    }

    /** Starts the requests in their order. */
    public static void startAll(PersistentRequest... requests) {
        for (PersistentRequest request : requests) {
            request.start();
        }
    }

    @Override
    public final void free() {
        super.free();
        freed = true;
    }
}
