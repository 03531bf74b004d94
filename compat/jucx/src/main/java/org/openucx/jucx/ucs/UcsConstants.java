package org.openucx.jucx.ucs;

import io.weft.internal.ucp.UcsStatus;
import io.weft.internal.ucp.UcxContext;

/** The constants of UCS, with the values that they have in C. */
public class UcsConstants {
    /** Makes an object that has no use. */
    public UcsConstants() {}

    /** Which threads may use a worker. */
    public static class ThreadMode {
        /** Any number at once. */
        public static final int UCS_THREAD_MODE_MULTI = 2;

        /** Makes an object that has no use. */
        public ThreadMode() {}
    }

    /** How a call or a request has ended. Errors are negative. */
    @SuppressWarnings("IdentifierName")
    public static class STATUS {
        /** Success. */
        public static final int UCS_OK = UcsStatus.OK.code;
        /** Operation in progress. */
        public static final int UCS_INPROGRESS = UcsStatus.INPROGRESS.code;
        /** No pending message. */
        public static final int UCS_ERR_NO_MESSAGE = UcsStatus.NO_MESSAGE.code;
        /** No resources are available to initiate the operation. */
        public static final int UCS_ERR_NO_RESOURCE = UcsStatus.NO_RESOURCE.code;
        /** Input/output error. */
        public static final int UCS_ERR_IO_ERROR = UcsStatus.IO_ERROR.code;
        /** Out of memory. */
        public static final int UCS_ERR_NO_MEMORY = UcsStatus.NO_MEMORY.code;
        /** Invalid parameter. */
        public static final int UCS_ERR_INVALID_PARAM = UcsStatus.INVALID_PARAM.code;
        /** Destination is unreachable. */
        public static final int UCS_ERR_UNREACHABLE = UcsStatus.UNREACHABLE.code;
        /** Address not valid. */
        public static final int UCS_ERR_INVALID_ADDR = UcsStatus.INVALID_ADDR.code;
        /** Function not implemented. */
        public static final int UCS_ERR_NOT_IMPLEMENTED = UcsStatus.NOT_IMPLEMENTED.code;
        /** Message truncated. */
        public static final int UCS_ERR_MESSAGE_TRUNCATED = UcsStatus.MESSAGE_TRUNCATED.code;
        /** No progress. */
        public static final int UCS_ERR_NO_PROGRESS = UcsStatus.NO_PROGRESS.code;
        /** Provided buffer is too small. */
        public static final int UCS_ERR_BUFFER_TOO_SMALL = UcsStatus.BUFFER_TOO_SMALL.code;
        /** No such element. */
        public static final int UCS_ERR_NO_ELEM = UcsStatus.NO_ELEM.code;
        /** Failed to connect some of the requested endpoints. */
        public static final int UCS_ERR_SOME_CONNECTS_FAILED = UcsStatus.SOME_CONNECTS_FAILED.code;
        /** No such device. */
        public static final int UCS_ERR_NO_DEVICE = UcsStatus.NO_DEVICE.code;
        /** Device is busy. */
        public static final int UCS_ERR_BUSY = UcsStatus.BUSY.code;
        /** Request canceled. */
        public static final int UCS_ERR_CANCELED = UcsStatus.CANCELED.code;
        /** Shared memory error. */
        public static final int UCS_ERR_SHMEM_SEGMENT = UcsStatus.SHMEM_SEGMENT.code;
        /** Element already exists. */
        public static final int UCS_ERR_ALREADY_EXISTS = UcsStatus.ALREADY_EXISTS.code;
        /** Index out of range. */
        public static final int UCS_ERR_OUT_OF_RANGE = UcsStatus.OUT_OF_RANGE.code;
        /** Operation timed out. */
        public static final int UCS_ERR_TIMED_OUT = UcsStatus.TIMED_OUT.code;
        /** User-defined limit was reached. */
        public static final int UCS_ERR_EXCEEDS_LIMIT = UcsStatus.EXCEEDS_LIMIT.code;
        /** Unsupported operation. */
        public static final int UCS_ERR_UNSUPPORTED = UcsStatus.UNSUPPORTED.code;
        /** Operation rejected by remote peer. */
        public static final int UCS_ERR_REJECTED = UcsStatus.REJECTED.code;
        /** Endpoint is not connected. */
        public static final int UCS_ERR_NOT_CONNECTED = UcsStatus.NOT_CONNECTED.code;
        /** Connection reset by remote peer. */
        public static final int UCS_ERR_CONNECTION_RESET = UcsStatus.CONNECTION_RESET.code;
        /** Endpoint timeout. */
        public static final int UCS_ERR_ENDPOINT_TIMEOUT = UcsStatus.ENDPOINT_TIMEOUT.code;
        /** The first code of a link's failures. */
        public static final int UCS_ERR_FIRST_LINK_FAILURE = -40;
        /** The last code of a link's failures. */
        public static final int UCS_ERR_LAST_LINK_FAILURE = -59;
        /** The first code of an endpoint's failures. */
        public static final int UCS_ERR_FIRST_ENDPOINT_FAILURE = -60;
        /** The last code of an endpoint's failures. */
        public static final int UCS_ERR_LAST_ENDPOINT_FAILURE = -89;
        /** The last code of all. */
        public static final int UCS_ERR_LAST = -100;

        /** Makes an object that has no use. */
        public STATUS() {}
    }

    /** Where a buffer lies. */
    @SuppressWarnings("IdentifierName")
    public static class MEMORY_TYPE {
        /** Ordinary memory. */
        public static final int UCS_MEMORY_TYPE_HOST = UcxContext.HOST_MEMORY;
        /** Memory of an NVIDIA device. */
        public static final int UCS_MEMORY_TYPE_CUDA = 1;
        /** Memory that CUDA manages. */
        public static final int UCS_MEMORY_TYPE_CUDA_MANAGED = 2;
        /** Memory of an AMD device. */
        public static final int UCS_MEMORY_TYPE_ROCM = 3;
        /** Memory that ROCm manages. */
        public static final int UCS_MEMORY_TYPE_ROCM_MANAGED = 4;
        /** The number of types. */
        public static final int UCS_MEMORY_TYPE_LAST = UcxContext.UNKNOWN_MEMORY;
        /** Leaves the type open. */
        public static final int UCS_MEMORY_TYPE_UNKNOWN = UcxContext.UNKNOWN_MEMORY;

        /** Makes an object that has no use. */
        public MEMORY_TYPE() {}

        /** Tells whether a context's mask has a type. */
        public static boolean isMemTypeSupported(long mask, int memoryType) {
            return (mask >>> memoryType & 1) != 0;
        }
    }
}
