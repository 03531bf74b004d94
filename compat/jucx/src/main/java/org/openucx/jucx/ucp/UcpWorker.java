package org.openucx.jucx.ucp;

import io.weft.internal.ucp.NativeMemory;
import io.weft.internal.ucp.UcsStatus;
import io.weft.internal.ucp.UcxActiveMessage;
import io.weft.internal.ucp.UcxWorker;
import io.weft.messaging.ActiveMessage;
import io.weft.messaging.Message;
import io.weft.messaging.Received;
import java.io.Closeable;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.openucx.jucx.UcxCallback;
import org.openucx.jucx.UcxException;
import org.openucx.jucx.UcxNativeStruct;

/** Owns endpoints and listeners, and receives messages. Its callbacks run in {@link #progress}. Any thread may use it. */
public class UcpWorker extends UcxNativeStruct implements Closeable {
    private final UcxWorker worker;

    /** Makes a worker of a context. */
    @SuppressWarnings("this-escape")
    public UcpWorker(UcpContext context, UcpWorkerParams params) {
        this.worker = Calls.get(() -> context.context().newWorker(params.clientId));
        setNativeId(Calls.newId());
        if (params.epoll >= 0) {
            Calls.run(() -> worker.reportEventsTo(params.epoll, params.userData, params.edgeTriggered));
        }
    }

    UcxWorker worker() {
        return Calls.open(this, worker);
    }

    /** Starts to connect. The endpoint can be used at once. */
    public UcpEndpoint newEndpoint(UcpEndpointParams params) {
        return new UcpEndpoint(this, params);
    }

    /** Listens for clients. */
    public UcpListener newListener(UcpListenerParams params) {
        return new UcpListener(this, params);
    }

    /** Returns what others need to connect. Anyone who has it can. */
    public ByteBuffer getAddress() {
        return Calls.direct(worker().address());
    }

    /** Runs the callbacks that are due, and returns 0 if there was no work. What a callback throws comes out of it. */
    public int progress() throws Exception {
        try {
            return worker().progress() ? 1 : 0;
        } catch (Calls.CheckedException e) {
            throw e.thrown;
        }
    }

    /** Makes progress until a request has ended. */
    public void progressRequest(UcpRequest request) throws Exception {
        while (!request.isCompleted()) {
            progress();
        }
    }

    /** Sleeps until {@link #progress} has something to do, or until a {@link #signal} or an interrupt. */
    public void waitForEvents() {
        Calls.run(worker()::awaitEvents);
    }

    /** Ends a {@link #waitForEvents}, and makes the descriptor readable. */
    public void signal() {
        Calls.run(worker()::signal);
    }

    /** Has the next event make the descriptor readable. It throws {@code UCS_ERR_BUSY} if progress has to be made first. */
    public void arm() {
        if (!Calls.get(worker()::arm)) {
            throw new UcxException(UcsStatus.BUSY.text, UcsStatus.BUSY.code);
        }
    }

    /** Returns the descriptor to poll after {@link #arm}. */
    public int getEventFD() {
        return Calls.get(worker()::descriptor);
    }

    /** Returns the most bytes that the header of an active message may have. */
    public long getMaxAmHeaderSize() {
        return ActiveMessage.LARGEST_HEADER;
    }

    /** Sets the handler of the active messages with an id, or removes it if given null. */
    public void setAmRecvHandler(int amId, @Nullable UcpAmRecvCallback callback) {
        setAmRecvHandler(amId, callback, 0);
    }

    /** Sets the handler of an id. The flags change nothing, since every handler gets whole messages and may keep them. */
    public void setAmRecvHandler(int amId, @Nullable UcpAmRecvCallback callback, long flags) {
        if (callback == null) {
            removeAmRecvHandler(amId);
        } else {
            Calls.run(() -> worker().activeMessages.setHandler(amId, false, message -> handle(callback, message)));
        }
    }

    private int handle(UcpAmRecvCallback callback, UcxActiveMessage message) {
        UcpEndpoint reply = message.replyEndpoint == null
                ? null
                : message.replyEndpoint.owner(UcpEndpoint.class, made -> new UcpEndpoint(worker, made, "to " + made));
        return callback.onReceive(message.headerAddress, message.headerBytes, new UcpAmData(this, message), reply);
    }

    /** Has the active messages with an id dropped. */
    public void removeAmRecvHandler(int amId) {
        Calls.run(() -> worker().activeMessages.removeHandler(amId));
    }

    /** Frees an active message that its handler has kept. */
    public void amDataRelease(long address) {
        worker.activeMessages.release(address);
    }

    /** Describes the message that such a receive would get, or returns null. One that is removed must then be received. */
    public @Nullable UcpTagMessage tagProbeNonBlocking(long tag, long tagMask, boolean remove) {
        if (remove) {
            Message claimed = worker().claim(tag, tagMask);
            return claimed == null ? null : new UcpTagMessage(claimed.status(), claimed);
        }
        Received found = worker().probe(tag, tagMask);
        return found == null ? null : new UcpTagMessage(found, null);
    }

    /** Starts to receive a message with any tag into the rest of a direct buffer. */
    public UcpRequest recvTaggedNonBlocking(ByteBuffer recvBuffer, @Nullable UcxCallback callback) {
        return UcpRequest.start(callback, null, () -> worker().receive(Calls.buffer(recvBuffer), 0, 0));
    }

