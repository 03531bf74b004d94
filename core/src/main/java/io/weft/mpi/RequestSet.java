package io.weft.mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.internal.progress.Condition;
import io.weft.internal.progress.Wait;
import io.weft.internal.progress.Waiter;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The active requests among those of one call. As a condition, it is met when any of them has ended. */
final class RequestSet implements Condition {
    private final @Nullable Request[] requests;
    private final @Nullable RankState caller;

    RequestSet(@Nullable Request[] requests) {
        this.requests = requests;
        RankState owner = null;
        for (int i = 0; i < requests.length; i++) {
            Request request = active(i);
            if (request != null && owner != null && !owner.equals(request.owner.caller)) {
                throw owner.rank.error(ErrorClass.ARGUMENT, "the requests belong to different ranks");
            }
            owner = request == null ? owner : request.owner.caller;
        }
        this.caller = owner;
    }

    @Override
    public boolean isMet() {
        return firstEnded(0) < requests.length;
    }

    @Override
    public boolean subscribe(Waiter waiter) {
        boolean all = true;
        for (int i = 0; i < requests.length; i++) {
            Request request = active(i);
            all &= request == null || request.subscribe(waiter);
        }
        return all;
    }

    @Override
    public boolean explain(List<Wait> waits) {
        return Request.explainAll(
                IntStream.range(0, requests.length)
                        .mapToObj(this::active)
                        .filter(Objects::nonNull)
                        .toList(),
                waits);
    }

    OptionalInt any(boolean block) {
        if (caller == null) {
            return OptionalInt.of(Request.NONE);
        }
        if (!caller.drive(this, block)) {
            return OptionalInt.empty();
        }
        int index = firstEnded(0);
        requireNonNull(requests[index]).report();
        return OptionalInt.of(index);
    }

    int[] some(boolean block) {
        if (caller == null || !caller.drive(this, block)) {
            return new int[0];
        }
        // The first to end has stopped the engine, and others may be ready.
        boolean _ = caller.progress.call(caller.progress::poll);
        int[] ended = IntStream.iterate(firstEnded(0), i -> i < requests.length, i -> firstEnded(i + 1))
                .toArray();
        // A failure is thrown before any success is reported, so that the next call still returns those.
        for (int index : ended) {
            Request request = requireNonNull(requests[index]);
            if (request.hasFailed()) {
                request.report();
            }
        }
        for (int index : ended) {
            requireNonNull(requests[index]).report();
        }
        return ended;
    }

    boolean haveAllEnded() {
        return caller == null
                || caller.drive(
                        () -> Arrays.stream(requests).allMatch(request -> request == null || request.hasEnded()),
                        false);
    }

    private int firstEnded(int from) {
        for (int i = from; i < requests.length; i++) {
            Request request = active(i);
            if (request != null && request.hasEnded()) {
                return i;
            }
        }
        return requests.length;
    }

    private @Nullable Request active(int index) {
        Request request = requests[index];
        return request != null && request.isActive() ? request : null;
    }
}
