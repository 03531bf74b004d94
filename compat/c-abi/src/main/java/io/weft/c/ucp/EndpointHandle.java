package io.weft.c.ucp;

import io.weft.c.C;
import io.weft.internal.ucp.UcsStatus;
import io.weft.internal.ucp.UcxEndpoint;

/** A {@code ucp_ep_h}. */
final class EndpointHandle extends Handle {
    final WorkerHandle worker;
    final UcxEndpoint endpoint;
    volatile String name = "weft";
    /** It is also the argument of the error handler, as in UCX. */
    volatile long userData;

    private volatile long errorHandler;

    private EndpointHandle(WorkerHandle worker, UcxEndpoint endpoint) {
        this.worker = worker;
        this.endpoint = endpoint;
    }

    /** Makes one that the program has to close. */
    static EndpointHandle created(WorkerHandle worker, UcxEndpoint endpoint, long params) {
        EndpointHandle handle = endpoint.owner(EndpointHandle.class, _ -> new EndpointHandle(worker, endpoint));
        if (params != 0) {
            handle.configure(params);
        }
        endpoint.onError(handle::fail);
        return handle;
    }

    /** Returns the program's own, or else one that lasts as long as the connection. */
    static EndpointHandle forReply(WorkerHandle worker, UcxEndpoint endpoint) {
        return endpoint.owner(EndpointHandle.class, _ -> {
            EndpointHandle handle = new EndpointHandle(worker, endpoint);
            endpoint.onError(_ -> handle.release());
            return handle;
        });
    }

    void configure(long params) {
        name = Layouts.EP_NAME.text(params, name);
        userData = Layouts.EP_USER_DATA.get(params, Layouts.EP_ERR_HANDLER_ARG.get(params, userData));
        errorHandler = Layouts.EP_ERR_HANDLER_CB.get(params, errorHandler);
    }

    private void fail(UcsStatus status) {
        if (errorHandler != 0) {
            long _ = C.call(errorHandler, userData, number, status.code);
        }
    }
}
