/* What the rows of the table use. Their macros take the names of the rows' parameters for granted. */
#include <string.h>

#include "shim.h"
#include "upcalls.h"

#pragma GCC visibility push(hidden)

enum { MOST_MAPPINGS = 1 << 16, MOST_DATA_SEGMENTS = 4 };

struct pages {
    char *start;
    size_t bytes;
};

/* A symmetric object, and where this process has mapped its copy at each PE, if it has. */
struct mapping {
    uintptr_t start;
    size_t bytes;
    char **copies;
};

/* What C and Java tell each other. SharedState.java knows its layout, and writes the first part. */
extern struct state {
    int64_t pe;
    /* The number of PEs, or 0 before shmem_init and after shmem_finalize. */
    int64_t size;
    /* Whether any access has gone to memory that is not mapped, and so might not have completed. */
    int64_t has_gone_far;
    /* It is odd while Java changes the mappings. */
    uint64_t version;
    size_t mapping_count;

    bool (*share)(char *start, size_t bytes, char *shared);
    size_t page_bytes;
    struct pages data[MOST_DATA_SEGMENTS];
    /* In the order of their addresses. */
    struct mapping mappings[MOST_MAPPINGS];
} state;

/* A context other than the default one: the numbers that its team's PEs have in the world. */
struct weft_shmem_ctx {
    int size;
    int members[];
};

/* In the order of AccessCalls.OPERATIONS and WaitCalls.Kind. */
enum operation { ADD, AND, OR, XOR, SWAP, SET, FETCH, COMPARE_SWAP };
enum { WAIT_ALL, WAIT_ANY, WAIT_SOME, TEST_ALL, TEST_ANY, TEST_SOME };

/* setup.c */
int init(int requested);
void finalize(void);
const struct state *joined(void);

/* variables.c */
void find_variables(void);
bool is_constant(const void *address, size_t bytes);

/* access.c */
typedef void copy_routine(shmem_ctx_t ctx, void *dest, const void *source, size_t nelems, size_t width, int pe);
typedef void strided_routine(
    shmem_ctx_t ctx, void *dest, const void *source, ptrdiff_t dst, ptrdiff_t sst, size_t bsize, size_t nblocks, size_t width, int pe);
copy_routine put, put_nbi, get, get_nbi;
strided_routine iput, iget;
void put_signal(
    shmem_ctx_t ctx, void *dest, const void *source, size_t nelems, size_t width, uint64_t *sig_addr, uint64_t signal, int sig_op,
    int pe, bool nbi);
void atomic(shmem_ctx_t ctx, enum operation op, const void *dest, size_t width, int64_t value, int64_t cond, void *fetch, int pe, bool nbi);
void fence(shmem_ctx_t ctx);
void quiet(shmem_ctx_t ctx);
void *pointer(const void *dest, int pe);

#pragma GCC visibility pop

static inline bool has_pe(int pe) {
    return pe >= 0 && pe < joined()->size;
}

static inline int64_t bits_of_float(float value) {
    return (union { float value; int32_t bits; }) {value}.bits;
}

#define BITS_OF(value) _Generic(value, float: bits_of_float(value), double: to_bits(value), default: (int64_t) (value))
#define RESULT(type, call) ({ type result; call; result; })
#define UPDATE(op, dest, value) atomic(ctx, op, dest, sizeof *dest, BITS_OF(value), 0, NULL, pe, false)
#define FETCHING(op, value, cond) RESULT(__typeof__(*dest), atomic(ctx, op, dest, sizeof *dest, BITS_OF(value), cond, &result, pe, false))
#define FETCHING_NBI(op, value, cond) atomic(ctx, op, dest, sizeof *dest, BITS_OF(value), cond, fetch, pe, true)

#define INTEGER_OF(type) sizeof(type), (type) -1 < 1
#define MANY(kind, indices, values, vector) \
    weft_shmem_wait_until_many(kind, ivars, INTEGER_OF(__typeof__(*ivars)), nelems, indices, status, cmp, values, vector)

#define DATATYPE(value) \
    _Generic(value, \
        char: (char) -1 < 1 ? MPI_SIGNED_CHAR : MPI_UNSIGNED_CHAR, \
        signed char: MPI_SIGNED_CHAR, short: MPI_SHORT, int: MPI_INT, long: MPI_LONG, long long: MPI_LONG_LONG, \
        unsigned char: MPI_UNSIGNED_CHAR, unsigned short: MPI_UNSIGNED_SHORT, unsigned: MPI_UNSIGNED, \
        unsigned long: MPI_UNSIGNED_LONG, unsigned long long: MPI_UNSIGNED_LONG_LONG, \
        float: MPI_FLOAT, double: MPI_DOUBLE, long double: MPI_LONG_DOUBLE, \
        weft_complexf: MPI_C_FLOAT_COMPLEX, weft_complexd: MPI_C_DOUBLE_COMPLEX)
#define ACTIVE_SET weft_shmem_active_set(PE_start, logPE_stride, PE_size)
#define REDUCTION(op) weft_shmem_reduce(team, dest, source, nreduce, DATATYPE(*dest), op)
#define ACTIVE_REDUCTION(op) weft_shmem_reduce(ACTIVE_SET, dest, source, nreduce, DATATYPE(*dest), op)
