package io.weft.c.ucp;

import io.weft.internal.ucp.UcsStatus;
import io.weft.internal.ucp.UcxRequest;

/** Puts and gets. */
final class AccessCalls {
    private AccessCalls() {}

    static long put(EndpointHandle endpoint, Data data, long address, MemoryCalls.Key key, Options options) {
        return data.send(endpoint.worker, options, buffer -> endpoint.endpoint.put(buffer, address, key.key));
    }

    static long putNb(EndpointHandle endpoint, Data data, long address, MemoryCalls.Key key, long callback) {
        return put(endpoint, data, address, key, Options.of(callback));
    }

    static long putImplicitly(EndpointHandle endpoint, Data data, long address, MemoryCalls.Key key) {
        return statusOf(endpoint.endpoint.put(data.view(Options.BYTES), address, key.key));
    }

    static long putAndWait(EndpointHandle endpoint, Data data, long address, MemoryCalls.Key key) {
        return endpoint.endpoint.put(data.view(Options.BYTES), address, key.key).await().code;
    }

    static long get(EndpointHandle endpoint, Data data, long address, MemoryCalls.Key key, Options options) {
        return data.receive(
                endpoint.worker,
                options,
                Requests.Kind.SEND,
                buffer -> endpoint.endpoint.get(buffer, address, key.key));
    }

    static long getNb(EndpointHandle endpoint, Data data, long address, MemoryCalls.Key key, long callback) {
        return get(endpoint, data, address, key, Options.of(callback));
    }

    static long getImplicitly(EndpointHandle endpoint, Data data, long address, MemoryCalls.Key key) {
        return statusOf(endpoint.endpoint.get(data.view(Options.BYTES), address, key.key));
    }

    static long getAndWait(EndpointHandle endpoint, Data data, long address, MemoryCalls.Key key) {
        return endpoint.endpoint.get(data.view(Options.BYTES), address, key.key).await().code;
    }

    /** The next flush reports an error. */
    private static long statusOf(UcxRequest access) {
        return (access.tryEndingAtOnce() ? UcsStatus.OK : UcsStatus.INPROGRESS).code;
    }
}
