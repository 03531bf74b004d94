package io.weft.c.ucp;

import io.weft.internal.ucp.UcsStatus;
import io.weft.messaging.Message;
import io.weft.messaging.Received;

/** Tagged messages. */
final class TagCalls {
    /** What a probe returns of a message that it has left in place. No handle has this number. */
    private static final long NOT_REMOVED = 8;

    static final class Claimed extends Handle {
        private final Message message;

        Claimed(Message message) {
            this.message = message;
        }
    }

    private TagCalls() {}

    static long send(EndpointHandle endpoint, Data data, long tag, Options options) {
        return data.send(endpoint.worker, options, buffer -> endpoint.endpoint.send(buffer, tag));
    }

    static long sendNb(EndpointHandle endpoint, Data data, long datatype, long tag, long callback) {
        return send(endpoint, data, tag, Options.of(callback, datatype));
    }

    static long sendNbr(EndpointHandle endpoint, Data data, long datatype, long tag, long request) {
        return Requests.statusOf(send(endpoint, data, tag, Options.inRequest(request, datatype)));
    }

    static long sendSynchronous(EndpointHandle endpoint, Data data, long tag, Options options) {
        return options.mustEndAtOnce()
                ? UcsStatus.NO_RESOURCE.code
                : data.send(
                        endpoint.worker,
                        options.neverAtOnce(),
                        buffer -> endpoint.endpoint.sendSynchronous(buffer, tag));
    }

    static long sendSynchronousNb(EndpointHandle endpoint, Data data, long datatype, long tag, long callback) {
        return sendSynchronous(endpoint, data, tag, Options.of(callback, datatype));
    }

    static long receive(WorkerHandle worker, Data data, long tag, long mask, Options options) {
        return data.receive(worker, options, Requests.Kind.TAGGED, buffer -> worker.worker.receive(buffer, tag, mask));
    }

    static long receiveNb(WorkerHandle worker, Data data, long datatype, long tag, long mask, long callback) {
        return receive(worker, data, tag, mask, Options.of(callback, datatype).neverAtOnce());
    }

    static long receiveNbr(WorkerHandle worker, Data data, long datatype, long tag, long mask, long request) {
        return Math.min(
                0,
                receive(
                        worker,
                        data,
                        tag,
                        mask,
                        Options.inRequest(request, datatype).neverAtOnce()));
    }

    static long probe(WorkerHandle worker, long tag, long mask, boolean removes, long info) {
        Message claimed = removes ? worker.worker.claim(tag, mask) : null;
        Received found = claimed != null ? claimed.status() : removes ? null : worker.worker.probe(tag, mask);
        if (found == null) {
            return 0;
        }
        Requests.describe(info, found.tag(), found.byteSize());
        return claimed == null ? NOT_REMOVED : new Claimed(claimed).number;
    }

    static long receiveMessage(WorkerHandle worker, Data data, Claimed claimed, Options options) {
        return data.receive(worker, options, Requests.Kind.TAGGED, buffer -> {
            claimed.release();
            return worker.worker.receive(buffer, claimed.message);
        });
    }

    static long receiveMessageNb(WorkerHandle worker, Data data, long datatype, Claimed claimed, long callback) {
        return receiveMessage(
                worker, data, claimed, Options.of(callback, datatype).neverAtOnce());
    }
}