    /** Starts to receive into the rest of a direct buffer. */
    public UcpRequest recvTaggedNonBlocking(
            ByteBuffer recvBuffer, long tag, long tagMask, @Nullable UcxCallback callback) {
        return UcpRequest.start(callback, null, () -> worker().receive(Calls.buffer(recvBuffer), tag, tagMask));
    }

    /** Starts to receive a message whose tag equals the given one in the bits of the mask. */
    public UcpRequest recvTaggedNonBlocking(
            long localAddress,
            long size,
            long tag,
            long tagMask,
            @Nullable UcxCallback callback,
            @Nullable UcpRequestParams params) {
        return UcpRequest.start(
                callback, params, () -> worker().receive(NativeMemory.buffer(localAddress, size), tag, tagMask));
    }

    /** Starts to receive a message whose tag equals the given one in the bits of the mask. */
    public UcpRequest recvTaggedNonBlocking(
            long localAddress, long size, long tag, long tagMask, @Nullable UcxCallback callback) {
        return recvTaggedNonBlocking(localAddress, size, tag, tagMask, callback, null);
    }

    /** Starts to receive a message whose tag equals the given one in the bits of the mask. */
    public UcpRequest recvTaggedNonBlocking(
            long localAddress, long size, long tag, long tagMask, @Nullable UcxCallback callback, int memoryType) {
        return recvTaggedNonBlocking(
                localAddress, size, tag, tagMask, callback, new UcpRequestParams().setMemoryType(memoryType));
    }

    /** Starts to receive one message into several buffers. */
    public UcpRequest recvTaggedNonBlocking(
            long[] localAddresses,
            long[] sizes,
            long tag,
            long tagMask,
            @Nullable UcxCallback callback,
            @Nullable UcpRequestParams params) {
        return UcpRequest.start(
                callback, params, () -> worker().receive(Calls.vector(localAddresses, sizes), tag, tagMask));
    }

    /** Starts to receive one message into several buffers. */
    public UcpRequest recvTaggedNonBlocking(
            long[] localAddresses, long[] sizes, long tag, long tagMask, @Nullable UcxCallback callback) {
        return recvTaggedNonBlocking(localAddresses, sizes, tag, tagMask, callback, null);
    }

    /** Starts to receive one message into several buffers. */
    public UcpRequest recvTaggedNonBlocking(
            long[] localAddresses,
            long[] sizes,
            long tag,
            long tagMask,
            @Nullable UcxCallback callback,
            int memoryType) {
        return recvTaggedNonBlocking(
                localAddresses, sizes, tag, tagMask, callback, new UcpRequestParams().setMemoryType(memoryType));
    }

    /** Starts to receive a message that a probe has removed into the rest of a direct buffer. */
    public UcpRequest recvTaggedMessageNonBlocking(
            ByteBuffer buffer, UcpTagMessage message, @Nullable UcxCallback callback) {
        return UcpRequest.start(callback, null, () -> worker().receive(Calls.buffer(buffer), message.claimed()));
    }

    /** Starts to receive a message that a probe has removed. */
    public UcpRequest recvTaggedMessageNonBlocking(
            long address,
            long size,
            UcpTagMessage message,
            @Nullable UcxCallback callback,
            @Nullable UcpRequestParams params) {
        return UcpRequest.start(
                callback, params, () -> worker().receive(NativeMemory.buffer(address, size), message.claimed()));
    }

    /** Starts to receive a message that a probe has removed. */
    public UcpRequest recvTaggedMessageNonBlocking(
            long address, long size, UcpTagMessage message, @Nullable UcxCallback callback) {
        return recvTaggedMessageNonBlocking(address, size, message, callback, null);
    }

    /** Starts to receive a message that a probe has removed. */
    public UcpRequest recvTaggedMessageNonBlocking(
            long address, long size, UcpTagMessage message, @Nullable UcxCallback callback, int memoryType) {
        return recvTaggedMessageNonBlocking(
                address, size, message, callback, new UcpRequestParams().setMemoryType(memoryType));
    }

    /** Starts to receive the data of an active message, given its {@link UcpAmData#getDataHandle}. */
    public UcpRequest recvAmDataNonBlocking(
            long dataDesc, long address, long size, @Nullable UcxCallback callback, @Nullable UcpRequestParams params) {
        return UcpRequest.start(
                callback, params, () -> worker().activeMessages.receive(dataDesc, NativeMemory.buffer(address, size)));
    }

    /** Starts to receive the data of an active message, given its {@link UcpAmData#getDataHandle}. */
    public UcpRequest recvAmDataNonBlocking(
            long dataDesc, long address, long size, @Nullable UcxCallback callback, int memoryType) {
        return recvAmDataNonBlocking(
                dataDesc, address, size, callback, new UcpRequestParams().setMemoryType(memoryType));
    }

    /** Starts a flush of every endpoint. */
    public UcpRequest flushNonBlocking(@Nullable UcxCallback callback) {
        return UcpRequest.start(callback, null, () -> worker().flush());
    }

    /** Makes a request end as cancelled, unless it has begun to move data. It throws if the request has ended. */
    public void cancelRequest(UcpRequest request) {
        Calls.open(request, request.request).cancel();
    }

    /** Closes its endpoints and listeners too. */
    @Override
    public void close() {
        setNativeId(null);
        worker.close();
    }
}
