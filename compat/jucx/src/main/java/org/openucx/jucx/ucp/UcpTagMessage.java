package org.openucx.jucx.ucp;

import io.weft.internal.ucp.UcsStatus;
import io.weft.messaging.Message;
import io.weft.messaging.Received;
import org.jspecify.annotations.Nullable;
import org.openucx.jucx.UcxException;
import org.openucx.jucx.UcxNativeStruct;

/** A message that a probe has found. */
public class UcpTagMessage extends UcxNativeStruct {
    private final Received status;
    private final @Nullable Message claimed;

    UcpTagMessage(Received status, @Nullable Message claimed) {
        this.status = status;
        this.claimed = claimed;
        setNativeId(Calls.newId());
    }

    Message claimed() {
        if (claimed == null) {
            throw new UcxException(
                    "only a message that its probe has removed can be received", UcsStatus.INVALID_PARAM.code);
        }
        return claimed;
    }

    /** Returns its size in bytes. */
    public long getRecvLength() {
        return status.byteSize();
    }

    /** Returns its tag. */
    public long getSenderTag() {
        return status.tag();
    }
}
