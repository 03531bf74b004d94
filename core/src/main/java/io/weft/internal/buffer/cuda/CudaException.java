package io.weft.internal.buffer.cuda;

/** A call of the driver has failed. To the other layers that is memory which can no longer be used. */
public final class CudaException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    final int status;

    CudaException(String message, int status) {
        super(message);
        this.status = status;
    }

    public boolean isOutOfMemory() {
        return status == CudaHeader.CUDA_ERROR_OUT_OF_MEMORY;
    }
}
