package org.openucx.jucx.ucp;

/** Learns that an endpoint has failed. */
public interface UcpEndpointErrorHandler {
    /** Is called once, in the worker's progress. It may close the endpoint. */
    void onError(UcpEndpoint ep, int status, String errorMsg) throws Exception;
}
