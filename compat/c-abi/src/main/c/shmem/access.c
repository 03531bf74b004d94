/* Loads and stores in memory that Java has mapped. Java gets every other access, the first to each object, and every wrong one. */
#include "routines.h"

#define LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_RELAXED)
#define INLINE static inline __attribute__((always_inline))

/* Returns a negative number if the context has no such PE. */
INLINE int world_pe(shmem_ctx_t ctx, int pe) {
    if (ctx == SHMEM_CTX_DEFAULT) {
        return pe < state.size ? pe : -1;
    }
    return ctx != SHMEM_CTX_INVALID && pe >= 0 && pe < ctx->size ? ctx->members[pe] : -1;
}

/* Returns where some symmetric bytes of a PE are mapped, or null. Another thread may be changing the table, which the version shows. */
INLINE char *locate(shmem_ctx_t ctx, const void *address, size_t bytes, int pe) {
    int target = world_pe(ctx, pe);
    uint64_t version = __atomic_load_n(&state.version, __ATOMIC_ACQUIRE);
    size_t count = LOAD(state.mapping_count);
    if (target < 0 || count == 0) {
        return NULL;
    }
    struct mapping *found = state.mappings;
    for (size_t half; (half = count / 2) > 0; count -= half) {
        found += LOAD(found[half].start) <= (uintptr_t) address ? half : 0;
    }
    size_t offset = (uintptr_t) address - LOAD(found->start);
    size_t length = LOAD(found->bytes);
    char **copies = LOAD(found->copies);
    atomic_thread_fence(memory_order_acquire);
    if (LOAD(state.version) != (version & ~1UL) || offset >= length || bytes > length - offset) {
        return NULL;
    }
    char *copy = LOAD(copies[target]);
    return copy == NULL ? NULL : copy + offset;
}

INLINE const char *locate_source(shmem_ctx_t ctx, const void *address, size_t bytes, int pe) {
    const char *mapped = locate(ctx, address, bytes, pe);
    return mapped == NULL && is_constant(address, bytes) && world_pe(ctx, pe) >= 0 ? address : mapped;
}

/* No object holds the result of an overflow. */
INLINE size_t product(size_t count, size_t size) {
    size_t result;
    return __builtin_mul_overflow(count, size, &result) ? SIZE_MAX : result;
}

/* A word is stored once. The C library may store it twice, and so undo what a PE has written after it saw the first. */
INLINE void copy(void *to, const void *from, size_t bytes) {
    if (bytes == sizeof(int64_t)) {
        memcpy(to, from, sizeof(int64_t));
    } else if (bytes == sizeof(int32_t)) {
        memcpy(to, from, sizeof(int32_t));
    } else if (bytes == sizeof(int16_t)) {
        memcpy(to, from, sizeof(int16_t));
    } else if (bytes == 1) {
        memcpy(to, from, 1);
    } else {
        memmove(to, from, bytes);
    }
}

INLINE void put_bytes(shmem_ctx_t ctx, void *dest, const void *source, size_t nelems, size_t width, int pe, bool nbi) {
    size_t bytes = product(nelems, width);
    char *mapped = locate(ctx, dest, bytes, pe);
    if (mapped != NULL) {
        copy(mapped, source, bytes);
    } else {
        weft_shmem_put(ctx, dest, source, nelems, width, pe, nbi);
    }
}

INLINE void get_bytes(shmem_ctx_t ctx, void *dest, const void *source, size_t nelems, size_t width, int pe, bool nbi) {
    size_t bytes = product(nelems, width);
    const char *mapped = locate_source(ctx, source, bytes, pe);
    if (mapped != NULL) {
        copy(dest, mapped, bytes);
        atomic_thread_fence(memory_order_acquire);
    } else {
        weft_shmem_get(ctx, dest, source, nelems, width, pe, nbi);
    }
}

void put(shmem_ctx_t ctx, void *dest, const void *source, size_t nelems, size_t width, int pe) {
    put_bytes(ctx, dest, source, nelems, width, pe, false);
}

void put_nbi(shmem_ctx_t ctx, void *dest, const void *source, size_t nelems, size_t width, int pe) {
    put_bytes(ctx, dest, source, nelems, width, pe, true);
}

void get(shmem_ctx_t ctx, void *dest, const void *source, size_t nelems, size_t width, int pe) {
    get_bytes(ctx, dest, source, nelems, width, pe, false);
}

void get_nbi(shmem_ctx_t ctx, void *dest, const void *source, size_t nelems, size_t width, int pe) {
    get_bytes(ctx, dest, source, nelems, width, pe, true);
}

/* Returns the bytes from the first block's start to the last one's end, or more than any object holds. */
static size_t reach(ptrdiff_t stride, size_t bsize, size_t nblocks, size_t width) {
    size_t elements;
    bool is_wrong = stride < 0 || nblocks == 0 || __builtin_add_overflow(product(nblocks - 1, stride), bsize, &elements);
    return is_wrong ? SIZE_MAX : product(elements, width);
}

