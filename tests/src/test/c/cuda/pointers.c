/* Passes pointers of each kind to MPI, on two ranks. As with CUDA's runtime, the driver is loaded only after MPI has been used. */
#include <dlfcn.h>
#include <mpi-ext.h>
#include <stdint.h>

#include "../check.h"
#include "driver.h"

enum { SHORT = 10, LONG = 150000, GRANULE = 2 << 20 };
enum kind { HOST, DEVICE, MANAGED, POOLED, RESERVED, PINNED, KINDS };

static void *driver;

#define TEXT(name) #name
#define TRY(function, ...) ((__typeof__(function) *) dlsym(driver, TEXT(function)))(__VA_ARGS__)
#define CUDA(function, ...) CHECK(TRY(function, __VA_ARGS__) == CUDA_SUCCESS)

static double values[LONG];

static void use_device(int device) {
    CUcontext context;
    CUDA(cuDevicePrimaryCtxRetain, &context, device);
    CUDA(cuCtxPushCurrent, context);
}

/* Returns a range of three granules, of which the first two have memory, as a growing array has. */
static CUdeviceptr reserve(void) {
    CUdeviceptr range;
    CUmemLocation device = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = device};
    CUmemAccessDesc access = {device, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUDA(cuMemAddressReserve, &range, 3 * GRANULE, 0, 0, 0);
    for (CUdeviceptr granule = range; granule < range + 2 * GRANULE; granule += GRANULE) {
        CUmemGenericAllocationHandle memory;
        CUDA(cuMemCreate, &memory, GRANULE, &properties, 0);
        CUDA(cuMemMap, granule, GRANULE, 0, memory, 0);
        CUDA(cuMemSetAccess, granule, GRANULE, &access, 1);
    }
    return range;
}

static double *allocate(enum kind kind) {
    CUdeviceptr address;
    void *host;
    switch (kind) {
    case DEVICE: CUDA(cuMemAlloc, &address, sizeof values); break;
    case MANAGED: CUDA(cuMemAllocManaged, &address, sizeof values, CU_MEM_ATTACH_GLOBAL); break;
    case POOLED:
        CUDA(cuMemAllocAsync, &address, sizeof values, NULL);
        CUDA(cuStreamSynchronize, NULL);
        break;
    case RESERVED: address = reserve() + GRANULE - sizeof values / 2; break;
    case PINNED: CUDA(cuMemHostAlloc, &host, sizeof values, 0); return host;
    default: return malloc(sizeof values);
    }
    return (double *) address;
}

/* Element i becomes first + i. The copy may still be under way, and the program has to wait for it only in a reserved range. */
static void fill(double *buffer, enum kind kind, double first) {
    for (int i = 0; i < LONG; i++) {
        values[i] = first + i;
    }
    if (kind == HOST || kind == PINNED) {
        memcpy(buffer, values, sizeof values);
        return;
    }
    CUDA(cuMemcpyHtoD, (CUdeviceptr) buffer, values, sizeof values);
    if (kind == RESERVED) {
        CUDA(cuStreamSynchronize, NULL);
    }
}

static void fetch(double *buffer, enum kind kind) {
    if (kind == HOST || kind == PINNED) {
        memcpy(values, buffer, sizeof values);
    } else {
        CUDA(cuMemcpyDtoH, values, (CUdeviceptr) buffer, sizeof values);
    }
}

static void expect(double *buffer, enum kind kind, int count, double first, double step) {
    fetch(buffer, kind);
    for (int i = 0; i < count; i++) {
        CHECK(values[i] == first + i * step);
    }
}

static void expect_error(int code, const char *phrase) {
    char text[MPI_MAX_ERROR_STRING];
    int length, class;
    MPI_Error_string(code, text, &length);
    MPI_Error_class(code, &class);
    if (class != MPI_ERR_BUFFER || strstr(text, phrase) == NULL) {
        fprintf(stderr, "%s instead of: %s\n", text, phrase);
        exit(3);
    }
}

