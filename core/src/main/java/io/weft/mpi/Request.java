package io.weft.mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.datatype.TypeSignature;
import io.weft.internal.progress.Completion;
import io.weft.internal.progress.Condition;
import io.weft.internal.progress.Wait;
import io.weft.internal.progress.Waiter;
import io.weft.internal.tag.Receive;
import io.weft.internal.tag.Send;
import io.weft.internal.tag.Transfer;
import io.weft.memory.ElementType;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An operation that is under way. Its buffer belongs to Weft until a wait or a test has reported its end.
 *
 * <p>A request is <em>active</em> until then. The calls for several requests skip those that are null or not active,
 * and the others must belong to one rank. If a request has failed, the call that would report it throws; waiting for it
 * again throws again.
 *
 * <p>An interrupt makes a wait throw an error of class {@link ErrorClass#INTERRUPTED}. The request then stays active, and keeps its buffer.
 */
public sealed class Request permits PersistentRequest, ResultRequest {
    /** What {@link #awaitAny} and {@link #testAny} return when no request is active. */
    public static final int NONE = -1;

    private static final Completion.Failure CANCELLED =
            new Completion.Failure(ErrorClass.CANCELLED, "it was cancelled");

    final CommunicatorState owner;
    private ElementType type;
    private @Nullable TypeSignature itemTypes;

    /** At most one of the two is set, and neither once the outcome is known. */
    private @Nullable Transfer transfer;

    private @Nullable Activity activity;

    /** Null for a receive, whose status is made from the tag and the size only if it is asked for. */
    private @Nullable Status fixed;

    private long tag;
    private long size;
    private int signature;
    private @Nullable WeftException failure;
    private boolean active = true;

    /** Whether it is among those that the rank would list as never awaited. */
    private boolean counted;

    /** The status holds unless the transfer is a receive. */
    Request(CommunicatorState owner, @Nullable Transfer transfer, ElementType type, Status status) {
        this.owner = owner;
        this.transfer = transfer;
        this.type = type;
        this.fixed = transfer instanceof Receive ? null : status;
    }

    Request(CommunicatorState owner, @Nullable Receive receive, Argument buffer) {
        this(owner, receive, buffer.type, Status.FROM_NOBODY);
        this.itemTypes = buffer.itemTypes;
    }

    Request(CommunicatorState owner, Activity activity) {
        this(owner, null, ElementType.BYTE, Status.EMPTY);
        this.activity = activity;
    }

    /** Makes one that is not active. */
    Request(CommunicatorState owner) {
        this(owner, null, ElementType.BYTE, Status.EMPTY);
        this.active = false;
    }

    /**
     * Makes the request of a receive, or of a send that has ended at once, which the short path has counted. That of a send cannot be shared,
     * since it is active until its own end is reported.
     */
    static Request ofShortPath(CommunicatorState owner, @Nullable Receive receive, ElementType type) {
        Request request = new Request(owner, receive, type, Status.EMPTY);
        request.counted = true;
        return request;
    }

    /** Takes the place of a request that has just been made. */
    final void adopt(Request fresh) {
        type = fresh.type;
        itemTypes = fresh.itemTypes;
        transfer = fresh.transfer;
        activity = fresh.activity;
        fixed = fresh.fixed;
        failure = null;
        active = true;
        counted = fresh.counted;
    }

    /** Is called inside a call, on a request that goes to the program. */
    final Request counted() {
        counted = true;
        owner.caller.communicators.requests.unawaited++;
        return this;
    }

    private void discount() {
        owner.caller.communicators.requests.unawaited -= counted ? 1 : 0;
        counted = false;
    }

    /** Waits for the end, and returns the status. It may be called again. */
    public final Status await() {
        if (active || failure != null) {
            if (!hasEnded()) {
                reach(true);
            }
            report();
        }
        return status();
    }

    /**
     * Like {@link #await()}, with a time limit. Such a wait is never part of a deadlock.
     *
     * @throws WeftException of class {@link ErrorClass#TIMED_OUT}, which no error handler sees; the request stays active, and can be awaited
     *     again or cancelled
     */
    public final Status await(Duration limit) {
        long nanos = Math.max(0, TimeUnit.NANOSECONDS.convert(limit));
        Condition pending = pending();
        if (pending != null && !owner.caller.drive(new TimeLimited(pending), nanos)) {
            throw owner.error(
                    ErrorClass.TIMED_OUT,
                    "the request has not ended within " + TimeUnit.NANOSECONDS.toMillis(nanos) + " ms, and goes on");
        }
        return await();
    }

    /** A wait that ends by itself. */
    private record TimeLimited(Condition end) implements Condition {
        @Override
        public boolean isMet() {
            return end.isMet();
        }

        @Override
        public boolean subscribe(Waiter waiter) {
            return end.subscribe(waiter);
        }

        @Override
        public long longestNapNanos() {
            return end.longestNapNanos();
        }

        @Override
        public boolean explain(List<Wait> waits) {
            boolean _ = end.explain(waits);
            return false;
        }
    }

    /**
     * Returns a future of the status, which completes although no thread makes a call. From the first one on, a thread of Weft's moves the
     * rank's messages whenever the program does not. Actions that depend on the future may block and make calls.
     *
     * <p>The buffer is the program's again once the future is complete. The request then need not be awaited, though it may be. A failure
     * goes to the future and to no error handler, and so does the closing of the rank. Cancelling the future is {@link #cancel}, and
     * succeeds only if that does.
     *
     * @throws WeftException of class {@link ErrorClass#BUFFER} if the request still needs memory of a confined arena
     */
    public final CompletableFuture<Status> future() {
        return future(status -> status);
    }

    final <T> CompletableFuture<T> future(Function<Status, T> reading) {
        return owner.caller.progress.call(this::watched).future(reading);
    }

    /** Moves the work to a request of its own, since its end may now come at any time, and its transfer be used again. */
    private RequestFutures.Watched watched() {
        if (activity instanceof RequestFutures.Watched known) {
            return known;
        } else if (!hasEnded() && isConfined()) {
            throw owner.error(
                    ErrorClass.BUFFER,
                    "future of a request whose arena is confined, but another thread moves the data; use a shared arena");
        }
        Request work = new Request(owner);
        work.adopt(this);
        work.failure = failure;
        if (pending() == null) {
            work.fixed = status();
        }
        RequestFutures.Watched watched = owner.caller.futures().watch(work);
        counted = false;
        failure = transfer == null ? failure : null;
        transfer = null;
        activity = watched;
        return watched;
    }

    final boolean hasEndedForFuture() {
        return activity instanceof RequestFutures.Watched watched && watched.isMet();
    }

    final boolean isConfined() {
        return transfer != null ? transfer.isConfined() : activity != null && activity.isConfined();
    }

    /** Gives up a request that cannot end any more. */
    final void abandon() {
        if (transfer != null) {
            transfer.abandon();
        }
    }

    /** Reports the end if it has come, and tells whether it has. {@link #await} then returns the status at once. */
    public final boolean test() {
        boolean ended = reach(false);
        if (ended) {
            report();
        }
        return ended;
    }

    /** Returns the status if the end has come, and leaves the request active. */
    public final Optional<Status> peek() {
        return reach(false) ? Optional.of(outcome()) : Optional.empty();
    }

    /** Tells whether the end has yet to be reported. */
    public final boolean isActive() {
        return active;
    }

    /**
     * Ends a send or a receive that has not begun to move, and tells whether it did. Either way the request still has to be
     * awaited. A send has mostly begun, and a collective is never cancelled.
     */
    public final boolean cancel() {
        owner.caller.lock();
        try {
            if (transfer == null || transfer.isMet() || !transfer.cancel(CANCELLED)) {
                return activity != null && activity.cancel();
            }
            return true;
        } finally {
            owner.caller.unlock();
        }
    }

    /**
     * Is {@link #cancel}, and also asks the receiver of a long or a synchronous send to drop the message if it has not matched it. The
     * receiver answers inside any call of Weft. Only {@link Status#isCancelled} tells the outcome.
     */
    public final void requestCancel() {
        if (cancel()) {
            return;
        }
        owner.caller.lock();
        try {
            if (transfer instanceof Send send) {
                send.requestCancel();
            } else if (activity != null) {
                activity.requestCancel();
            }
        } finally {
            owner.caller.unlock();
        }
    }

    /** Lets the operation go on unwatched. Its errors are lost. The rank does not close before such a send is delivered. */
    public void free() {
        owner.caller.lock();
        try {
            discount();
            if (transfer != null) {
                owner.caller.outcomes.disregard(transfer);
                owner.caller.engine.keep(transfer);
            }
            transfer = null;
            activity = null;
            fixed = Status.EMPTY;
            active = false;
        } finally {
            owner.caller.unlock();
        }
    }

    /** Waits for the end of all the requests. If some fail, it throws the first failure once all have ended. */
    public static void awaitAll(@Nullable Request... requests) {
        Request first = null;
        for (int next = 0; next < requests.length; next++) {
            Request request = requests[next];
            if (request != null && request.active) {
                if (!request.hasEnded()) {
                    request.reachAfter(first);
                }
                int unsettled = settleSuccesses(requests, next, request.owner.caller);
                if (unsettled > next) {
                    next = unsettled - 1;
                } else {
                    request.settle();
                    first = first == null && request.failure != null ? request : first;
                }
            }
        }
        if (first != null) {
            throw first.owner.handled(requireNonNull(first.failure));
        }
    }

    /** If the wait throws, a failure before it has not been reported, and is left for the next wait. */
    private void reachAfter(@Nullable Request failed) {
        try {
            reach(true);
        } catch (WeftException e) {
            if (failed != null) {
                failed.active = true;
            }
            throw e;
        }
    }

    /** Reports the requests from an index on for as long as they have succeeded, under one lock. Returns the index of the first that is left. */
    @SuppressWarnings("ReferenceEquality")
    private static int settleSuccesses(@Nullable Request[] requests, int from, RankState caller) {
        caller.lock();
        try {
            int next = from;
            for (; next < requests.length; next++) {
                Request request = requests[next];
                if (request == null || request.owner.caller != caller || !request.trySettlingPlainly()) {
                    break;
                }
            }
            return next;
        } finally {
            caller.unlock();
        }
    }

    /** Is {@link #settle} with the lock held, for a send or a receive that has ended with nothing to check or to report. */
    private boolean trySettlingPlainly() {
        Transfer ended = transfer;
        if (activity != null
                || failure != null
                || (ended != null && (itemTypes != null || !owner.caller.outcomes.isPlainSuccess(ended, type)))) {
            return false;
        }
        if (ended != null) {
            tag = ended.tag();
            size = ended.size();
            signature = ended.signature();
            transfer = null;
            ended.release();
        }
        discount();
        active = false;
        return true;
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

    final boolean hasEnded() {
        Condition pending = pending();
        return pending == null || pending.isMet();
    }

    final boolean subscribe(Waiter waiter) {
        Condition pending = pending();
        return pending != null && pending.subscribe(waiter);
    }

    /** Fails a receive from any rank that a death has stopped, where nobody could wait for it again. */
    final void giveUpIfHindered() {
        Completion.Failure death = owner.freshDeath();
        if (transfer != null && death != null) {
            boolean _ = transfer.isMet() || transfer.cancel(death);
        }
    }

    final boolean hasFailed() {
        resolve();
        return failure != null;
    }

    /** Returns the status of a request that has ended, or throws its error. */
    final Status outcome() {
        resolve();
        if (failure != null) {
            throw failure;
        }
        return status();
    }

    final void report() {
        settle();
        if (failure != null) {
            throw owner.handled(failure);
        }
    }

    private Status status() {
        return fixed != null ? fixed : owner.caller.outcomes.status(tag, size, type, signature);
    }

    final @Nullable Condition pending() {
        return transfer != null ? owner.endOf(transfer) : activity;
    }

    /** Is {@link Condition#explain} for several requests. */
    static boolean explainAll(Collection<Request> requests, List<Wait> waits) {
        return Condition.explainAll(
                requests.stream().map(Request::pending).filter(Objects::nonNull).toList(), waits);
    }

    private boolean reach(boolean block) {
        Condition pending = pending();
        if (block && transfer instanceof Receive receive && receive.isClaimed()) {
            // Calls that find a message and then receive it keep this request to themselves.
            owner.caller.progress.runUninterrupted(() -> owner.caller.drive(receive, true));
            return true;
        }
        return pending == null || owner.caller.drive(pending, block);
    }

    private void settle() {
        resolve();
        active = transfer != null;
    }

    private static boolean isCancellation(Completion.@Nullable Failure failure) {
        return failure != null && failure.errorClass() == ErrorClass.CANCELLED;
    }

    /** Learns the outcome of a request that has ended. */
    final void resolve() {
        owner.caller.lock();
        try {
            Transfer ended = transfer;
            Activity finished = activity;
            if (ended != null && !ended.isMet()) {
                throw owner.error(
                        ErrorClass.PEER_FAILED_PENDING,
                        "receive from any rank: a rank has died; acknowledge that, and wait again");
            } else if (ended != null) {
                failure = null;
            }
            discount();
            transfer = null;
            activity = null;
            if (ended != null && isCancellation(ended.failure())) {
                owner.caller.outcomes.disregard(ended);
                ended.release();
                fixed = Status.CANCELLED;
            } else if (ended != null) {
                tag = ended.tag();
                size = ended.size();
                signature = ended.signature();
                owner.caller.outcomes.settle(ended, type, itemTypes);
            } else if (finished != null) {
                fixed = finished.finish();
            }
        } catch (WeftException e) {
            failure = e;
        } finally {
            owner.caller.unlock();
        }
    }
}
