package io.weft.internal.ucp;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.util.Arrays;

/** UCX's status codes. Programs compare their texts too. */
public enum UcsStatus {
    OK(0, "Success"),
    INPROGRESS(1, "Operation in progress"),
    NO_MESSAGE(-1, "No pending message"),
    NO_RESOURCE(-2, "No resources are available to initiate the operation"),
    IO_ERROR(-3, "Input/output error"),
    NO_MEMORY(-4, "Out of memory"),
    INVALID_PARAM(-5, "Invalid parameter"),
    UNREACHABLE(-6, "Destination is unreachable"),
    INVALID_ADDR(-7, "Address not valid"),
    NOT_IMPLEMENTED(-8, "Function not implemented"),
    MESSAGE_TRUNCATED(-9, "Message truncated"),
    NO_PROGRESS(-10, "No progress"),
    BUFFER_TOO_SMALL(-11, "Provided buffer is too small"),
    NO_ELEM(-12, "No such element"),
    SOME_CONNECTS_FAILED(-13, "Failed to connect some of the requested endpoints"),
    NO_DEVICE(-14, "No such device"),
    BUSY(-15, "Device is busy"),
    CANCELED(-16, "Request canceled"),
    SHMEM_SEGMENT(-17, "Shared memory error"),
    ALREADY_EXISTS(-18, "Element already exists"),
    OUT_OF_RANGE(-19, "Index out of range"),
    TIMED_OUT(-20, "Operation timed out"),
    EXCEEDS_LIMIT(-21, "User-defined limit was reached"),
    UNSUPPORTED(-22, "Unsupported operation"),
    REJECTED(-23, "Operation rejected by remote peer"),
    NOT_CONNECTED(-24, "Endpoint is not connected"),
    CONNECTION_RESET(-25, "Connection reset by remote peer"),
    ENDPOINT_TIMEOUT(-80, "Endpoint timeout");

    public final int code;
    public final String text;

    UcsStatus(int code, String text) {
        this.code = code;
        this.text = text;
    }

    /** Returns the status with which a call or a request fails. */
    public static UcsStatus of(Throwable error) {
        return switch (error) {
            case StatusException known -> known.status();
            case WeftException weft -> of(weft.errorClass());
            case OutOfMemoryError _ -> NO_MEMORY;
            default -> INVALID_PARAM;
        };
    }

    /** Returns the status of a code that a callback has returned. */
    public static UcsStatus of(int code) {
        return Arrays.stream(values())
                .filter(status -> status.code == code)
                .findFirst()
                .orElse(IO_ERROR);
    }

    private static UcsStatus of(ErrorClass errorClass) {
        return switch (errorClass) {
            case TRUNCATED -> MESSAGE_TRUNCATED;
            case UNREACHABLE -> UNREACHABLE;
            case PEER_FAILED -> CONNECTION_RESET;
            case ADDRESS -> INVALID_ADDR;
            case REJECTED -> REJECTED;
            case CANCELLED -> CANCELED;
            case TIMED_OUT -> ENDPOINT_TIMEOUT;
            case NO_MEMORY -> NO_MEMORY;
            case UNSUPPORTED -> UNSUPPORTED;
            case IO -> IO_ERROR;
            default -> INVALID_PARAM;
        };
    }
}
