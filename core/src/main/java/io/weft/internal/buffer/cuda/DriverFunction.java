package io.weft.internal.buffer.cuda;

/** The driver's functions, by the symbols that {@code cuda.h} maps their names to. A name without its version takes 32-bit addresses. */
enum DriverFunction {
    INIT("cuInit"),
    ERROR_NAME("cuGetErrorName"),
    DEVICE_COUNT("cuDeviceGetCount"),
    DEVICE("cuDeviceGet"),
    DEVICE_NAME("cuDeviceGetName"),
    DEVICE_BYTES("cuDeviceTotalMem_v2"),
    RETAIN_PRIMARY_CONTEXT("cuDevicePrimaryCtxRetain"),
    RELEASE_PRIMARY_CONTEXT("cuDevicePrimaryCtxRelease_v2"),
    CONTEXT_ID("cuCtxGetId"),
    PUSH_CONTEXT("cuCtxPushCurrent_v2"),
    POP_CONTEXT("cuCtxPopCurrent_v2"),
    POINTER_ATTRIBUTES("cuPointerGetAttributes"),
    SET_POINTER_ATTRIBUTE("cuPointerSetAttribute"),
    ADDRESS_RANGE("cuMemGetAddressRange_v2"),
    ALLOCATE("cuMemAlloc_v2"),
    FREE("cuMemFree_v2"),
    ALLOCATE_PINNED("cuMemHostAlloc"),
    FREE_PINNED("cuMemFreeHost"),
    COPY("cuMemcpyAsync"),
    FILL("cuMemsetD8Async"),
    CREATE_STREAM("cuStreamCreate"),
    SYNCHRONIZE_STREAM("cuStreamSynchronize"),
    DESTROY_STREAM("cuStreamDestroy_v2"),
    LOAD_MODULE("cuModuleLoadData"),
    MODULE_FUNCTION("cuModuleGetFunction"),
    UNLOAD_MODULE("cuModuleUnload"),
    LAUNCH("cuLaunchKernel"),
    IPC_HANDLE("cuIpcGetMemHandle"),
    IPC_OPEN("cuIpcOpenMemHandle_v2"),
    IPC_CLOSE("cuIpcCloseMemHandle");

    final String symbol;

    DriverFunction(String symbol) {
        this.symbol = symbol;
    }
}
