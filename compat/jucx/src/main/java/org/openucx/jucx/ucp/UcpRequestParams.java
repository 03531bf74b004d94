package org.openucx.jucx.ucp;

import io.weft.internal.ucp.UcxContext;

/** Says more about an operation's buffer. */
public class UcpRequestParams {
    int memoryType = UcxContext.UNKNOWN_MEMORY;

    /** Makes the defaults. */
    public UcpRequestParams() {}

    /** Sets its type, which must be host memory or unknown. */
    public UcpRequestParams setMemoryType(int memType) {
        memoryType = memType;
        return this;
    }

    /** Is a hint that Weft does not need. */
    public UcpRequestParams setMemoryHandle(UcpMemory memHandle) {
        return this;
    }
}
