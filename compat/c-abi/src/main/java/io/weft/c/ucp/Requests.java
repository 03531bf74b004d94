package io.weft.c.ucp;

import io.weft.c.C;
import io.weft.c.Cell;
import io.weft.internal.ucp.UcsStatus;
import io.weft.internal.ucp.UcxContext;
import io.weft.internal.ucp.UcxRequest;
import java.lang.invoke.VarHandle;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Requests as C sees them: a pointer to the program's part, behind a header. The header has all that is known of a request that has ended,
 * since one in the program's own memory is never freed.
 *
 * <pre>
 *  -32  the sender's tag    these two are a ucp_tag_recv_info_t
 *  -24  the length
 *  -16  the handle of the context that it goes back to, or 0
 *   -8  the status
 * </pre>
 */
final class Requests {
    static final long HEADER_BYTES = 32;
    static final int LONGEST_DESCRIPTION = 64;
    private static final int TAG = -4;
    private static final int LENGTH = -3;
    private static final int CONTEXT = -2;
    private static final int STATUS = -1;
    private static final Map<Long, Pending> PENDING = new ConcurrentHashMap<>();

    /** What a callback gets between the status and the user's data. */
    enum Kind {
        SEND,
        TAGGED,
        LENGTH
    }

    /** A request that is under way, or whose callback is running. */
    private static final class Pending {
        final WorkerHandle worker;
        final Kind kind;
        final UcxRequest operation;
        volatile long callback;
        boolean freed;
        boolean reported;

        Pending(WorkerHandle worker, Kind kind, UcxRequest operation, long callback) {
            this.kind = kind;
            this.worker = worker;
            this.operation = operation;
            this.callback = callback;
        }
    }

    private Requests() {}

    /** Returns a {@code ucs_status_ptr_t} for an operation that has been started. */
    static long submit(WorkerHandle worker, Options options, Kind kind, UcxRequest operation) {
        if (options.mustEndAtOnce()) {
            operation.cancel();
            if (operation.await() == UcsStatus.CANCELED) {
                return UcsStatus.NO_RESOURCE.code;
            }
        } else if (!options.mayEndAtOnce() || !operation.tryEndingAtOnce()) {
            return track(worker, options, kind, operation);
        }
        if (options.result() != 0 && kind == Kind.TAGGED) {
            describe(options.result(), operation.tag(), operation.value());
        } else if (options.result() != 0 && kind == Kind.LENGTH) {
            Cell.ofLongs(options.result()).set(operation.value());
        }
        return operation.status().code;
    }

    /** Returns the status that stands for a {@code ucs_status_ptr_t}. */
    static long statusOf(long pointer) {
        return pointer > 0 ? UcsStatus.INPROGRESS.code : pointer;
    }

    static void describe(long info, long tag, long length) {
        Member.set(Layouts.INFO_SENDER_TAG, info, tag);
        Member.set(Layouts.INFO_LENGTH, info, length);
    }

    private static long track(WorkerHandle worker, Options options, Kind kind, UcxRequest operation) {
        long request = options.request() != 0 ? options.request() : allocate(worker);
        Cell header = Cell.ofLongs(request);
        if (options.request() != 0) {
            header.set(CONTEXT, 0);
        }
        header.set(STATUS, UcsStatus.INPROGRESS.code);
        Pending pending = new Pending(worker, kind, operation, options.callback());
        PENDING.put(request, pending);
        operation.whenDone(() -> report(request, pending, options.userData()));
        return request;
    }

    private static void report(long request, Pending pending, long userData) {
        Cell header = Cell.ofLongs(request);
        long status = pending.operation.status().code;
        header.set(TAG, pending.operation.tag());
        header.set(LENGTH, pending.operation.value());
        VarHandle.releaseFence();
        header.set(STATUS, status);
        long callback = pending.callback;
        if (callback != 0) {
            long _ = switch (pending.kind) {
                case SEND -> C.call(callback, request, status, userData);
                case TAGGED -> C.call(callback, request, status, request - HEADER_BYTES, userData);
                case LENGTH -> C.call(callback, request, status, pending.operation.value(), userData);
            };
        }
        retire(request, pending);
    }

    private static void retire(long request, Pending pending) {
        synchronized (pending) {
            pending.reported = true;
            PENDING.remove(request, pending);
            if (pending.freed) {
                pending.worker.context.requests.put(request);
            }
        }
    }

    /** Forgets the requests of a worker that has closed. */
    static void abandon(WorkerHandle worker) {
        PENDING.forEach((request, pending) -> {
            if (pending.worker.equals(worker)) {
                retire(request, pending);
            }
        });
    }

    static long allocate(WorkerHandle worker) {
        Cell header = Cell.ofLongs(worker.context.requests.take());
        header.set(CONTEXT, worker.context.number);
        header.set(STATUS, UcsStatus.OK.code);
        return header.address();
    }

    static long status(Cell request) {
        long status = request.get(STATUS);
        VarHandle.acquireFence();
        return status;
    }

    static boolean isComplete(Cell request) {
        return status(request) != UcsStatus.INPROGRESS.code;
    }

    static void query(Cell request, long attributes) {
        Layouts.REQUEST_ATTR_STATUS.set(attributes, status(request));
        Layouts.REQUEST_ATTR_MEM_TYPE.set(attributes, UcxContext.HOST_MEMORY);
        long room = Math.min(LONGEST_DESCRIPTION, Layouts.REQUEST_ATTR_DEBUG_STRING_SIZE.get(attributes));
        if (Layouts.REQUEST_ATTR_DEBUG_STRING.isIn(attributes) && room > 0) {
            C.setText(
                    Layouts.REQUEST_ATTR_DEBUG_STRING.get(attributes),
                    isComplete(request) ? "complete" : "in progress",
                    (int) room);
        }
    }

    static long testTagged(Cell request, long info) {
        long status = status(request);
        if (status != UcsStatus.INPROGRESS.code && info != 0) {
            describe(info, request.get(TAG), request.get(LENGTH));
        }
        return status;
    }

    static long testStream(Cell request, Cell length) {
        long status = status(request);
        if (status != UcsStatus.INPROGRESS.code) {
            length.set(request.get(LENGTH));
        }
        return status;
    }

    /** UCX cancels nothing but tagged receives, and programs rely on their sends going on. */
    static void cancel(long worker, long request) {
        Pending pending = PENDING.get(request);
        if (pending != null && pending.kind == Kind.TAGGED) {
            pending.operation.cancel();
        }
    }

    /** Unlike {@link #release}, it keeps the callback from being called. */
    static void free(Cell request) {
        Pending pending = PENDING.get(request.address());
        if (pending != null) {
            pending.callback = 0;
        }
        release(request);
    }

    static void release(Cell request) {
        long context = request.get(CONTEXT);
        if (context == 0) {
            return;
        }
        request.set(CONTEXT, 0);
        Pending pending = PENDING.get(request.address());
        if (pending == null || !tryFreeingLater(pending)) {
            Handle.get(context, ContextCalls.Context.class).requests.put(request.address());
        }
    }

    private static boolean tryFreeingLater(Pending pending) {
        synchronized (pending) {
            pending.freed = !pending.reported;
            return pending.freed;
        }
    }
}
