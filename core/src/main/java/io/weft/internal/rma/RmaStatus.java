package io.weft.internal.rma;

import io.weft.ErrorClass;
import io.weft.internal.progress.Completion;
import org.jspecify.annotations.Nullable;

/** How an access ended at its target. Frames carry the ordinal. */
enum RmaStatus {
    DONE(ErrorClass.KEY, ""),
    UNKNOWN_KEY(ErrorClass.KEY, "the key is wrong or has been revoked"),
    OUT_OF_RANGE(ErrorClass.COUNT, "the range does not lie in the remote memory"),
    READ_ONLY(ErrorClass.KEY, "the remote memory is read-only"),
    MISALIGNED(ErrorClass.ARGUMENT, "the word is not aligned in the remote memory"),
    BROKEN_OFF(ErrorClass.BUFFER, "the memory on one side was freed or revoked while it was in use"),
    DEVICE_FAILED(ErrorClass.PEER_FAILED, "the RDMA device of the memory's owner has failed"),

    /** The reply has the number of an {@link ErrorClass} as its value, and the text as its payload. */
    THROWN(ErrorClass.WINDOW, "");

    private final ErrorClass errorClass;
    private final String message;

    RmaStatus(ErrorClass errorClass, String message) {
        this.errorClass = errorClass;
        this.message = message;
    }

    Completion.@Nullable Failure failure() {
        return this == DONE ? null : new Completion.Failure(errorClass, message);
    }
}
