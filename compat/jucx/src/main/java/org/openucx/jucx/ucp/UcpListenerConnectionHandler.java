package org.openucx.jucx.ucp;

/** Learns of a listener's clients. */
public interface UcpListenerConnectionHandler {
    /** Is called in the worker's progress. It may leave the decision for later. */
    void onConnectionRequest(UcpConnectionRequest connectionRequest);
}
