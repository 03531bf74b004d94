package org.openucx.jucx.ucp;

import io.weft.internal.ucp.UcsStatus;
import io.weft.messaging.Listener;
import java.io.Closeable;
import java.net.InetSocketAddress;
import org.openucx.jucx.UcxException;
import org.openucx.jucx.UcxNativeStruct;

/** A socket address at which a worker learns of clients. */
public class UcpListener extends UcxNativeStruct implements Closeable {
    private final Listener listener;

    /** Starts to listen. It throws {@code UCS_ERR_BUSY} if the address is in use. */
    @SuppressWarnings("this-escape")
    public UcpListener(UcpWorker worker, UcpListenerParams params) {
        InetSocketAddress address = params.address;
        UcpListenerConnectionHandler handler = params.handler;
        if (address == null || handler == null) {
            throw new UcxException(
                    "a listener needs a socket address and a connection handler", UcsStatus.INVALID_PARAM.code);
        }
        this.listener = Calls.get(() -> worker.worker()
                .listen(address, client -> handler.onConnectionRequest(new UcpConnectionRequest(client))));
        setNativeId(Calls.newId());
    }

    /** Returns the address, with the port that was chosen if 0 was asked for. */
    public InetSocketAddress getAddress() {
        return listener.address();
    }

    /** Frees the address, and rejects the clients that wait. */
    @Override
    public void close() {
        setNativeId(null);
        listener.close();
    }
}
