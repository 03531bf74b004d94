package io.weft.mpi;

import io.weft.WeftException;
import io.weft.memory.ElementType;
import io.weft.messaging.protocol.Receive;
import io.weft.messaging.protocol.Transfer;
import java.util.Collection;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A send or a receive that is under way. Its buffer belongs to Weft until a wait or a test has reported its end.
 *
 * <p>A request is <em>active</em> until then. The calls for several requests skip those that are null or not active,
 * and the others must belong to one rank. If a request has failed, the call that would report it throws; waiting for it
 * again throws again.
 */
public final class Request {
    /** What {@link #awaitAny} and {@link #testAny} return when no request is active. */
    public static final int NONE = -1;

    final Caller caller;
    private final ElementType type;
    private @Nullable Transfer transfer;
    /** Null for a receive, whose status is made from the tag and the size only if it is asked for. */
    private final @Nullable Status fixed;

    private long tag;
    private long size;
    private @Nullable WeftException failure;
    private boolean active = true;

    /** The status holds unless the transfer is a receive. */
    Request(Caller caller, @Nullable Transfer transfer, ElementType type, Status status) {
        this.caller = caller;
        this.transfer = transfer;
        this.type = type;
        this.fixed = transfer instanceof Receive ? null : status;
    }

    /** Waits for the end, and returns the status. It may be called again. */
    public Status await() {
        if (transfer != null) {
            caller.drive(transfer, true);
        }
        report();
        return fixed != null ? fixed : caller.outcomes.status(tag, size, type);
    }

    /** Reports the end if it has come, and tells whether it has. {@link #await} then returns the status at once. */
    public boolean test() {
        if (transfer != null && !caller.drive(transfer, false)) {
            return false;
        }
        report();
        return true;
    }

    /** Tells whether the end has yet to be reported. */
    public boolean isActive() {
        return active;
    }

    /** Waits for the end of all the requests. If some fail, it throws the first failure once all have ended. */
    public static void awaitAll(@Nullable Request... requests) {
        WeftException first = null;
        for (Request request : requests) {
            if (request != null && request.active) {
                if (request.transfer != null && !request.transfer.isMet()) {
                    request.caller.drive(request.transfer, true);
                }
                request.settle();
                first = first == null ? request.failure : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }

    /** Waits for the end of all the requests in a collection. */
    public static void awaitAll(Collection<Request> requests) {
        awaitAll(requests.toArray(new Request[0]));
    }

    /** Waits for the end of one request, and returns its index, or {@link #NONE}. */
    public static int awaitAny(@Nullable Request... requests) {
        return new RequestSet(requests).any(true).orElseThrow();
    }

    /** Waits for the end of at least one request, and returns the indices of all that have ended. */
    public static int[] awaitSome(@Nullable Request... requests) {
        return new RequestSet(requests).some(true);
    }

    /** Reports all the requests if all have ended, and otherwise none. */
    public static boolean testAll(@Nullable Request... requests) {
        boolean ended = new RequestSet(requests).haveAllEnded();
        if (ended) {
            awaitAll(requests);
        }
        return ended;
    }

    /** Returns the index of a request that has ended, or {@link #NONE}, or nothing if all are still under way. */
    public static OptionalInt testAny(@Nullable Request... requests) {
        return new RequestSet(requests).any(false);
    }

    /** Returns the indices of the requests that have ended, which may be none. */
    public static int[] testSome(@Nullable Request... requests) {
        return new RequestSet(requests).some(false);
    }

    boolean hasEnded() {
        return transfer == null || transfer.isMet();
    }

    boolean hasFailed() {
        resolve();
        return failure != null;
    }

    void report() {
        settle();
        if (failure != null) {
            throw failure;
        }
    }

    private void settle() {
        resolve();
        active = false;
    }

    private void resolve() {
        Transfer ended = transfer;
        if (ended != null) {
            transfer = null;
            tag = ended.tag();
            size = ended.size();
            try {
                caller.outcomes.settle(ended, type);
            } catch (WeftException e) {
                failure = e;
            }
        }
    }
}
