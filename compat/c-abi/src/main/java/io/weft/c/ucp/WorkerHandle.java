package io.weft.c.ucp;

import io.weft.internal.ucp.UcxWorker;

/** A {@code ucp_worker_h}. */
final class WorkerHandle extends Handle {
    final ContextCalls.Context context;
    final UcxWorker worker;
    final String name;
    final long threadMode;

    WorkerHandle(ContextCalls.Context context, UcxWorker worker, long params) {
        this.context = context;
        this.worker = worker;
        this.name = Layouts.WORKER_NAME.text(params, "weft");
        this.threadMode = Layouts.WORKER_THREAD_MODE.get(params, Constants.UCS_THREAD_MODE_SINGLE);
    }
}
