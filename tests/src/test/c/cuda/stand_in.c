/*
 * Stands in for libcuda.so.1, with two devices that have no peer access. It takes every liberty that CUDA's documentation allows:
 *
 *  - The processor faults on a device address. The bytes lie in a file that is mapped elsewhere, and start as garbage.
 *  - A freed address is the next to be used, with a new buffer id.
 *  - Work in a stream is done only when that stream is synchronized, and a copy from pageable memory to a device only then too.
 *  - A call needs a current context, which is the thread's own. Streams and kernels belong to one context.
 *  - A kernel faults outside the memory of its context and on a misaligned access, and the context then fails every call.
 *  - Memory of a pool or of a reserved range outlives a reset, and a copy in another device's context does not reach it.
 *  - A reserved range has one buffer id, and only CU_POINTER_ATTRIBUTE_MAPPED tells its gaps from its memory.
 *  - An IPC handle names a whole allocation, does not open in its own process, and does not open over a stale mapping.
 *
 * stand_in_count tells the tests which way the data has taken.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver.h"
#include "ptx.h"

enum { DEVICES = 2, ALIGNMENT = 256, MOST_NESTED_CONTEXTS = 8, MOST_THREADS = 1024, GARBAGE = 0xA5, GRANULE = 2 << 20, MOST_GRANULES = 32 };
static const size_t DEVICE_BYTES = 1UL << 30;

enum kind { ORDINARY, MANAGED, POOLED, RESERVED, PINNED, IMPORTED };

struct handle {
    long process, file, inode, device;
    CUdeviceptr base;
    size_t bytes;
};

struct memory {
    struct memory *next;
    enum kind kind;
    CUcontext context;
    CUdeviceptr base;
    size_t bytes;
    unsigned long long id;
    char *contents;
    struct handle handle;
    int references;
    bool synchronous;
    /* A bit for each granule of a reserved range that has no memory. */
    uint64_t gaps;
};

struct work {
    struct work *next;
    enum { COPY, FILL, KERNEL } kind;
    CUdeviceptr target, source;
    size_t bytes;
    /* What a pageable source held when the copy was asked for. */
    char *staged;
    int value;
    CUfunction function;
    unsigned blocks, threads;
    uint64_t parameters[PTX_MOST_PARAMETERS];
};

struct CUstream_st {
    CUstream next;
    CUcontext context;
    bool blocking;
    struct work *first, *last;
};

struct CUfunc_st {
    unsigned long long context_id;
    struct ptx_kernel *kernel;
};

