package mpi;

import io.weft.mpi.PersistentRequest;
import org.jspecify.annotations.Nullable;

/** A send or a receive that can be started again and again. It is null only once it has been freed. */
public final class Prequest extends Request {
    private final ErrorHandling errors;
    private final PersistentRequest prepared;

    Prequest(ErrorHandling errors, PersistentRequest prepared, @Nullable Datatype received) {
        super(errors, prepared, received);
        this.errors = errors;
        this.prepared = prepared;
    }

    /** Starts it. */
    public void start() throws MPIException {
        errors.run(prepared::start);
    }

    /** Starts all of them, in order. */
    public static void startAll(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) {
            request.start();
        }
    }
}
