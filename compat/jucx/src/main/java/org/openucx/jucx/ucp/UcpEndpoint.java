package org.openucx.jucx.ucp;

import io.weft.internal.ucp.NativeMemory;
import io.weft.internal.ucp.StatusException;
import io.weft.internal.ucp.UcsStatus;
import io.weft.internal.ucp.UcxEndpoint;
import io.weft.internal.ucp.UcxRequest;
import io.weft.internal.ucp.UcxWorker;
import io.weft.memory.Buf;
import java.io.Closeable;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.openucx.jucx.UcxCallback;
import org.openucx.jucx.UcxException;
import org.openucx.jucx.UcxNativeStruct;

/** A connection from one worker to another. */
public class UcpEndpoint extends UcxNativeStruct implements Closeable {
    private final UcxWorker worker;
    private final UcxEndpoint endpoint;
    private final String description;

    /** Starts to connect. The endpoint can be used at once. */
    @SuppressWarnings("this-escape")
    public UcpEndpoint(UcpWorker worker, UcpEndpointParams params) {
        this(worker.worker(), Calls.get(() -> open(worker.worker(), params)), params.toString());
        var _ = endpoint.owner(UcpEndpoint.class, _ -> this);
        UcpEndpointErrorHandler handler = params.errorHandler;
        endpoint.onError(status -> report(handler, status));
    }

    UcpEndpoint(UcxWorker worker, UcxEndpoint endpoint, String description) {
        this.worker = worker;
        this.endpoint = endpoint;
        this.description = description;
        setNativeId(Calls.newId());
    }

    private static UcxEndpoint open(UcxWorker worker, UcpEndpointParams params) {
        if (params.request != null) {
            return worker.accept(params.request.request);
        } else if (params.socketAddress != null) {
            return worker.connect(params.socketAddress, params.sendsClientId);
        } else if (params.workerAddress != null) {
            // JUCX reads an address from the start of its buffer.
            return worker.connect(
                    MemorySegment.ofBuffer(params.workerAddress.duplicate().clear()), params.handlesPeerErrors);
        }
        throw new StatusException(
                UcsStatus.INVALID_PARAM,
                "an endpoint needs a connection request, a socket address or a worker's address");
    }

    private void report(@Nullable UcpEndpointErrorHandler handler, UcsStatus status) {
        if (handler == null) {
            throw new UcxException(this + " has failed: " + status.text, status.code);
        }
        try {
            handler.onError(this, status.code, status.text);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new Calls.CheckedException(e);
        }
    }

    private UcxEndpoint endpoint() {
        return Calls.open(this, endpoint);
    }

    /** Returns this side's address, once a connection through a listener is made. */
    public InetSocketAddress getLocalAddress() {
        return Calls.get(() -> endpoint().localAddress());
    }

    /** Returns the listener's or the client's address. */
    public InetSocketAddress getRemoteAddress() {
        return Calls.get(() -> endpoint().remoteAddress());
    }

    /** Unpacks a peer's {@link UcpMemory#getRemoteKeyBuffer}, from the buffer's position on. */
    public UcpRemoteKey unpackRemoteKey(ByteBuffer rkeyBuffer) {
        MemorySegment rest = MemorySegment.ofBuffer(rkeyBuffer.duplicate().limit(rkeyBuffer.capacity()));
        return new UcpRemoteKey(Calls.get(() -> endpoint().unpackKey(rest)));
    }

    /** Starts to copy the rest of a direct buffer to remote memory. */
    public UcpRequest putNonBlocking(
            ByteBuffer src, long remoteAddress, UcpRemoteKey remoteKey, @Nullable UcxCallback callback) {
        return UcpRequest.start(
                callback, null, () -> endpoint().put(Calls.buffer(src), remoteAddress, remoteKey.key()));
    }

    /** Starts to copy to remote memory. */
    public UcpRequest putNonBlocking(
            long localAddress,
            long size,
            long remoteAddress,
            UcpRemoteKey remoteKey,
            @Nullable UcxCallback callback,
            @Nullable UcpRequestParams params) {
        return UcpRequest.start(
                callback,
                params,
                () -> endpoint().put(NativeMemory.buffer(localAddress, size), remoteAddress, remoteKey.key()));
    }

    /** Starts to copy to remote memory. */
    public UcpRequest putNonBlocking(
            long localAddress, long size, long remoteAddress, UcpRemoteKey remoteKey, @Nullable UcxCallback callback) {
        return putNonBlocking(localAddress, size, remoteAddress, remoteKey, callback, null);
    }

