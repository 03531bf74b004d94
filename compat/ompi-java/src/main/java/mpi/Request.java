package mpi;

import static java.util.Objects.requireNonNull;

import io.weft.WeftException;
import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A send or a receive under way. Once a wait or a test has reported its end, it is null. */
public class Request implements Freeable {
    private final @Nullable ErrorHandling errors;

    /** The type of the buffer, if it is a receive. */
    private final @Nullable Datatype received;

    private io.weft.mpi.@Nullable Request pending;

    Request(@Nullable ErrorHandling errors, io.weft.mpi.@Nullable Request pending, @Nullable Datatype received) {
        this.errors = errors;
        this.pending = pending;
        this.received = received;
    }

    /** Lets the operation go on without the program ever learning of its end. */
    @Override
    public void free() throws MPIException {
        if (pending != null) {
            pending.free();
        }
        pending = null;
    }

    /** Ends the operation if it has not begun. It still has to be waited for, and its status says whether it was cancelled. */
    public final void cancel() throws MPIException {
        if (!isIdle()) {
            requireNonNull(pending).cancel();
        }
    }

    /** Returns the status if the operation has ended, and otherwise null. The request stays as it is. */
    public final @Nullable Status getStatus() throws MPIException {
        try {
            return isIdle()
                    ? Status.empty()
                    : requireNonNull(pending).peek().map(Status::of).orElse(null);
        } catch (WeftException e) {
            throw failure(e, this);
        }
    }

    /** Tells whether there is nothing left to wait for. */
    public final boolean isNull() {
        return this instanceof Prequest ? pending == null : isIdle();
    }

    /** Waits for the end, and returns the status. */
    public final Status waitStatus() throws MPIException {
        try {
            return isIdle() ? Status.empty() : status();
        } catch (WeftException e) {
            throw failure(e, this);
        }
    }

    /** Waits for the end. */
    public final void waitFor() throws MPIException {
        try {
            awaitWithoutStatus();
        } catch (WeftException e) {
            throw failure(e, this);
        }
    }

    /** Returns the status if the end has come, and otherwise null. */
    public final @Nullable Status testStatus() throws MPIException {
        Status[] statuses = testAllStatus(new Request[] {this});
        return statuses == null ? null : statuses[0];
    }

    /** Tells whether the end has come. */
    public final boolean test() throws MPIException {
        try {
            return isIdle() || (requireNonNull(pending).test() && checked());
        } catch (WeftException e) {
            throw failure(e, this);
        }
    }

    /** Waits for one request, and returns its status. Its index is {@link MPI#UNDEFINED} if all are null. */
    public static Status waitAnyStatus(Request[] requests) throws MPIException {
        return statusAt(requests, waitAny(requests));
    }

    /** Waits for one request, and returns its index, or {@link MPI#UNDEFINED} if all are null. */
    public static int waitAny(Request[] requests) throws MPIException {
        return index(on(requests, io.weft.mpi.Request::awaitAny));
    }