struct CUctx_st {
    int references;
    /* Zero while it is not active. */
    unsigned long long id;
    CUresult fault;
    struct CUstream_st default_stream;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *addresses;
static unsigned long long last_id;
static struct CUctx_st contexts[DEVICES];
static CUstream streams;
/* In the order of their addresses. */
static struct memory *memories;
static _Thread_local CUcontext nested[MOST_NESTED_CONTEXTS];
static _Thread_local int depth;

static struct {
    long kernels, opens, mappings, resources, host_copies, host_bytes, imported_bytes, default_waits;
} counts;

static void unlock(int *unused) {
    pthread_mutex_unlock(&lock);
}

#define REQUIRE(condition, error) \
    if (!(condition)) return error
#define LOCK int locked __attribute__((cleanup(unlock))) = pthread_mutex_lock(&lock)
#define ENTER \
    LOCK; \
    REQUIRE(addresses != NULL, CUDA_ERROR_NOT_INITIALIZED)
#define ENTER_DEVICE \
    ENTER; \
    REQUIRE(device >= 0 && device < DEVICES, CUDA_ERROR_INVALID_DEVICE)
#define ENTER_CONTEXT \
    ENTER; \
    REQUIRE(depth > 0, CUDA_ERROR_INVALID_CONTEXT); \
    CUcontext context = nested[depth - 1]; \
    REQUIRE(context->id != 0, CUDA_ERROR_CONTEXT_IS_DESTROYED); \
    REQUIRE(context->fault == CUDA_SUCCESS, context->fault)
#define ENTER_STREAM \
    ENTER_CONTEXT; \
    stream = stream == NULL ? &context->default_stream : stream; \
    REQUIRE(owner_of(stream) == context, CUDA_ERROR_INVALID_HANDLE)

long stand_in_count(const char *name) {
    LOCK;
#define COUNT(field) \
    if (strcmp(name, #field) == 0) return counts.field
    COUNT(kernels);
    COUNT(opens);
    COUNT(mappings);
    COUNT(resources);
    COUNT(host_copies);
    COUNT(host_bytes);
    COUNT(imported_bytes);
    COUNT(default_waits);
    abort();
}

/* The real driver may crash on a handle that is stale. */
static CUcontext owner_of(CUstream stream) {
    for (CUstream each = streams; each != NULL; each = each->next) {
        if (each == stream) {
            return stream->context;
        }
    }
    fprintf(stderr, "the stand-in for libcuda got a stream that does not exist\n");
    abort();
}

static bool holds(const struct memory *memory, CUdeviceptr address, size_t bytes) {
    return memory != NULL && address - memory->base < memory->bytes && bytes <= memory->bytes - (address - memory->base);
}

static struct memory *find(CUdeviceptr address) {
    struct memory *memory = memories;
    while (memory != NULL && !holds(memory, address, 1)) {
        memory = memory->next;
    }
    return memory;
}

static uint64_t granules(const struct memory *memory, CUdeviceptr address, size_t bytes) {
    size_t offset = address - memory->base;
    return (2ULL << (offset + bytes - 1) / GRANULE) - (1ULL << offset / GRANULE);
}

static bool backs(const struct memory *memory, CUdeviceptr address, size_t bytes) {
    return holds(memory, address, bytes) && (memory->gaps == 0 || (memory->gaps & granules(memory, address, bytes)) == 0);
}

static bool has_no_context(const struct memory *memory) {
    return memory != NULL && (memory->kind == POOLED || memory->kind == RESERVED);
}

static bool is_pageable(CUdeviceptr address) {
    return address - (CUdeviceptr) addresses >= DEVICE_BYTES && find(address) == NULL;
}

/* Returns where the processor finds a range, or null unless it is pageable or lies in one allocation. */
static char *locate(CUdeviceptr address, size_t bytes) {
    struct memory *memory = find(address);
    return is_pageable(address) ? (char *) address : backs(memory, address, bytes) ? memory->contents + (address - memory->base) : NULL;
}

static CUcontext running;
static struct memory *recent;

static void *locate_for_kernel(uint64_t address, unsigned bytes) {
    struct memory *memory = recent = holds(recent, address, bytes) ? recent : find(address);
    if (!backs(memory, address, bytes) || (memory->context != running && memory->kind != PINNED && memory->kind != MANAGED)) {
        running->fault = CUDA_ERROR_ILLEGAL_ADDRESS;
    } else if (address % bytes != 0) {
        running->fault = CUDA_ERROR_MISALIGNED_ADDRESS;
    } else {
        counts.imported_bytes += memory->kind == IMPORTED ? bytes : 0;
        return memory->contents + (address - memory->base);
    }
    return NULL;
}

static void carry_out(CUcontext context, struct work *work) {
    if (work->kind == KERNEL) {
        running = context;
        recent = NULL;
        ptx_run(work->function->kernel, work->blocks, work->threads, work->parameters, locate_for_kernel);
        return;
    }
    char *target = locate(work->target, work->bytes);
    char *source = work->staged != NULL ? work->staged : work->kind == COPY ? locate(work->source, work->bytes) : target;
    if (target == NULL || source == NULL) {
        context->fault = CUDA_ERROR_ILLEGAL_ADDRESS;
    } else if (work->kind == COPY) {
        memcpy(target, source, work->bytes);
    } else {
        memset(target, work->value, work->bytes);
    }
}

static CUresult finish(CUstream stream) {
    if (stream->blocking) {
        finish(&stream->context->default_stream);
    }
    for (struct work *work = stream->first; work != NULL; work = stream->first) {
        if (stream->context->fault == CUDA_SUCCESS) {
            carry_out(stream->context, work);
        }
        stream->first = work->next;
        free(work->staged);
        free(work);
    }
    return stream->context->fault;
}

static void finish_all(void) {
    for (CUstream stream = streams; stream != NULL; stream = stream->next) {
        finish(stream);
    }
}

static CUresult enqueue(CUstream stream, struct work work) {
    struct work *copy = memcpy(malloc(sizeof work), &work, sizeof work);
    *(stream->first == NULL ? &stream->first : &stream->last->next) = copy;
    stream->last = copy;
    return CUDA_SUCCESS;
}

static size_t padded(size_t bytes) {
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* Maps a file, and gives it the first device address that has room, unless the processor may touch it. */
static struct memory *map(enum kind kind, CUcontext context, int file, size_t bytes) {
    CUdeviceptr base = (CUdeviceptr) addresses;
    for (struct memory *each = memories; each != NULL; each = each->next) {
        if (each->base >= base && each->base - base < bytes && each->kind != PINNED && each->kind != MANAGED) {
            base = each->base + padded(each->bytes);
        }
    }
    char *contents = bytes > (CUdeviceptr) addresses + DEVICE_BYTES - base
            ? MAP_FAILED
            : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (contents == MAP_FAILED) {
        close(file);
        return NULL;
    }
    base = kind == PINNED || kind == MANAGED ? (CUdeviceptr) contents : base;
    struct memory **link = &memories;
    while (*link != NULL && (*link)->base < base) {
        link = &(*link)->next;
    }
    struct stat status;
    fstat(file, &status);
    struct memory *memory = malloc(sizeof *memory);
    *memory = (struct memory) {*link, kind, context, base, bytes, ++last_id, contents,
            {getpid(), file, (long) status.st_ino, context - contexts, base, bytes}, 1, false};
    counts.resources++;
    return *link = memory;
}

static void unmap(struct memory *memory) {
    struct memory **link = &memories;
    while (*link != memory) {
        link = &(*link)->next;
    }
    *link = memory->next;
    munmap(memory->contents, memory->bytes);
    if (memory->kind == IMPORTED) {
        counts.mappings--;
    } else {
        close((int) memory->handle.file);
    }
    counts.resources--;
    free(memory);
}

static CUresult allocate(enum kind kind, CUcontext context, CUdeviceptr *address, size_t bytes) {
    REQUIRE(bytes > 0, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(bytes <= DEVICE_BYTES, CUDA_ERROR_OUT_OF_MEMORY);
    int file = memfd_create("device", MFD_CLOEXEC);
    struct memory *memory = ftruncate(file, (off_t) bytes) == 0 ? map(kind, context, file, bytes) : NULL;
    REQUIRE(memory != NULL, CUDA_ERROR_OUT_OF_MEMORY);
    memset(memory->contents, GARBAGE, bytes);
    *address = memory->base;
    return CUDA_SUCCESS;
}

static void remove_stream(CUstream stream) {
    finish(stream);
    CUstream *link = &streams;
    while (*link != stream) {
        link = &(*link)->next;
    }
    *link = stream->next;
}

static void destroy(CUcontext context) {
    finish_all();
    for (struct memory *each = memories, *next; each != NULL; each = next) {
        next = each->next;
        if (each->context == context && !has_no_context(each)) {
            unmap(each);
        }
    }
    for (CUstream each = streams; each != NULL; each = each->next) {
        if (each->context == context) {
            remove_stream(each);
        }
    }
    context->id = 0;
    context->fault = CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
    LOCK;
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    REQUIRE(flags == 0, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(visible == NULL || *visible != '\0', CUDA_ERROR_NO_DEVICE);
    if (addresses == NULL) {
        addresses = mmap(NULL, DEVICE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    }
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
#define NAME(constant) \
    if (error == constant) return *name = #constant, CUDA_SUCCESS
    NAME(CUDA_ERROR_INVALID_VALUE);
    NAME(CUDA_ERROR_OUT_OF_MEMORY);
    NAME(CUDA_ERROR_NOT_INITIALIZED);
    NAME(CUDA_ERROR_NO_DEVICE);
    NAME(CUDA_ERROR_INVALID_DEVICE);
    NAME(CUDA_ERROR_INVALID_CONTEXT);
    NAME(CUDA_ERROR_MAP_FAILED);
    NAME(CUDA_ERROR_ALREADY_MAPPED);
    NAME(CUDA_ERROR_PEER_ACCESS_UNSUPPORTED);
    NAME(CUDA_ERROR_INVALID_PTX);
    NAME(CUDA_ERROR_INVALID_HANDLE);
    NAME(CUDA_ERROR_NOT_FOUND);
    NAME(CUDA_ERROR_ILLEGAL_ADDRESS);
    NAME(CUDA_ERROR_CONTEXT_IS_DESTROYED);
    NAME(CUDA_ERROR_MISALIGNED_ADDRESS);
    NAME(CUDA_ERROR_NOT_SUPPORTED);
    *name = NULL;
    return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGetCount(int *count) {
    ENTER;
    *count = DEVICES;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *result, int device) {
    ENTER_DEVICE;
    *result = device;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int room, CUdevice device) {
    ENTER_DEVICE;
    snprintf(name, room, "Stand-in");
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
    ENTER_DEVICE;
    *bytes = DEVICE_BYTES;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *result, CUdevice device) {
    ENTER_DEVICE;
    CUcontext context = *result = &contexts[device];
    context->references++;
    if (context->id == 0) {
        context->id = ++last_id;
        context->default_stream = (struct CUstream_st) {.next = streams, .context = context};
        streams = &context->default_stream;
    }
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    ENTER_DEVICE;
    REQUIRE(contexts[device].references > 0, CUDA_ERROR_INVALID_CONTEXT);
    if (--contexts[device].references == 0) {
        destroy(&contexts[device]);
    }
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
    ENTER_DEVICE;
    destroy(&contexts[device]);
    return CUDA_SUCCESS;
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
    ENTER;
    REQUIRE(context != NULL, CUDA_ERROR_INVALID_CONTEXT);
    REQUIRE(context->id != 0, CUDA_ERROR_CONTEXT_IS_DESTROYED);
    *id = context->id;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    ENTER;
    *context = depth > 0 ? nested[depth - 1] : NULL;
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
    ENTER;
    REQUIRE(context != NULL && depth < MOST_NESTED_CONTEXTS, CUDA_ERROR_INVALID_CONTEXT);
    nested[depth++] = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
    ENTER;
    REQUIRE(depth > 0, CUDA_ERROR_INVALID_CONTEXT);
    depth--;
    if (context != NULL) {
        *context = nested[depth];
    }
    return CUDA_SUCCESS;
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *names, void **values, CUdeviceptr address) {
    ENTER;
    struct memory *found = find(address);
    struct memory memory = found != NULL ? *found : (struct memory) {0};
    for (unsigned i = 0; i < count; i++) {
        switch (names[i]) {
        case CU_POINTER_ATTRIBUTE_CONTEXT: *(CUcontext *) values[i] = has_no_context(found) ? NULL : memory.context; break;
        case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
            *(unsigned *) values[i] = found == NULL ? 0 : memory.kind == PINNED ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
            break;
        case CU_POINTER_ATTRIBUTE_BUFFER_ID: *(unsigned long long *) values[i] = memory.id; break;
        case CU_POINTER_ATTRIBUTE_IS_MANAGED: *(unsigned *) values[i] = memory.kind == MANAGED; break;
        case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: *(int *) values[i] = found == NULL ? -2 : (int) (memory.context - contexts); break;
        case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: *(CUdeviceptr *) values[i] = memory.base; break;
        case CU_POINTER_ATTRIBUTE_RANGE_SIZE: *(size_t *) values[i] = memory.bytes; break;
        case CU_POINTER_ATTRIBUTE_MAPPED: *(bool *) values[i] = backs(found, address, 1); break;
        default: return CUDA_ERROR_INVALID_VALUE;
        }
    }
    return CUDA_SUCCESS;
}

CUresult cuPointerSetAttribute(const void *value, CUpointer_attribute name, CUdeviceptr address) {
    ENTER_CONTEXT;
    struct memory *memory = find(address);
    REQUIRE(name == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS && memory != NULL, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(memory->kind != RESERVED, CUDA_ERROR_NOT_SUPPORTED);
    memory->synchronous = *(const unsigned *) value;
    struct work *last = context->default_stream.first != NULL ? context->default_stream.last : NULL;
    return last != NULL && last->kind == COPY && holds(memory, last->target, 1) ? finish(&context->default_stream) : CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange(CUdeviceptr *base, size_t *bytes, CUdeviceptr address) {
    ENTER_CONTEXT;
    struct memory *memory = find(address);
    REQUIRE(memory != NULL && (memory->kind == ORDINARY || memory->kind == IMPORTED), CUDA_ERROR_NOT_FOUND);
    *base = memory->base;
    *bytes = memory->bytes;
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
    ENTER_CONTEXT;
    return allocate(ORDINARY, context, address, bytes);
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t bytes, unsigned flags) {
    ENTER_CONTEXT;
    REQUIRE(flags == CU_MEM_ATTACH_GLOBAL, CUDA_ERROR_INVALID_VALUE);
    return allocate(MANAGED, context, address, bytes);
}

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t bytes, CUstream stream) {
    ENTER_STREAM;
    return allocate(POOLED, context, address, bytes);
}

/* The whole range has its bytes from the start, and lies on the first device. */
CUresult cuMemAddressReserve(CUdeviceptr *address, size_t bytes, size_t alignment, CUdeviceptr wish, unsigned long long flags) {
    ENTER;
    REQUIRE(bytes % GRANULE == 0 && bytes <= (size_t) MOST_GRANULES * GRANULE, CUDA_ERROR_INVALID_VALUE);
    CUresult result = allocate(RESERVED, contexts, address, bytes);
    REQUIRE(result == CUDA_SUCCESS, result);
    find(*address)->gaps = UINT64_MAX;
    return CUDA_SUCCESS;
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t bytes, const CUmemAllocationProp *properties, unsigned long long flags) {
    ENTER;
    REQUIRE(bytes % GRANULE == 0 && properties->location.id == 0, CUDA_ERROR_INVALID_VALUE);
    *handle = bytes;
    return CUDA_SUCCESS;
}

CUresult cuMemMap(CUdeviceptr address, size_t bytes, size_t offset, CUmemGenericAllocationHandle handle, unsigned long long flags) {
    ENTER;
    REQUIRE(holds(find(address), address, bytes) && find(address)->kind == RESERVED && handle == bytes, CUDA_ERROR_INVALID_VALUE);
    return CUDA_SUCCESS;
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t bytes, const CUmemAccessDesc *access, size_t count) {
    ENTER;
    struct memory *memory = find(address);
    REQUIRE(holds(memory, address, bytes) && memory->kind == RESERVED, CUDA_ERROR_INVALID_VALUE);
    memory->gaps &= ~granules(memory, address, bytes);
    return CUDA_SUCCESS;
}

CUresult cuMemUnmap(CUdeviceptr address, size_t bytes) {
    ENTER;
    struct memory *memory = find(address);
    REQUIRE(backs(memory, address, bytes) && memory->kind == RESERVED, CUDA_ERROR_INVALID_VALUE);
    memory->gaps |= granules(memory, address, bytes);
    return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **address, size_t bytes, unsigned flags) {
    ENTER_CONTEXT;
    REQUIRE(flags < 8, CUDA_ERROR_INVALID_VALUE);
    CUdeviceptr base = 0;
    CUresult result = allocate(PINNED, context, &base, bytes);
    *address = (void *) base;
    return result;
}

static CUresult release(CUdeviceptr address, bool pinned) {
    ENTER_CONTEXT;
    struct memory *memory = find(address);
    REQUIRE(memory != NULL && memory->base == address && memory->kind != IMPORTED && (memory->kind == PINNED) == pinned,
            CUDA_ERROR_INVALID_VALUE);
    if (memory->kind != POOLED) {
        finish_all();
    }
    unmap(memory);
    return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
    return release(address, false);
}

CUresult cuMemFreeHost(void *address) {
    return release((CUdeviceptr) address, true);
}

static CUresult copy(CUdeviceptr target, CUdeviceptr source, size_t bytes, CUstream stream) {
    REQUIRE(bytes > 0, CUDA_SUCCESS);
    REQUIRE(locate(target, bytes) != NULL && locate(source, bytes) != NULL, CUDA_ERROR_INVALID_VALUE);
    if (target < source + bytes && source < target + bytes) {
        fprintf(stderr, "the stand-in for libcuda got a copy between ranges that overlap\n");
        abort();
    }
    struct memory *from = find(source), *to = find(target);
    REQUIRE(!has_no_context(from) || from->context == stream->context, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(!has_no_context(to) || to->context == stream->context, CUDA_ERROR_INVALID_VALUE);
    if (from == NULL || to == NULL || from->kind == PINNED || to->kind == PINNED) {
        counts.host_copies++;
        counts.host_bytes += bytes;
    }
    counts.imported_bytes += from != NULL && from->kind == IMPORTED ? bytes : 0;
    char *staged = from == NULL ? memcpy(malloc(bytes), (void *) source, bytes) : NULL;
    return enqueue(stream, (struct work) {.kind = COPY, .target = target, .source = source, .bytes = bytes, .staged = staged});
}

CUresult cuMemcpyAsync(CUdeviceptr target, CUdeviceptr source, size_t bytes, CUstream stream) {
    ENTER_STREAM;
    return copy(target, source, bytes, stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr target, const void *source, size_t bytes) {
    ENTER_CONTEXT;
    REQUIRE(find(target) != NULL, CUDA_ERROR_INVALID_VALUE);
    finish(&context->default_stream);
    CUresult result = copy(target, (CUdeviceptr) source, bytes, &context->default_stream);
    bool waits = find(target)->synchronous || !is_pageable((CUdeviceptr) source);
    return result == CUDA_SUCCESS && waits ? finish(&context->default_stream) : result;
}

CUresult cuMemcpyDtoH(void *target, CUdeviceptr source, size_t bytes) {
    ENTER_CONTEXT;
    REQUIRE(find(source) != NULL, CUDA_ERROR_INVALID_VALUE);
    CUresult result = copy((CUdeviceptr) target, source, bytes, &context->default_stream);
    return result == CUDA_SUCCESS ? finish(&context->default_stream) : result;
}

CUresult cuMemsetD8Async(CUdeviceptr target, unsigned char value, size_t bytes, CUstream stream) {
    ENTER_STREAM;
    REQUIRE(holds(find(target), target, bytes), CUDA_ERROR_INVALID_VALUE);
    return enqueue(stream, (struct work) {.kind = FILL, .target = target, .bytes = bytes, .value = value});
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    ENTER_CONTEXT;
    REQUIRE(flags <= CU_STREAM_NON_BLOCKING, CUDA_ERROR_INVALID_VALUE);
    *stream = malloc(sizeof **stream);
    **stream = (struct CUstream_st) {.next = streams, .context = context, .blocking = flags == 0};
    streams = *stream;
    counts.resources++;
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
    ENTER_STREAM;
    counts.default_waits += stream == &context->default_stream;
    return finish(stream);
}

CUresult cuStreamDestroy(CUstream stream) {
    ENTER_STREAM;
    REQUIRE(stream != &context->default_stream, CUDA_ERROR_INVALID_HANDLE);
    remove_stream(stream);
    free(stream);
    counts.resources--;
    return CUDA_SUCCESS;
}

/* A module has one kernel, and is that kernel. */
CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    ENTER_CONTEXT;
    struct CUfunc_st function = {context->id, ptx_parse(image)};
    REQUIRE(function.kernel != NULL, CUDA_ERROR_INVALID_PTX);
    *module = memcpy(malloc(sizeof function), &function, sizeof function);
    counts.resources++;
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    ENTER_CONTEXT;
    REQUIRE(strcmp(ptx_name(((CUfunction) module)->kernel), name) == 0, CUDA_ERROR_NOT_FOUND);
    *function = (CUfunction) module;
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
    ENTER_CONTEXT;
    REQUIRE(((CUfunction) module)->context_id == context->id, CUDA_ERROR_INVALID_HANDLE);
    finish_all();
    free(((CUfunction) module)->kernel);
    free(module);
    counts.resources--;
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
        unsigned block_z, unsigned shared_bytes, CUstream stream, void **parameters, void **extra) {
    ENTER_STREAM;
    REQUIRE(function->context_id == context->id, CUDA_ERROR_INVALID_HANDLE);
    REQUIRE(grid_x >= 1 && grid_x <= INT32_MAX && block_x >= 1 && block_x <= MOST_THREADS, CUDA_ERROR_INVALID_VALUE);
    /* The interpreter has one dimension and no shared memory. */
    REQUIRE(grid_y == 1 && grid_z == 1 && block_y == 1 && block_z == 1 && shared_bytes == 0 && extra == NULL, CUDA_ERROR_INVALID_VALUE);
    struct work work = {.kind = KERNEL, .function = function, .blocks = grid_x, .threads = block_x};
    for (int i = 0; i < ptx_parameters(function->kernel); i++) {
        work.parameters[i] = *(uint64_t *) parameters[i];
    }
    counts.kernels++;
    return enqueue(stream, work);
}

CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address) {
    ENTER_CONTEXT;
    struct memory *memory = find(address);
    REQUIRE(memory != NULL && memory->kind == ORDINARY && memory->base == address, CUDA_ERROR_INVALID_VALUE);
    /* The last bytes are not zero, so that a handle which is cut short does not open. */
    memcpy(memset(handle, GARBAGE, sizeof *handle), &memory->handle, sizeof memory->handle);
    return CUDA_SUCCESS;
}

CUresult cuIpcOpenMemHandle(CUdeviceptr *address, CUipcMemHandle encoded, unsigned flags) {
    ENTER_CONTEXT;
    struct handle handle;
    memcpy(&handle, &encoded, sizeof handle);
    REQUIRE(flags == CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(encoded.reserved[sizeof encoded - 1] == (char) GARBAGE, CUDA_ERROR_INVALID_HANDLE);
    REQUIRE(handle.process != getpid(), CUDA_ERROR_INVALID_CONTEXT);
    REQUIRE(handle.device == context - contexts, CUDA_ERROR_PEER_ACCESS_UNSUPPORTED);
    for (struct memory *each = memories; each != NULL; each = each->next) {
        struct handle other = each->handle;
        if (other.process == handle.process && other.base < handle.base + handle.bytes && handle.base < other.base + other.bytes) {
            REQUIRE(other.inode == handle.inode, CUDA_ERROR_ALREADY_MAPPED);
            each->references++;
            *address = each->base;
            return CUDA_SUCCESS;
        }
    }
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/fd/%ld", handle.process, handle.file);
    struct stat status;
    REQUIRE(stat(path, &status) == 0 && (long) status.st_ino == handle.inode, CUDA_ERROR_INVALID_HANDLE);
    int file = open(path, O_RDWR | O_CLOEXEC);
    struct memory *memory = map(IMPORTED, context, file, handle.bytes);
    REQUIRE(memory != NULL, CUDA_ERROR_MAP_FAILED);
    close(file);
    memory->handle = handle;
    *address = memory->base;
    counts.opens++;
    counts.mappings++;
    return CUDA_SUCCESS;
}

CUresult cuIpcCloseMemHandle(CUdeviceptr address) {
    ENTER_CONTEXT;
    struct memory *memory = find(address);
    REQUIRE(memory != NULL && memory->kind == IMPORTED && memory->base == address && memory->context == context, CUDA_ERROR_INVALID_VALUE);
    if (--memory->references == 0) {
        unmap(memory);
    }
    return CUDA_SUCCESS;
}
