package org.openucx.jucx.ucp;

import io.weft.internal.ucp.UcsStatus;
import io.weft.internal.ucp.UcxContext;
import io.weft.internal.ucp.UcxRequest;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.openucx.jucx.UcxCallback;
import org.openucx.jucx.UcxNativeStruct;

/** An operation that has been started. It has an id for as long as it is under way. */
public class UcpRequest extends UcxNativeStruct {
    final UcxRequest request;

    private UcpRequest(UcxRequest request) {
        this.request = request;
    }

    static UcpRequest start(
            @Nullable UcxCallback callback, @Nullable UcpRequestParams params, Supplier<UcxRequest> operation) {
        if (params != null) {
            Calls.run(() -> UcxContext.requireHostMemory(params.memoryType));
        }
        UcpRequest started = new UcpRequest(Calls.get(operation));
        if (started.request.tryEndingAtOnce()) {
            started.report(callback);
        } else {
            started.setNativeId(Calls.newId());
            started.request.then(_ -> started.setNativeId(null)).whenDone(() -> started.report(callback));
        }
        return started;
    }

    private void report(@Nullable UcxCallback callback) {
        UcsStatus status = request.status();
        if (callback != null && status == UcsStatus.OK) {
            callback.onSuccess(this);
        } else if (callback != null) {
            callback.onError(status.code, status.text);
        }
    }

    /** Returns the bytes that a receive has got. */
    public long getRecvSize() {
        return request.value();
    }

    /** Returns the tag of the message that a receive has got. */
    public long getSenderTag() {
        return request.tag();
    }

    /** Tells whether it has ended, well or not. */
    public boolean isCompleted() {
        return request.status() != UcsStatus.INPROGRESS;
    }

    /** Returns one of {@code UcsConstants.STATUS}. */
    public int getStatus() {
        return request.status().code;
    }
}
