package io.weft.internal.ucp;

import io.weft.messaging.ConnectionRequest;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/** A client that waits for {@link UcxWorker#accept} or {@link #reject}. */
public final class UcxConnectionRequest {
    final ConnectionRequest request;

    UcxConnectionRequest(ConnectionRequest request) {
        this.request = request;
    }

    static byte[] privateData(long clientId) {
        return ByteBuffer.allocate(Long.BYTES).putLong(clientId).array();
    }

    public InetSocketAddress clientAddress() {
        return request.clientAddress();
    }

    /** Returns 0 unless the client has sent one. */
    public long clientId() {
        byte[] data = request.privateData();
        return data.length == Long.BYTES ? ByteBuffer.wrap(data).getLong() : 0;
    }

    public void reject() {
        request.reject("its program has rejected the request");
    }
}
