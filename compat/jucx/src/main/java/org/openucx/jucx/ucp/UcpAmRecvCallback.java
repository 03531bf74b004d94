package org.openucx.jucx.ucp;

import org.jspecify.annotations.Nullable;

/** Handles active messages. */
public interface UcpAmRecvCallback {
    /** Returns {@code UCS_INPROGRESS} to keep the data, and otherwise {@code UCS_OK}. The endpoint is null unless the sender asked for a reply. */
    int onReceive(long headerAddress, long headerSize, UcpAmData amData, @Nullable UcpEndpoint replyEp);
}
