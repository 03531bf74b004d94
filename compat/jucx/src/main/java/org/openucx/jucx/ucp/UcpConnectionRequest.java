package org.openucx.jucx.ucp;

import io.weft.internal.ucp.UcxConnectionRequest;
import java.net.InetSocketAddress;
import org.openucx.jucx.UcxNativeStruct;

/** A client that waits to be rejected, or to be accepted by a new endpoint of any worker. */
public class UcpConnectionRequest extends UcxNativeStruct {
    final UcxConnectionRequest request;

    UcpConnectionRequest(UcxConnectionRequest request) {
        this.request = request;
        setNativeId(Calls.newId());
    }

    /** Returns the client's address. */
    public InetSocketAddress getClientAddress() {
        return request.clientAddress();
    }

    /** Returns the id that the client has sent, or else 0. */
    public long getClientId() {
        return request.clientId();
    }

    /** Makes the client's endpoint fail with {@code UCS_ERR_REJECTED}. */
    public void reject() {
        Calls.run(request::reject);
    }
}