static void messages_pass_between_all_kinds(void) {
    double *buffers[KINDS];
    for (enum kind kind = 0; kind < KINDS; kind++) {
        buffers[kind] = allocate(kind);
    }
    for (int turn = 0; turn < 2 * KINDS * KINDS; turn++) {
        enum kind kind = rank == 0 ? turn / 2 / KINDS : turn / 2 % KINDS;
        int count = turn % 2 ? SHORT : LONG - 1;
        fill(buffers[kind], kind, rank == 0 ? turn : -LONG);
        if (rank == 0) {
            MPI_Send(buffers[kind] + 1, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
        } else {
            MPI_Recv(buffers[kind], count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            expect(buffers[kind], kind, count, turn + 1, 1);
            CHECK(values[count] == count - LONG);
        }
    }
    for (enum kind kind = 0; kind < KINDS; kind++) {
        fill(buffers[kind], kind, rank);
        MPI_Allreduce(MPI_IN_PLACE, buffers[kind], LONG, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        expect(buffers[kind], kind, LONG, 1, 2);
    }
}

static int copy_by_message(double *from, double *to, int count) {
    return MPI_Sendrecv(from, count, MPI_DOUBLE, 0, 0, to, count, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
}

/* Only the stand-in counts the waits. A kernel of the program's may run for long, or until the message has come. */
static void new_memory_is_sent_without_a_wait_for_the_default_stream(void) {
    long (*count)(const char *) = dlsym(driver, "stand_in_count");
    for (enum kind kind = DEVICE; kind <= POOLED; kind++) {
        double *buffer = allocate(kind), first;
        long before = count != NULL ? count("default_waits") : 0;
        fill(buffer, kind, 5);
        copy_by_message(buffer, &first, 1);
        CHECK(first == 5 && (count == NULL || count("default_waits") == before));
    }
}

static void pools_of_two_devices_exchange_messages(void) {
    int devices;
    CUcontext second;
    CUDA(cuDeviceGetCount, &devices);
    double *there = allocate(POOLED);
    use_device(devices - 1);
    double *here = allocate(POOLED);
    fill(here, POOLED, 3);
    copy_by_message(here, there, LONG);
    CUDA(cuCtxPopCurrent, &second);
    expect(there, POOLED, LONG, 3, 1);
}

static void subtract(void *left, void *right, int *count, MPI_Datatype *type) {
    for (int i = 0; i < *count; i++) {
        ((double *) right)[i] = ((double *) left)[i] - ((double *) right)[i];
    }
}

static void other_arguments_take_device_memory(void) {
    double *data = allocate(DEVICE), *result = allocate(DEVICE);
    fill(data, DEVICE, 100 * rank);
    MPI_Op op;
    MPI_Op_create(subtract, 0, &op);
    MPI_Allreduce(data, result, SHORT, MPI_DOUBLE, op, MPI_COMM_WORLD);
    expect(result, DEVICE, SHORT, -100, 0);

    MPI_Allgatherv(data + 3, 1, MPI_DOUBLE, result, (int[]) {1, 1}, (int[]) {1, 0}, MPI_DOUBLE, MPI_COMM_WORLD);
    expect(result, DEVICE, 2, 103, -100);

    MPI_Datatype column, absolute;
    MPI_Type_vector(SHORT, 1, 7, MPI_DOUBLE, &column);
    MPI_Type_create_hindexed(1, (int[]) {1}, (MPI_Aint[]) {(MPI_Aint) (data + 2)}, column, &absolute);
    MPI_Type_commit(&column);
    MPI_Type_commit(&absolute);
    MPI_Sendrecv(MPI_BOTTOM, 1, absolute, 1 - rank, 0, result, SHORT, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    expect(result, DEVICE, SHORT, 100 * (1 - rank) + 2, 7);

    MPI_Aint packed = 0, unpacked = 0;
    MPI_Pack_external("external32", data, 1, column, data + LONG / 2, SHORT * sizeof(double), &packed);
    MPI_Unpack_external("external32", data + LONG / 2, packed, &unpacked, result, SHORT, MPI_DOUBLE);
    expect(result, DEVICE, SHORT, 100 * rank, 7);

    MPI_Win window;
    fill(result, DEVICE, 0);
    MPI_Win_create(result, sizeof values, sizeof(double), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Accumulate(data, SHORT, MPI_DOUBLE, 1 - rank, 0, SHORT, MPI_DOUBLE, MPI_SUM, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    expect(result, DEVICE, SHORT, 100 * (1 - rank), 2);
}

static void bad_buffers_are_errors(void) {
    double *buffer = allocate(DEVICE);
    expect_error(MPI_Send(buffer + 1, LONG, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD), "reaches beyond its device allocation");

    MPI_Datatype mixed;
    MPI_Aint places[] = {(MPI_Aint) values, (MPI_Aint) buffer};
    MPI_Type_create_hindexed(2, (int[]) {1, 1}, places, MPI_DOUBLE, &mixed);
    MPI_Type_commit(&mixed);
    expect_error(MPI_Send(MPI_BOTTOM, 1, mixed, 1 - rank, 0, MPI_COMM_WORLD), "allocation");

    double *below = values < buffer ? values : buffer;
    MPI_Type_create_hindexed(2, (int[]) {1, 1}, (MPI_Aint[]) {places[0] - (MPI_Aint) below, places[1] - (MPI_Aint) below}, MPI_DOUBLE, &mixed);
    MPI_Type_commit(&mixed);
    expect_error(MPI_Send(below, 1, mixed, 1 - rank, 0, MPI_COMM_WORLD), "allocation");

    CUDA(cuMemFree, (CUdeviceptr) buffer);
    expect_error(MPI_Send(buffer, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD), "it has been freed");
    expect_error(MPI_Recv(buffer, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE), "it has been freed");
}

static void a_reserved_range_works_where_it_has_memory(void) {
    double *first = (double *) reserve(), *second = first + GRANULE / sizeof(double), *end = second + GRANULE / sizeof(double);
    fill(second, RESERVED, 9);
    CHECK(copy_by_message(first, values, 1) == MPI_SUCCESS);
    CUDA(cuMemUnmap, (CUdeviceptr) first, GRANULE);
    expect_error(MPI_Send(first, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD), "it has been freed");
    expect_error(MPI_Send(end - 1, 2, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD), "reaches beyond its device allocation");
    CHECK(copy_by_message(second + 1, values, 1) == MPI_SUCCESS && values[0] == 10);
}

static void a_fault_of_the_program_is_named(void) {
    double *buffer = allocate(DEVICE);
    CHECK(copy_by_message(buffer, values, 1) == MPI_SUCCESS);
    CUmodule module;
    CUfunction kernel;
    CUDA(cuModuleLoadData, &module,
            ".version 6.0\n.target sm_50\n.address_size 64\n"
            ".visible .entry fault() { .reg .b64 nowhere; mov.u64 nowhere, 0; st.global.u64 [nowhere], nowhere; ret; }");
    CUDA(cuModuleGetFunction, &kernel, module, "fault");
    CUDA(cuLaunchKernel, kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL);
    CHECK(TRY(cuStreamSynchronize, NULL) == CUDA_ERROR_ILLEGAL_ADDRESS);
    expect_error(MPI_Send(buffer, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD), "CUDA_ERROR_ILLEGAL_ADDRESS");
    CHECK(MPI_Sendrecv_replace(values, 1, MPI_DOUBLE, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE) == MPI_SUCCESS);
}

static void memory_after_a_reset_works(void) {
    double *survivor = allocate(POOLED);
    fill(survivor, POOLED, 4);
    CHECK(copy_by_message(survivor, values, 1) == MPI_SUCCESS);
    MPI_Barrier(MPI_COMM_WORLD);
    CUDA(cuDevicePrimaryCtxReset, 0);
    use_device(0);
    CHECK(copy_by_message(survivor + 1, values, 1) == MPI_SUCCESS && values[0] == 5);
    double *buffer = allocate(DEVICE);
    fill(buffer, DEVICE, rank);
    CHECK(MPI_Allreduce(MPI_IN_PLACE, buffer, LONG, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD) == MPI_SUCCESS);
    expect(buffer, DEVICE, LONG, 1, 1);
}

int main(void) {
    start(MPI_THREAD_SINGLE);
    MPI_Allreduce(MPI_IN_PLACE, values, LONG, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    CHECK(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD) == NULL);

    driver = dlopen("libcuda.so.1", RTLD_NOW);
    CHECK(driver != NULL);
    MPI_Allreduce(MPI_IN_PLACE, values, SHORT, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    int devices;
    CHECK(TRY(cuDeviceGetCount, &devices) == CUDA_ERROR_NOT_INITIALIZED);

    CUresult initialized = TRY(cuInit, 0);
    CHECK(MPIX_CUDA_AWARE_SUPPORT && MPIX_Query_cuda_support() == (initialized == CUDA_SUCCESS));
    if (initialized != CUDA_SUCCESS) {
        printf("%s", rank == 0 ? "no device\n" : "");
        return MPI_Finalize();
    }
    use_device(0);
    CUcontext before, after;
    CUDA(cuCtxGetCurrent, &before);
    messages_pass_between_all_kinds();
    new_memory_is_sent_without_a_wait_for_the_default_stream();
    pools_of_two_devices_exchange_messages();
    other_arguments_take_device_memory();
    CUDA(cuCtxGetCurrent, &after);
    CHECK(before == after);

    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    bad_buffers_are_errors();
    a_reserved_range_works_where_it_has_memory();
    memory_after_a_reset_works();
    MPI_Barrier(MPI_COMM_WORLD);
    a_fault_of_the_program_is_named();
    return finish();
}
