package io.weft.c.ucp;

import io.weft.c.C;
import io.weft.internal.ucp.NativeMemory;
import io.weft.internal.ucp.UcsStatus;
import io.weft.internal.ucp.UcxActiveMessage;
import io.weft.internal.ucp.UcxActiveMessages;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.ToIntFunction;

/** Active messages. */
final class ActiveMessageCalls {
    private ActiveMessageCalls() {}

    static void setHandler(WorkerHandle worker, long params) {
        if (!Layouts.HANDLER_ID.isIn(params) || !Layouts.HANDLER_CB.isIn(params)) {
            throw Errors.invalid("a handler needs an id and a cb");
        }
        long callback = Layouts.HANDLER_CB.get(params);
        long argument = Layouts.HANDLER_ARG.get(params);
        set(worker, (int) Layouts.HANDLER_ID.get(params), callback, false, message -> {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment facts = Layouts.AM.allocate(arena);
                Layouts.AM_RECV_ATTR.set(facts, message.attributes());
                Layouts.AM_REPLY_EP.set(facts, reply(worker, message));
                return (byte) C.call(
                        callback,
                        argument,
                        message.headerAddress,
                        message.headerBytes,
                        message.address,
                        message.bytes,
                        facts.address());
            }
        });
    }

    static void setOldHandler(WorkerHandle worker, int id, long callback, long argument) {
        set(worker, id, callback, true, message -> (byte) C.call(
                callback,
                argument,
                message.address,
                message.bytes,
                reply(worker, message),
                Constants.UCP_CB_PARAM_FLAG_DATA));
    }

    private static void set(
            WorkerHandle worker, int id, long callback, boolean needsData, ToIntFunction<UcxActiveMessage> handler) {
        if (callback == 0) {
            worker.worker.activeMessages.removeHandler(id);
        } else {
            worker.worker.activeMessages.setHandler(id, needsData, handler);
        }
    }

    private static long reply(WorkerHandle worker, UcxActiveMessage message) {
        return message.replyEndpoint == null ? 0 : EndpointHandle.forReply(worker, message.replyEndpoint).number;
    }

    static long send(EndpointHandle endpoint, int id, long header, long headerBytes, Data data, Options options) {
        if (options.mustEndAtOnce() && (options.flags() & UcxActiveMessages.RENDEZVOUS) != 0) {
            return UcsStatus.NO_RESOURCE.code;
        }
        return data.send(
                endpoint.worker,
                options,
                buffer -> endpoint.endpoint.sendActive(
                        id, NativeMemory.at(header, headerBytes), buffer, options.flags()));
    }

    static long sendNb(EndpointHandle endpoint, int id, Data data, long datatype, long callback, int flags) {
        return send(
                endpoint, id, 0, 0, data, Options.of(callback, datatype).withFlags(flags | UcxActiveMessages.EAGER));
    }

    static long receive(WorkerHandle worker, long descriptor, Data data, Options options) {
        return data.receive(
                worker,
                options,
                Requests.Kind.LENGTH,
                buffer -> worker.worker.activeMessages.receive(descriptor, buffer));
    }

    static void release(WorkerHandle worker, long descriptor) {
        worker.worker.activeMessages.release(descriptor);
    }
}