    /** Does {@link #waitAnyStatus} if that would not wait, and otherwise returns null. */
    public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
        OptionalInt ended = on(requests, io.weft.mpi.Request::testAny);
        return ended.isEmpty() ? null : statusAt(requests, index(ended.getAsInt()));
    }

    /** Returns the index of a request that has ended, or {@link MPI#UNDEFINED}. */
    public static int testAny(Request[] requests) throws MPIException {
        return index(on(requests, io.weft.mpi.Request::testAny).orElse(io.weft.mpi.Request.NONE));
    }

    /** Waits for all the requests, and returns their statuses. */
    public static Status[] waitAllStatus(Request[] requests) throws MPIException {
        io.weft.mpi.@Nullable Request[] before = pendings(requests);
        waitAll(requests);
        return statusesOf(before);
    }

    /** Waits for all the requests. */
    public static void waitAll(Request[] requests) throws MPIException {
        io.weft.mpi.@Nullable Request[] pendings = pendings(requests);
        try {
            io.weft.mpi.Request.awaitAll(pendings);
        } catch (WeftException e) {
            throw failure(e, requests);
        }
        for (int i = 0; i < pendings.length; i++) {
            io.weft.mpi.Request ended = pendings[i];
            if (ended != null && requests[i].received != null) {
                Status.check(ended.await(), requests[i].received);
            }
        }
    }

    /** Does {@link #waitAllStatus} if that would not wait, and otherwise returns null. */
    public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
        io.weft.mpi.@Nullable Request[] before = pendings(requests);
        return testAll(requests) ? statusesOf(before) : null;
    }

    /** Tells whether all the requests have ended. */
    public static boolean testAll(Request[] requests) throws MPIException {
        return on(requests, io.weft.mpi.Request::testAll);
    }

    /** Waits for at least one request, and returns the statuses of all that have ended, or null if all are null. */
    public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
        return statusesAt(requests, waitSome(requests));
    }

    /** Waits for at least one request, and returns the indices of all that have ended, or null if all are null. */
    public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
        return areAllNull(requests) ? null : on(requests, io.weft.mpi.Request::awaitSome);
    }

    /** Returns the statuses of the requests that have ended, or null if all are null. */
    public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
        return statusesAt(requests, testSome(requests));
    }

    /** Returns the indices of the requests that have ended, or null if all are null. */
    public static int @Nullable [] testSome(Request[] requests) throws MPIException {
        return areAllNull(requests) ? null : on(requests, io.weft.mpi.Request::testSome);
    }

    private Status status() {
        return Status.received(requireNonNull(pending).await(), received);
    }

    private boolean isIdle() {
        return pending == null || !pending.isActive();
    }

    private void awaitWithoutStatus() {
        io.weft.mpi.Request awaited = pending;
        if (awaited != null && awaited.isActive()) {
            Status.check(awaited.await(), received);
        }
    }

    private boolean checked() {
        Status.check(requireNonNull(pending).await(), received);
        return true;
    }

    private static Status[] statusesOf(io.weft.mpi.@Nullable Request[] ended) {
        Status[] statuses = new Status[ended.length];
        for (int i = 0; i < ended.length; i++) {
            io.weft.mpi.Request request = ended[i];
            statuses[i] = (request == null ? Status.empty() : Status.of(request.await())).withIndex(i);
        }
        return statuses;
    }

    private static boolean areAllNull(Request[] requests) {
        return Arrays.stream(pendings(requests)).allMatch(Objects::isNull);
    }

    private static int index(int index) {
        return index == io.weft.mpi.Request.NONE ? MPI.UNDEFINED : index;
    }

    private static Status statusAt(Request[] requests, int index) {
        return (index == MPI.UNDEFINED ? Status.empty() : requests[index].status()).withIndex(index);
    }

    private static Status @Nullable [] statusesAt(Request[] requests, int @Nullable [] indices) {
        return indices == null
                ? null
                : Arrays.stream(indices).mapToObj(i -> statusAt(requests, i)).toArray(Status[]::new);
    }

    private static io.weft.mpi.@Nullable Request[] pendings(Request[] requests) {
        io.weft.mpi.@Nullable Request[] pendings = new io.weft.mpi.Request[requests.length];
        for (int i = 0; i < requests.length; i++) {
            pendings[i] = requests[i] == null || requests[i].isIdle() ? null : requests[i].pending;
        }
        return pendings;
    }

    private interface Completion<T> {
        T apply(io.weft.mpi.@Nullable Request[] pendings);
    }

    private static <T> T on(Request[] requests, Completion<T> completion) throws MPIException {
        try {
            return completion.apply(pendings(requests));
        } catch (WeftException e) {
            throw failure(e, requests);
        }
    }

    /** The first request's communicator decides what an error does. */
    private static MPIException failure(WeftException cause, Request... requests) {
        for (Request request : requests) {
            if (request != null && request.errors != null) {
                return request.errors.failure(cause);
            }
        }
        return new MPIException(cause);
    }
}
