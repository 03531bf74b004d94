package io.weft.c.ucp;

import io.weft.c.Cell;
import io.weft.internal.os.Struct;
import io.weft.internal.ucp.PackedBytes;
import io.weft.internal.ucp.UcxEndpoint;
import io.weft.internal.ucp.UcxRequest;
import io.weft.internal.ucp.UcxWorker;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Makes, flushes and closes endpoints. */
final class EndpointCalls {
    /** C strings that last as long as the process. */
    private static final Map<String, MemorySegment> NAMES = new ConcurrentHashMap<>();

    private EndpointCalls() {}

    static void create(WorkerHandle worker, long params, Cell result) {
        result.set(EndpointHandle.created(worker, open(worker.worker, params), params).number);
    }

    private static UcxEndpoint open(UcxWorker worker, long params) {
        if (Layouts.EP_CONN_REQUEST.isIn(params)) {
            ListenerCalls.Client client = Handle.get(Layouts.EP_CONN_REQUEST.get(params), ListenerCalls.Client.class);
            client.release();
            return worker.accept(client.request);
        } else if (Layouts.EP_SOCKADDR.isIn(params)) {
            return worker.connect(
                    SocketAddresses.read(Layouts.EP_SOCKADDR.get(params)),
                    (Layouts.EP_FLAGS.get(params) & Constants.UCP_EP_PARAMS_FLAGS_SEND_CLIENT_ID) != 0);
        } else if (Layouts.EP_ADDRESS.isIn(params)) {
            return worker.connect(
                    PackedBytes.ADDRESS.at(Layouts.EP_ADDRESS.get(params)),
                    Layouts.EP_ERR_MODE.get(params) != Constants.UCP_ERR_HANDLING_MODE_NONE);
        }
        throw Errors.invalid("an endpoint needs a conn_request, a sockaddr or an address");
    }

    static void modify(EndpointHandle endpoint, long params) {
        if (Layouts.EP_ADDRESS.isIn(params) || Layouts.EP_SOCKADDR.isIn(params) || Layouts.EP_ERR_MODE.isIn(params)) {
            throw Errors.invalid("an endpoint's peer and its mode of handling errors cannot change");
        }
        endpoint.configure(params);
    }

    static void query(EndpointHandle endpoint, long attributes) {
        Layouts.EP_ATTR_NAME.setText(attributes, endpoint.name);
        Layouts.EP_ATTR_USER_DATA.set(attributes, endpoint.userData);
        Layouts.EP_ATTR_LOCAL_SOCKADDR.setAddress(attributes, endpoint.endpoint::localAddress);
        Layouts.EP_ATTR_REMOTE_SOCKADDR.setAddress(attributes, endpoint.endpoint::remoteAddress);
        String transport = endpoint.endpoint.transport();
        boolean listed = Layouts.EP_ATTR_NUM_ENTRIES.get(attributes) != 0 && !transport.isEmpty();
        Layouts.EP_ATTR_NUM_ENTRIES.set(attributes, listed ? 1 : 0);
        for (Struct.Field name : List.of(Layouts.TRANSPORT_NAME, Layouts.TRANSPORT_DEVICE_NAME)) {
            if (listed && name.offset() + name.width() <= Layouts.EP_ATTR_ENTRY_SIZE.get(attributes)) {
                long text = NAMES.computeIfAbsent(transport, Arena.global()::allocateFrom)
                        .address();
                Member.set(name, Layouts.EP_ATTR_ENTRIES.get(attributes), text);
            }
        }
    }

    static void print(EndpointHandle endpoint, long stream) {
        String transport = endpoint.endpoint.transport();
        ContextCalls.describe(
                stream,
                List.of("endpoint to " + endpoint.endpoint
                        + (transport.isEmpty() ? ", not connected" : " over " + transport)));
    }

    static long flush(EndpointHandle endpoint, Options options) {
        return Requests.submit(endpoint.worker, options, Requests.Kind.SEND, endpoint.endpoint.flush());
    }

    static long flushNb(EndpointHandle endpoint, int flags, long callback) {
        return flush(endpoint, Options.of(callback));
    }

    static long flushAndWait(EndpointHandle endpoint) {
        return endpoint.worker.worker.finish(endpoint.endpoint.flush()).code;
    }

    static long close(EndpointHandle endpoint, Options options) {
        return Requests.submit(
                endpoint.worker,
                options,
                Requests.Kind.SEND,
                closing(endpoint, (options.flags() & Constants.UCP_EP_CLOSE_FLAG_FORCE) != 0));
    }

    static long closeNb(EndpointHandle endpoint, int mode) {
        return close(
                endpoint,
                Options.of(0)
                        .withFlags(mode == Constants.UCP_EP_CLOSE_MODE_FORCE ? Constants.UCP_EP_CLOSE_FLAG_FORCE : 0));
    }

    static long disconnect(EndpointHandle endpoint) {
        return close(endpoint, Options.of(0));
    }

    static void destroy(EndpointHandle endpoint) {
        var _ = endpoint.worker.worker.finish(closing(endpoint, false));
    }

    /** Callbacks that run before the close has ended may still name the endpoint. */
    private static UcxRequest closing(EndpointHandle endpoint, boolean force) {
        return endpoint.endpoint.close(force).then(_ -> endpoint.release());
    }
}
