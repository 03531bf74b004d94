package io.weft.internal.buffer.cuda;

/** The constants of {@code cuda.h} that Weft uses, under their own names. */
final class CudaHeader {
    static final int CUDA_SUCCESS = 0;
    static final int CUDA_ERROR_OUT_OF_MEMORY = 2;
    static final int CUDA_ERROR_ALREADY_MAPPED = 208;

    static final int CU_POINTER_ATTRIBUTE_CONTEXT = 1;
    static final int CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2;
    static final int CU_POINTER_ATTRIBUTE_SYNC_MEMOPS = 6;
    static final int CU_POINTER_ATTRIBUTE_BUFFER_ID = 7;
    static final int CU_POINTER_ATTRIBUTE_IS_MANAGED = 8;
    static final int CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9;
    static final int CU_POINTER_ATTRIBUTE_RANGE_START_ADDR = 11;
    static final int CU_POINTER_ATTRIBUTE_RANGE_SIZE = 12;
    static final int CU_POINTER_ATTRIBUTE_MAPPED = 13;

    static final int CU_MEMORYTYPE_DEVICE = 2;
    static final int CU_MEMHOSTALLOC_DEVICEMAP = 2;
    static final int CU_STREAM_NON_BLOCKING = 1;
    static final int CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS = 1;
    static final int CU_IPC_HANDLE_SIZE = 64;

    private CudaHeader() {}
}