    /** Starts to copy to remote memory. */
    public UcpRequest putNonBlocking(
            long localAddress,
            long size,
            long remoteAddress,
            UcpRemoteKey remoteKey,
            @Nullable UcxCallback callback,
            int memoryType) {
        return putNonBlocking(
                localAddress,
                size,
                remoteAddress,
                remoteKey,
                callback,
                new UcpRequestParams().setMemoryType(memoryType));
    }

    /** Starts a put that only a flush reports on. */
    public void putNonBlockingImplicit(ByteBuffer src, long remoteAddress, UcpRemoteKey remoteKey) {
        var _ = Calls.get(() -> endpoint().put(Calls.buffer(src), remoteAddress, remoteKey.key()));
    }

    /** Starts a put that only a flush reports on. */
    public void putNonBlockingImplicit(long localAddress, long size, long remoteAddress, UcpRemoteKey remoteKey) {
        var _ = Calls.get(
                () -> endpoint().put(NativeMemory.buffer(localAddress, size), remoteAddress, remoteKey.key()));
    }

    /** Starts to fill the rest of a direct buffer from remote memory. */
    public UcpRequest getNonBlocking(
            long remoteAddress, UcpRemoteKey remoteKey, ByteBuffer dst, @Nullable UcxCallback callback) {
        return UcpRequest.start(
                callback, null, () -> endpoint().get(Calls.buffer(dst), remoteAddress, remoteKey.key()));
    }

    /** Starts to copy from remote memory. */
    public UcpRequest getNonBlocking(
            long remoteAddress,
            UcpRemoteKey remoteKey,
            long localAddress,
            long size,
            @Nullable UcxCallback callback,
            @Nullable UcpRequestParams params) {
        return UcpRequest.start(
                callback,
                params,
                () -> endpoint().get(NativeMemory.buffer(localAddress, size), remoteAddress, remoteKey.key()));
    }

    /** Starts to copy from remote memory. */
    public UcpRequest getNonBlocking(
            long remoteAddress, UcpRemoteKey remoteKey, long localAddress, long size, @Nullable UcxCallback callback) {
        return getNonBlocking(remoteAddress, remoteKey, localAddress, size, callback, null);
    }

    /** Starts to copy from remote memory. */
    public UcpRequest getNonBlocking(
            long remoteAddress,
            UcpRemoteKey remoteKey,
            long localAddress,
            long size,
            @Nullable UcxCallback callback,
            int memoryType) {
        return getNonBlocking(
                remoteAddress,
                remoteKey,
                localAddress,
                size,
                callback,
                new UcpRequestParams().setMemoryType(memoryType));
    }

    /** Starts a get that only a flush reports on. */
    public void getNonBlockingImplicit(long remoteAddress, UcpRemoteKey remoteKey, ByteBuffer dst) {
        var _ = Calls.get(() -> endpoint().get(Calls.buffer(dst), remoteAddress, remoteKey.key()));
    }

    /** Starts a get that only a flush reports on. */
    public void getNonBlockingImplicit(long remoteAddress, UcpRemoteKey remoteKey, long localAddress, long size) {
        var _ = Calls.get(
                () -> endpoint().get(NativeMemory.buffer(localAddress, size), remoteAddress, remoteKey.key()));
    }

    /** Starts to send the rest of a direct buffer with the tag 0. */
    public UcpRequest sendTaggedNonBlocking(ByteBuffer sendBuffer, @Nullable UcxCallback callback) {
        return UcpRequest.start(callback, null, () -> endpoint().send(Calls.buffer(sendBuffer), 0));
    }

    /** Starts to send the rest of a direct buffer. */
    public UcpRequest sendTaggedNonBlocking(ByteBuffer sendBuffer, long tag, @Nullable UcxCallback callback) {
        return UcpRequest.start(callback, null, () -> endpoint().send(Calls.buffer(sendBuffer), tag));
    }

    /** Starts to send a message. */
    public UcpRequest sendTaggedNonBlocking(
            long localAddress, long size, long tag, @Nullable UcxCallback callback, @Nullable UcpRequestParams params) {
        return UcpRequest.start(callback, params, () -> endpoint().send(NativeMemory.buffer(localAddress, size), tag));
    }