static void copy_blocks(char *to, const char *from, ptrdiff_t dst, ptrdiff_t sst, size_t bsize, size_t nblocks, size_t width) {
    for (size_t i = 0; i < nblocks; i++) {
        copy(to + (ptrdiff_t) (i * dst * width), from + (ptrdiff_t) (i * sst * width), bsize * width);
    }
}

void iput(shmem_ctx_t ctx, void *dest, const void *source, ptrdiff_t dst, ptrdiff_t sst, size_t bsize, size_t nblocks, size_t width, int pe) {
    char *mapped = locate(ctx, dest, reach(dst, bsize, nblocks, width), pe);
    if (mapped != NULL && dst >= (ptrdiff_t) bsize && sst >= (ptrdiff_t) bsize) {
        copy_blocks(mapped, source, dst, sst, bsize, nblocks, width);
    } else {
        weft_shmem_iput(ctx, dest, source, dst, sst, bsize, nblocks, width, pe);
    }
}

void iget(shmem_ctx_t ctx, void *dest, const void *source, ptrdiff_t dst, ptrdiff_t sst, size_t bsize, size_t nblocks, size_t width, int pe) {
    const char *mapped = locate_source(ctx, source, reach(sst, bsize, nblocks, width), pe);
    if (mapped != NULL && dst >= (ptrdiff_t) bsize && sst >= (ptrdiff_t) bsize) {
        copy_blocks(dest, mapped, dst, sst, bsize, nblocks, width);
    } else {
        weft_shmem_iget(ctx, dest, source, dst, sst, bsize, nblocks, width, pe);
    }
}

#define APPLY(type, op, address, value, cond, fetch) \
    do { \
        type *word = (type *) (address); \
        type old = (type) (cond); \
        switch (op) { \
        case ADD: old = __atomic_fetch_add(word, value, __ATOMIC_SEQ_CST); break; \
        case AND: old = __atomic_fetch_and(word, value, __ATOMIC_SEQ_CST); break; \
        case OR: old = __atomic_fetch_or(word, value, __ATOMIC_SEQ_CST); break; \
        case XOR: old = __atomic_fetch_xor(word, value, __ATOMIC_SEQ_CST); break; \
        case SWAP: old = __atomic_exchange_n(word, value, __ATOMIC_SEQ_CST); break; \
        case SET: __atomic_store_n(word, value, __ATOMIC_RELEASE); break; \
        case FETCH: old = __atomic_load_n(word, __ATOMIC_ACQUIRE); break; \
        case COMPARE_SWAP: __atomic_compare_exchange_n(word, &old, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); break; \
        } \
        if (fetch != NULL) { \
            memcpy(fetch, &old, sizeof old); \
        } \
    } while (0)

INLINE char *locate_word(shmem_ctx_t ctx, const void *address, size_t width, int pe) {
    return ((uintptr_t) address & (width - 1)) == 0 ? locate(ctx, address, width, pe) : NULL;
}

void atomic(shmem_ctx_t ctx, enum operation op, const void *dest, size_t width, int64_t value, int64_t cond, void *fetch, int pe, bool nbi) {
    char *mapped = locate_word(ctx, dest, width, pe);
    if (mapped == NULL) {
        weft_shmem_atomic(ctx, op, dest, width, value, cond, fetch, pe, nbi);
    } else if (width == sizeof(int64_t)) {
        APPLY(uint64_t, op, mapped, value, cond, fetch);
    } else {
        APPLY(uint32_t, op, mapped, value, cond, fetch);
    }
}

void put_signal(
    shmem_ctx_t ctx, void *dest, const void *source, size_t nelems, size_t width, uint64_t *sig_addr, uint64_t signal, int sig_op,
    int pe, bool nbi) {
    char *mapped = locate(ctx, dest, product(nelems, width), pe);
    uint64_t *flag = (uint64_t *) locate_word(ctx, sig_addr, sizeof *sig_addr, pe);
    if (mapped == NULL || flag == NULL || (sig_op != SHMEM_SIGNAL_SET && sig_op != SHMEM_SIGNAL_ADD)) {
        weft_shmem_put_signal(ctx, dest, source, nelems, width, sig_addr, signal, sig_op, pe, nbi);
        return;
    }
    copy(mapped, source, nelems * width);
    if (sig_op == SHMEM_SIGNAL_SET) {
        __atomic_store_n(flag, signal, __ATOMIC_RELEASE);
    } else {
        __atomic_fetch_add(flag, signal, __ATOMIC_SEQ_CST);
    }
}

void fence(shmem_ctx_t ctx) {
    if (LOAD(state.has_gone_far)) {
        weft_shmem_quiet(ctx);
    }
    atomic_thread_fence(memory_order_release);
}

void quiet(shmem_ctx_t ctx) {
    if (LOAD(state.has_gone_far)) {
        weft_shmem_quiet(ctx);
    }
    atomic_thread_fence(memory_order_seq_cst);
}

void *pointer(const void *dest, int pe) {
    const char *mapped = locate_source(SHMEM_CTX_DEFAULT, dest, 1, pe);
    return mapped != NULL ? (void *) mapped : weft_shmem_ptr(dest, pe);
}
