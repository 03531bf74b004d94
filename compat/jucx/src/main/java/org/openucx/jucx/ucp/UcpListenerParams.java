package org.openucx.jucx.ucp;

import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;
import org.openucx.jucx.UcxParams;

/** The parameters of a listener, which needs both. */
public class UcpListenerParams extends UcxParams {
    @Nullable
    InetSocketAddress address;

    @Nullable
    UcpListenerConnectionHandler handler;

    /** Makes the defaults. */
    public UcpListenerParams() {}

    @Override
    public UcpListenerParams clear() {
        super.clear();
        address = null;
        handler = null;
        return this;
    }

    /** Sets the address, in which the port 0 stands for any free one. */
    public UcpListenerParams setSockAddr(InetSocketAddress sockAddr) {
        address = sockAddr;
        return this;
    }

    /** Sets what learns of each client. */
    public UcpListenerParams setConnectionHandler(UcpListenerConnectionHandler handler) {
        this.handler = handler;
        return this;
    }

    /** Returns the address, if it has been set. */
    public @Nullable InetSocketAddress getSockAddr() {
        return address;
    }
}