    /** Starts to send a message. */
    public UcpRequest sendTaggedNonBlocking(long localAddress, long size, long tag, @Nullable UcxCallback callback) {
        return sendTaggedNonBlocking(localAddress, size, tag, callback, null);
    }

    /** Starts to send a message. */
    public UcpRequest sendTaggedNonBlocking(
            long localAddress, long size, long tag, @Nullable UcxCallback callback, int memoryType) {
        return sendTaggedNonBlocking(
                localAddress, size, tag, callback, new UcpRequestParams().setMemoryType(memoryType));
    }

    /** Starts to send several buffers as one message. */
    public UcpRequest sendTaggedNonBlocking(
            long[] localAddresses,
            long[] sizes,
            long tag,
            @Nullable UcxCallback callback,
            @Nullable UcpRequestParams params) {
        return UcpRequest.start(callback, params, () -> endpoint().send(Calls.vector(localAddresses, sizes), tag));
    }

    /** Starts to send several buffers as one message. */
    public UcpRequest sendTaggedNonBlocking(
            long[] localAddresses, long[] sizes, long tag, @Nullable UcxCallback callback) {
        return sendTaggedNonBlocking(localAddresses, sizes, tag, callback, null);
    }

    /** Starts to send several buffers as one message. */
    public UcpRequest sendTaggedNonBlocking(
            long[] localAddresses, long[] sizes, long tag, @Nullable UcxCallback callback, int memoryType) {
        return sendTaggedNonBlocking(
                localAddresses, sizes, tag, callback, new UcpRequestParams().setMemoryType(memoryType));
    }

    /** Starts to add the rest of a direct buffer to the stream. */
    public UcpRequest sendStreamNonBlocking(ByteBuffer buffer, @Nullable UcxCallback callback) {
        return UcpRequest.start(callback, null, () -> endpoint().write(Calls.buffer(buffer)));
    }

    /** Starts to add bytes to the stream. */
    public UcpRequest sendStreamNonBlocking(
            long localAddress, long size, @Nullable UcxCallback callback, @Nullable UcpRequestParams params) {
        return UcpRequest.start(callback, params, () -> endpoint().write(NativeMemory.buffer(localAddress, size)));
    }

    /** Starts to add bytes to the stream. */
    public UcpRequest sendStreamNonBlocking(long localAddress, long size, @Nullable UcxCallback callback) {
        return sendStreamNonBlocking(localAddress, size, callback, null);
    }

    /** Starts to add bytes to the stream. */
    public UcpRequest sendStreamNonBlocking(
            long localAddress, long size, @Nullable UcxCallback callback, int memoryType) {
        return sendStreamNonBlocking(localAddress, size, callback, new UcpRequestParams().setMemoryType(memoryType));
    }

    /** Starts to add several buffers to the stream. */
    public UcpRequest sendStreamNonBlocking(
            long[] localAddresses, long[] sizes, @Nullable UcxCallback callback, @Nullable UcpRequestParams params) {
        return UcpRequest.start(callback, params, () -> endpoint().write(Calls.vector(localAddresses, sizes)));
    }

    /** Starts to add several buffers to the stream. */
    public UcpRequest sendStreamNonBlocking(long[] localAddresses, long[] sizes, @Nullable UcxCallback callback) {
        return sendStreamNonBlocking(localAddresses, sizes, callback, null);
    }

    /** Starts to add several buffers to the stream. */
    public UcpRequest sendStreamNonBlocking(
            long[] localAddresses, long[] sizes, @Nullable UcxCallback callback, int memoryType) {
        return sendStreamNonBlocking(localAddresses, sizes, callback, new UcpRequestParams().setMemoryType(memoryType));
    }

    /** Starts to read from the stream into the rest of a direct buffer. */
    public UcpRequest recvStreamNonBlocking(ByteBuffer buffer, long flags, @Nullable UcxCallback callback) {
        return UcpRequest.start(callback, null, () -> read(Calls.buffer(buffer), flags));
    }

    /** Starts to read at least one byte from the stream, or all with {@code UCP_STREAM_RECV_FLAG_WAITALL}. */
    public UcpRequest recvStreamNonBlocking(
            long localAddress,
            long size,
            long flags,
            @Nullable UcxCallback callback,
            @Nullable UcpRequestParams params) {
        return UcpRequest.start(callback, params, () -> read(NativeMemory.buffer(localAddress, size), flags));
    }

