package mpi;

import io.weft.WeftException;
import io.weft.mpi.ResultRequest;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A send or a receive under way. Once a wait or a test has reported its end, it is null. */
public class Request {
    private io.weft.mpi.@Nullable Request pending;

    /** The type of the buffer, if it is a receive. */
    private @Nullable Datatype received;

    private @Nullable ObjectReceive objects;

    /** Objects are stored in the program's array only when their receive is waited for. */
    record ObjectReceive(ResultRequest<Object[]> request, Region buffer) {
        Status finish(io.weft.mpi.Status status, Datatype type) {
            Object[] objects = status.isCancelled() ? new Object[0] : request.result();
            buffer.store(objects);
            return Status.ofObjects(status, objects.length, type);
        }
    }

    Request() {}

    Request(io.weft.mpi.Request pending, @Nullable Datatype received) {
        this.pending = pending;
        this.received = received;
    }

    Request(ObjectReceive objects) {
        this(objects.request(), objects.buffer().type());
        this.objects = objects;
    }

    final void adopt(Request fresh) {
        pending = fresh.pending;
        received = fresh.received;
        objects = fresh.objects;
    }

    /** Waits for the end, and returns the status. */
    public Status Wait() {
        io.weft.mpi.Request ending = pending;
        pending = null;
        try {
            return ending == null ? new Status() : finish(ending.await());
        } catch (WeftException e) {
            throw Session.failure(e);
        }
    }

    /** Does {@link #Wait} if the end has come, and otherwise returns null. */
    public @Nullable Status Test() {
        return hasEnded() ? Wait() : null;
    }

    /** Ends the operation if it has not begun. It still has to be waited for. */
    public void Cancel() {
        if (pending != null) {
            pending.cancel();
        }
    }

    /** Tells whether it stands for nothing that is under way. */
    public boolean Is_null() {
        return pending == null;
    }

    /** Waits for the end of one request. If all are null, the index of the status is {@link MPI#UNDEFINED}. */
    public static Status Waitany(Request[] requests) {
        return reported(requests, Session.get(() -> io.weft.mpi.Request.awaitAny(pendings(requests))));
    }

    /** Does {@link #Waitany} if a request has ended, and otherwise returns null. */
    public static @Nullable Status Testany(Request[] requests) {
        int index = Session.get(() -> io.weft.mpi.Request.testAny(pendings(requests)))
                .orElse(io.weft.mpi.Request.NONE);
        return index == io.weft.mpi.Request.NONE ? null : reported(requests, index);
    }

    /** Waits for the end of all the requests. */
    public static Status[] Waitall(Request[] requests) {
        Status[] statuses = new Status[requests.length];
        for (int i = 0; i < requests.length; i++) {
            statuses[i] = reported(requests, i);
        }
        return statuses;
    }

    /** Does {@link #Waitall} if all have ended, and otherwise returns null. */
    public static Status @Nullable [] Testall(Request[] requests) {
        return Arrays.stream(requests).filter(Objects::nonNull).allMatch(Request::hasEnded) ? Waitall(requests) : null;
    }

    /** Waits for the end of at least one request, and returns the statuses of all that have ended. */
    public static Status[] Waitsome(Request[] requests) {
        return reported(requests, Session.get(() -> io.weft.mpi.Request.awaitSome(pendings(requests))));
    }

    /** Returns the statuses of the requests that have ended, which may be none. */
    public static Status[] Testsome(Request[] requests) {
        return reported(requests, Session.get(() -> io.weft.mpi.Request.testSome(pendings(requests))));
    }

    private Status finish(io.weft.mpi.Status status) {
        if (received == null) {
            return new Status(status);
        }
        return objects == null ? Status.ofElements(status, received) : objects.finish(status, received);
    }

    private boolean hasEnded() {
        io.weft.mpi.Request watched = pending;
        return watched == null || Session.get(watched::peek).isPresent();
    }

    private static Status reported(Request[] requests, int index) {
        return index == io.weft.mpi.Request.NONE || requests[index] == null
                ? new Status()
                : requests[index].Wait().at(index);
    }

    private static Status[] reported(Request[] requests, int[] indices) {
        return Arrays.stream(indices)
                .mapToObj(index -> reported(requests, index))
                .toArray(Status[]::new);
    }

    private static io.weft.mpi.@Nullable Request[] pendings(Request[] requests) {
        return Arrays.stream(requests)
                .map(request -> request == null ? null : request.pending)
                .toArray(io.weft.mpi.Request[]::new);
    }
}
