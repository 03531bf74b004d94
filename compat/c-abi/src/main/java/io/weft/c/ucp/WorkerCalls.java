package io.weft.c.ucp;

import io.weft.c.Cell;
import io.weft.internal.ucp.NativeMemory;
import io.weft.internal.ucp.PackedBytes;
import io.weft.internal.ucp.StatusException;
import io.weft.internal.ucp.UcsStatus;
import io.weft.internal.ucp.UcxWorker;
import io.weft.messaging.ActiveMessage;

/** Workers, their addresses and their progress. */
final class WorkerCalls {
    private WorkerCalls() {}

    static void create(ContextCalls.Context context, long params, Cell result) {
        UcxWorker worker = context.context.newWorker(Layouts.WORKER_CLIENT_ID.get(params));
        try {
            worker.activeMessages.align(Layouts.WORKER_AM_ALIGNMENT.get(params, 1));
            if (Layouts.WORKER_EVENT_FD.isIn(params)) {
                worker.reportEventsTo(
                        (int) Layouts.WORKER_EVENT_FD.get(params),
                        Layouts.WORKER_USER_DATA.get(params),
                        (Layouts.WORKER_EVENTS.get(params) & Constants.UCP_WAKEUP_EDGE) != 0);
            }
        } catch (StatusException e) {
            worker.close();
            throw e;
        }
        result.set(new WorkerHandle(context, worker, params).number);
    }

    static void destroy(WorkerHandle worker) {
        worker.release();
        worker.worker.close();
        Handle.all(EndpointHandle.class).stream()
                .filter(endpoint -> worker.equals(endpoint.worker))
                .forEach(Handle::release);
        Requests.abandon(worker);
    }

    static void query(WorkerHandle worker, long attributes) {
        Layouts.WORKER_ATTR_THREAD_MODE.set(attributes, worker.threadMode);
        Layouts.WORKER_ATTR_MAX_AM_HEADER.set(attributes, ActiveMessage.LARGEST_HEADER);
        Layouts.WORKER_ATTR_NAME.setText(attributes, worker.name);
        Layouts.WORKER_ATTR_MAX_DEBUG_STRING.set(attributes, Requests.LONGEST_DESCRIPTION);
        if (Layouts.WORKER_ATTR_ADDRESS.isIn(attributes)) {
            address(
                    worker,
                    Cell.ofLongs(
                            attributes + Layouts.WORKER_ATTR_ADDRESS.field().offset()),
                    Cell.ofLongs(attributes
                            + Layouts.WORKER_ATTR_ADDRESS_LENGTH.field().offset()));
        }
    }

    static void print(WorkerHandle worker, long stream) {
        ContextCalls.describe(stream, worker.worker.describe());
    }

    static void address(WorkerHandle worker, Cell address, Cell length) {
        MemoryCalls.handOut(worker.worker.address(), address, length);
    }

    static void releaseAddress(long worker, long address) {
        NativeMemory.free(address);
    }

    static void queryAddress(long address, long attributes) {
        Layouts.ADDRESS_ATTR_WORKER_UID.set(attributes, UcxWorker.uniqueId(PackedBytes.ADDRESS.at(address)));
    }

    static boolean progress(WorkerHandle worker) {
        return worker.worker.progress();
    }

    static void descriptor(WorkerHandle worker, Cell result) {
        result.set(worker.worker.descriptor());
    }

    static void await(WorkerHandle worker) {
        worker.worker.awaitEvents();
    }

    /** It may return before the memory has changed, and so callers poll. */
    static void awaitMemory() {
        Thread.onSpinWait();
    }

    static long arm(WorkerHandle worker) {
        return (worker.worker.arm() ? UcsStatus.OK : UcsStatus.BUSY).code;
    }

    static void signal(WorkerHandle worker) {
        worker.worker.signal();
    }

    static void fence(WorkerHandle worker) {
        worker.worker.fence();
    }

    static long flush(WorkerHandle worker, Options options) {
        return Requests.submit(worker, options, Requests.Kind.SEND, worker.worker.flush());
    }

    static long flushNb(WorkerHandle worker, int flags, long callback) {
        return flush(worker, Options.of(callback));
    }

    static long flushAndWait(WorkerHandle worker) {
        return worker.worker.finish(worker.worker.flush()).code;
    }
}
