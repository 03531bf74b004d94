package org.openucx.jucx;

import org.openucx.jucx.ucp.UcpRequest;

/** Learns how a request has ended, in the call that starts it or in the worker's progress. */
public class UcxCallback {
    /** Makes a callback that only throws errors. */
    public UcxCallback() {}

    /** Does nothing unless it is overridden. */
    public void onSuccess(UcpRequest request) {}

    /** Throws the error unless it is overridden. */
    public void onError(int ucsStatus, String errorMsg) {
        throw new UcxException(errorMsg, ucsStatus);
    }
}
