package org.openucx.jucx.ucp;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.openucx.jucx.UcxParams;

/** The parameters of an endpoint, which needs a connection request, a socket address or a worker's address. */
public class UcpEndpointParams extends UcxParams {
    @Nullable
    ByteBuffer workerAddress;

    @Nullable
    InetSocketAddress socketAddress;

    @Nullable
    UcpConnectionRequest request;

    @Nullable
    UcpEndpointErrorHandler errorHandler;

    @Nullable
    String name;

    boolean handlesPeerErrors;
    boolean sendsClientId;

    /** Makes the defaults. */
    public UcpEndpointParams() {}

    @Override
    public UcpEndpointParams clear() {
        super.clear();
        workerAddress = null;
        socketAddress = null;
        request = null;
        errorHandler = null;
        name = null;
        handlesPeerErrors = false;
        sendsClientId = false;
        return this;
    }

    /** Connects to the worker whose {@link UcpWorker#getAddress} this is. */
    public UcpEndpointParams setUcpAddress(ByteBuffer ucpAddress) {
        workerAddress = ucpAddress;
        return this;
    }

    /** Connects to a listener. */
    public UcpEndpointParams setSocketAddress(InetSocketAddress socketAddress) {
        this.socketAddress = socketAddress;
        return this;
    }

    /** Accepts a client. */
    public UcpEndpointParams setConnectionRequest(UcpConnectionRequest connectionRequest) {
        request = connectionRequest;
        return this;
    }

    /** Sets what learns of the endpoint's failure. Without one, the worker's progress throws it. */
    public UcpEndpointParams setErrorHandler(UcpEndpointErrorHandler errorHandler) {
        this.errorHandler = errorHandler;
        return this;
    }

    /** Also reports as an error that the peer's worker has closed. */
    public UcpEndpointParams setPeerErrorHandlingMode() {
        handlesPeerErrors = true;
        return this;
    }

    /** Names it in {@code toString}. */
    public UcpEndpointParams setName(String name) {
        this.name = name;
        return this;
    }

    /** Shows the worker's client id to the listener. */
    public UcpEndpointParams sendClientId() {
        sendsClientId = true;
        return this;
    }

    /** Is a hint that Weft does not need. */
    public UcpEndpointParams setNoLoopbackMode() {
        return this;
    }

    /** Is passed over: the routing table chooses the local address. */
    public UcpEndpointParams setLocalSocketAddress(InetSocketAddress localSocketAddress) {
        return this;
    }

    @Override
    public String toString() {
        Object peer = request != null ? request.getClientAddress() : socketAddress != null ? socketAddress : "a worker";
        return (name == null ? "" : name + " ") + "to " + peer;
    }
}
