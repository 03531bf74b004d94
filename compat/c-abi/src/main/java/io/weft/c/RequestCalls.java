package io.weft.c;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.mpi.Request;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Starting, awaiting and testing requests. */
final class RequestCalls {
    /** An array of handles. */
    record Requests(int count, Cell handles) {
        Requests {
            Cell.counted(count);
        }

        @Nullable
        RequestHandle active(int index) {
            return RequestHandle.ifActive(handles.get(index));
        }

        int[] indices(Predicate<RequestHandle> chosen) {
            return IntStream.range(0, count)
                    .filter(index -> {
                        RequestHandle pending = active(index);
                        return pending != null && chosen.test(pending);
                    })
                    .toArray();
        }

        boolean anyActive() {
            return IntStream.range(0, count).anyMatch(index -> active(index) != null);
        }

        boolean haveAllEnded() {
            return IntStream.range(0, count)
                    .mapToObj(this::active)
                    .allMatch(pending -> pending == null || pending.hasEnded());
        }

        /** Makes a call of the engine's, and returns those whose end it has reported. A failure comes again when one is completed. */
        int[] reportedBy(Consumer<@Nullable Request[]> call) {
            @Nullable Request[] requests = new Request[count];
            for (int i = 0; i < count; i++) {
                RequestHandle pending = active(i);
                requests[i] = pending == null ? null : pending.request;
            }
            WeftException thrown = null;
            try {
                call.accept(requests);
            } catch (WeftException e) {
                thrown = e;
            }
            int[] reported = indices(pending -> !pending.request.isActive());
            if (thrown != null && thrown.errorClass() == ErrorClass.PEER_FAILED_PENDING) {
                // Such a receive stays active, and the program must still learn which it is.
                reported = indices(RequestHandle::hasEnded);
            }
            if (thrown != null && reported.length == 0) {
                throw thrown;
            }
            return reported;
        }

        void complete(int index, long status) {
            RequestHandle pending = active(index);
            if (pending == null) {
                Statuses.storeEmpty(status);
            } else {
                pending.complete(handles, index, status);
            }
        }

        void inspect(int index, long status) {
            RequestHandle pending = active(index);
            if (pending == null) {
                Statuses.storeEmpty(status);
            } else {
                pending.inspect(status);
            }
        }
    }

    private interface Step {
        void take(int index, long status);
    }

    private RequestCalls() {}

    static void start(Cell request) {
        RequestHandle.of(request.get()).start();
    }

    static void startall(Requests requests) {
        Arrays.stream(requests.handles.longs(requests.count))
                .forEach(request -> RequestHandle.of(request).start());
    }

    static void cancel(Cell request) {
        RequestHandle.of(request.get()).cancel();
    }

    static void requestFree(Cell request) {
        RequestHandle.of(request.get()).abandon();
        request.set(Abi.REQUEST_NULL);
    }

    static void await(Cell request, long status) {
        new Requests(1, request).complete(0, status);
    }

    static void test(Cell request, Cell flag, long status) {
        RequestHandle pending = RequestHandle.ifActive(request.get());
        boolean ended = pending == null || pending.hasEnded();
        flag.set(ended);
        if (ended) {
            await(request, status);
        }
    }

    static void requestGetStatus(long request, Cell flag, long status) {
        RequestHandle pending = RequestHandle.ifActive(request);
        flag.set(pending == null || pending.hasEnded());
        if (pending == null) {
            Statuses.storeEmpty(status);
        } else if (flag.get() != 0) {
            pending.inspect(status);
        }
    }

    static void waitall(Requests requests, long statuses) {
        each(requests.count, statuses, requests::complete);
    }

    static void testall(Requests requests, Cell flag, long statuses) {
        all(requests, flag, statuses, requests::complete);
    }

    static void requestGetStatusAll(Requests requests, Cell flag, long statuses) {
        all(requests, flag, statuses, requests::inspect);
    }

    static void waitany(Requests requests, Cell index, long status) {
        first(requests.reportedBy(Request::awaitAny), index, status, requests::complete);
    }

    static void testany(Requests requests, Cell index, Cell flag, long status) {
        any(requests, requests.reportedBy(Request::testAny), index, flag, status, requests::complete);
    }

    static void requestGetStatusAny(Requests requests, Cell index, Cell flag, long status) {
        any(requests, requests.indices(RequestHandle::hasEnded), index, flag, status, requests::inspect);
    }

    static void waitsome(Requests requests, Cell count, Cell indices, long statuses) {
        some(requests, requests.reportedBy(Request::awaitSome), count, indices, statuses, requests::complete);
    }

    static void testsome(Requests requests, Cell count, Cell indices, long statuses) {
        some(requests, requests.reportedBy(Request::testSome), count, indices, statuses, requests::complete);
    }

    static void requestGetStatusSome(Requests requests, Cell count, Cell indices, long statuses) {
        some(requests, requests.indices(RequestHandle::hasEnded), count, indices, statuses, requests::inspect);
    }

    private static void all(Requests requests, Cell flag, long statuses, Step step) {
        flag.set(requests.haveAllEnded());
        if (flag.get() != 0) {
            each(requests.count, statuses, step);
        }
    }

    private static void any(Requests requests, int[] ended, Cell index, Cell flag, long status, Step step) {
        flag.set(ended.length > 0 || !requests.anyActive());
        index.set(Abi.UNDEFINED);
        if (flag.get() != 0) {
            first(ended, index, status, step);
        }
    }

    private static void first(int[] ended, Cell index, long status, Step step) {
        index.set(ended.length == 0 ? Abi.UNDEFINED : ended[0]);
        if (ended.length == 0) {
            Statuses.storeEmpty(status);
        } else {
            step.take(ended[0], status);
        }
    }

    private static void some(Requests requests, int[] ended, Cell count, Cell indices, long statuses, Step step) {
        count.set(requests.anyActive() ? ended.length : Abi.UNDEFINED);
        indices.setAll(ended, ended.length);
        each(ended.length, statuses, (place, status) -> step.take(ended[place], status));
    }

    /** Every status gets its error code. The standard promises that only if a step fails, but programs read it after a success too. */
    private static void each(int count, long statuses, Step step) {
        Map<Integer, Failure> failures = Map.of();
        for (int i = 0; i < count; i++) {
            try {
                step.take(i, Statuses.at(statuses, i));
            } catch (Failure e) {
                failures = failures.isEmpty() ? new TreeMap<>() : failures;
                failures.put(i, e);
            }
        }
        for (int i = 0; i < count && statuses != Abi.STATUSES_IGNORE; i++) {
            Failure failure = failures.get(i);
            Statuses.statusSetError(Statuses.at(statuses, i), failure == null ? Abi.SUCCESS : failure.code);
        }
        if (!failures.isEmpty()) {
            throw failures.values().iterator().next().inStatus();
        }
    }
}
