package io.weft.internal.buffer.cuda;

/**
 * What the driver knows of an address. All is zero for an address that it does not know.
 *
 * @param status what the query has returned
 * @param context is zero for memory of a pool or of a reserved range, which belongs to no context
 * @param device is negative for managed memory that belongs to no device
 * @param id names the allocation, and is never used again in this process
 */
public record PointerAttributes(
        int status,
        long context,
        long type,
        boolean managed,
        int device,
        long id,
        long start,
        long bytes,
        boolean mapped) {
    /** The attributes in the order of the components. */
    static int[] names() {
        return new int[] {
            CudaHeader.CU_POINTER_ATTRIBUTE_CONTEXT,
            CudaHeader.CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
            CudaHeader.CU_POINTER_ATTRIBUTE_IS_MANAGED,
            CudaHeader.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
            CudaHeader.CU_POINTER_ATTRIBUTE_BUFFER_ID,
            CudaHeader.CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
            CudaHeader.CU_POINTER_ATTRIBUTE_RANGE_SIZE,
            CudaHeader.CU_POINTER_ATTRIBUTE_MAPPED
        };
    }

    static PointerAttributes of(int status, long[] values) {
        return new PointerAttributes(
                status,
                values[0],
                values[1],
                values[2] != 0,
                (int) values[3],
                values[4],
                values[5],
                values[6],
                values[7] != 0);
    }

    /** A device's managed memory counts, since the processor's access would move its pages. Pinned memory does not, nor a gap in a reserved range. */
    public boolean isOnDevice() {
        return status == CudaHeader.CUDA_SUCCESS
                && type == CudaHeader.CU_MEMORYTYPE_DEVICE
                && device >= 0
                && (context != 0 || mapped);
    }

    /** Tells whether it comes from {@code cuMemAlloc}, the only kind that has an IPC handle. */
    boolean isOrdinary() {
        return context != 0 && !managed;
    }
}