    /** Starts to read at least one byte from the stream, or all with {@code UCP_STREAM_RECV_FLAG_WAITALL}. */
    public UcpRequest recvStreamNonBlocking(long localAddress, long size, long flags, @Nullable UcxCallback callback) {
        return recvStreamNonBlocking(localAddress, size, flags, callback, null);
    }

    /** Starts to read at least one byte from the stream, or all with {@code UCP_STREAM_RECV_FLAG_WAITALL}. */
    public UcpRequest recvStreamNonBlocking(
            long localAddress, long size, long flags, @Nullable UcxCallback callback, int memoryType) {
        return recvStreamNonBlocking(
                localAddress, size, flags, callback, new UcpRequestParams().setMemoryType(memoryType));
    }

    /** Starts to read from the stream into several buffers. */
    public UcpRequest recvStreamNonBlocking(
            long[] localAddresses,
            long[] sizes,
            long flags,
            @Nullable UcxCallback callback,
            @Nullable UcpRequestParams params) {
        return UcpRequest.start(callback, params, () -> read(Calls.vector(localAddresses, sizes), flags));
    }

    /** Starts to read from the stream into several buffers. */
    public UcpRequest recvStreamNonBlocking(
            long[] localAddresses, long[] sizes, long flags, @Nullable UcxCallback callback) {
        return recvStreamNonBlocking(localAddresses, sizes, flags, callback, null);
    }

    /** Starts to read from the stream into several buffers. */
    public UcpRequest recvStreamNonBlocking(
            long[] localAddresses, long[] sizes, long flags, @Nullable UcxCallback callback, int memoryType) {
        return recvStreamNonBlocking(
                localAddresses, sizes, flags, callback, new UcpRequestParams().setMemoryType(memoryType));
    }

    /** Starts to send an active message, with {@code UCP_AM_SEND_FLAG} bits. */
    public UcpRequest sendAmNonBlocking(
            int activeMessageId,
            long headerAddress,
            long headerLength,
            long dataAddress,
            long dataLength,
            long flags,
            @Nullable UcxCallback callback,
            @Nullable UcpRequestParams params) {
        return UcpRequest.start(
                callback,
                params,
                () -> endpoint()
                        .sendActive(
                                activeMessageId,
                                NativeMemory.at(headerAddress, headerLength),
                                NativeMemory.buffer(dataAddress, dataLength),
                                flags));
    }

    /** Starts to send an active message, with {@code UCP_AM_SEND_FLAG} bits. */
    public UcpRequest sendAmNonBlocking(
            int activeMessageId,
            long headerAddress,
            long headerLength,
            long dataAddress,
            long dataLength,
            long flags,
            @Nullable UcxCallback callback) {
        return sendAmNonBlocking(
                activeMessageId, headerAddress, headerLength, dataAddress, dataLength, flags, callback, null);
    }

    /** Starts to send an active message, with {@code UCP_AM_SEND_FLAG} bits. */
    public UcpRequest sendAmNonBlocking(
            int activeMessageId,
            long headerAddress,
            long headerLength,
            long dataAddress,
            long dataLength,
            long flags,
            @Nullable UcxCallback callback,
            int memoryType) {
        return sendAmNonBlocking(
                activeMessageId,
                headerAddress,
                headerLength,
                dataAddress,
                dataLength,
                flags,
                callback,
                new UcpRequestParams().setMemoryType(memoryType));
    }

    /** Starts to wait for the puts and gets that have been started. */
    public UcpRequest flushNonBlocking(@Nullable UcxCallback callback) {
        return UcpRequest.start(callback, null, () -> endpoint().flush());
    }

    private UcxRequest read(Buf buffer, long flags) {
        return endpoint().read(buffer, 1, (flags & UcpConstants.UCP_STREAM_RECV_FLAG_WAITALL) != 0);
    }

    /** Starts to close it, and cancels what is under way. */
    public UcpRequest closeNonBlockingForce() {
        return UcpRequest.start(null, null, () -> endpoint().close(true));
    }

    /** Starts to close it, after what is under way has ended. */
    public UcpRequest closeNonBlockingFlush() {
        return UcpRequest.start(null, null, () -> endpoint().close(false));
    }

    /** Closes it after what is under way has ended, and waits for that. */
    @Override
    public void close() {
        if (getNativeId() != null) {
            setNativeId(null);
            var _ = worker.finish(endpoint.close(false));
        }
    }

    @Override
    public String toString() {
        return "UcpEndpoint(" + description + ")";
    }
}
