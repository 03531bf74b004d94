package io.weft.c.ucp;

import io.weft.c.Cell;
import io.weft.internal.ucp.NativeMemory;
import io.weft.internal.ucp.UcxEndpoint;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Streams. */
final class StreamCalls {
    private StreamCalls() {}

    static long send(EndpointHandle endpoint, Data data, Options options) {
        return data.send(endpoint.worker, options, endpoint.endpoint::write);
    }

    static long sendNb(EndpointHandle endpoint, Data data, long datatype, long callback) {
        return send(endpoint, data, Options.of(callback, datatype));
    }

    static long receive(EndpointHandle endpoint, Data data, long length, Options options) {
        boolean all = (options.flags() & Constants.UCP_STREAM_RECV_FLAG_WAITALL) != 0;
        return data.receive(
                endpoint.worker,
                options.withResult(length),
                Requests.Kind.LENGTH,
                buffer -> endpoint.endpoint.read(buffer, Data.elementBytes(options.datatype()), all));
    }

    static long receiveNb(EndpointHandle endpoint, Data data, long datatype, long callback, long length, int flags) {
        return receive(endpoint, data, length, Options.of(callback, datatype).withFlags(flags));
    }

    static long takeData(EndpointHandle endpoint, Cell length) {
        MemorySegment data = endpoint.endpoint.takeStreamData();
        if (data == null) {
            return 0;
        }
        length.set(data.byteSize());
        return data.address();
    }

    static void releaseData(long endpoint, long data) {
        NativeMemory.free(data);
    }

    static long poll(WorkerHandle worker, long entries, long most) {
        List<UcxEndpoint> readable = worker.worker.readableEndpoints(most);
        for (int i = 0; i < readable.size(); i++) {
            EndpointHandle endpoint = EndpointHandle.forReply(worker, readable.get(i));
            long entry = entries + i * Layouts.POLL.bytes();
            Member.set(Layouts.POLL_EP, entry, endpoint.number);
            Member.set(Layouts.POLL_USER_DATA, entry, endpoint.userData);
            Member.set(Layouts.POLL_FLAGS, entry, 0);
        }
        return readable.size();
    }
}
