/* Reductions of the numbers that Java lacks against the compiler's arithmetic, and windows of them. */
#include "check.h"
#include <complex.h>
#include <float.h>
#include <math.h>

enum { PAIRS = 4000, ROUNDS = 200 };

/* The last four take the second's upper bytes from the first, so that their exponents are close and their bits cancel. */
static void randomize(void *left, void *right, size_t bytes, size_t used) {
    unsigned char *first = left, *second = right;
    for (size_t i = 0; i < PAIRS * bytes; i++) {
        int kind = i / bytes % 8;
        first[i] = kind == 1 && i % bytes < used - 2 ? 0 : rand();
        second[i] = kind >= 4 && i % bytes >= used - (kind - 3) ? first[i] : rand();
    }
}

#define AGREES(T, type, op, expression) \
    do { \
        static T got[PAIRS]; \
        memcpy(got, right, sizeof got); \
        MPI_Reduce_local(left, got, PAIRS, type, op); \
        for (int i = 0; i < PAIRS; i++) { \
            T a = left[i], b = right[i], expected = expression; \
            CHECK(got[i] == expected || (got[i] != got[i] && expected != expected)); \
        } \
    } while (0)

/* The factor 1 leaves a number as it is, and turns the bits that the x87 does not take for one into NaN. */
#define REALS(T, type, used, least, greatest) \
    do { \
        static T left[PAIRS], right[PAIRS]; \
        volatile T one = 1; \
        T edges[] = {0, least, -least, greatest, -greatest, 1, 0.5, INFINITY, -INFINITY, NAN}; \
        randomize(left, right, sizeof(T), used); \
        for (int i = 0; i < PAIRS; i++) { \
            left[i] = i < 100 ? edges[i / 10] : left[i] * one; \
            right[i] = i < 100 ? edges[i % 10] : right[i] * one; \
        } \
        AGREES(T, type, MPI_SUM, a + b); \
        AGREES(T, type, MPI_PROD, a * b); \
        AGREES(T, type, MPI_MAX, a != a || a > b ? a : b); \
        AGREES(T, type, MPI_MIN, a != a || a < b ? a : b); \
    } while (0)

static void arithmetic(void) {
    REALS(long double, MPI_LONG_DOUBLE, LDBL_MANT_DIG == 64 ? 10 : 16, LDBL_TRUE_MIN, LDBL_MAX);
#ifdef __FLT128_MAX__
    REALS(_Float128, MPI_REAL16, 16, __FLT128_DENORM_MIN__, __FLT128_MAX__);
#endif
#ifdef __FLT16_MAX__
    REALS(_Float16, MPI_REAL2, 2, __FLT16_DENORM_MIN__, __FLT16_MAX__);
#endif
    static __int128 left[PAIRS], right[PAIRS];
    randomize(left, right, 16, 16);
    AGREES(__int128, MPI_INTEGER16, MPI_SUM, (unsigned __int128) a + b);
    AGREES(__int128, MPI_INTEGER16, MPI_PROD, (unsigned __int128) a * b);
    AGREES(__int128, MPI_INTEGER16, MPI_MIN, a < b ? a : b);
    AGREES(__int128, MPI_INTEGER16, MPI_BXOR, a ^ b);
    AGREES(__int128, MPI_LOGICAL16, MPI_LAND, a && b);

    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    CHECK(MPI_Reduce_local(left, right, 1, MPI_LONG_DOUBLE, MPI_BAND) == MPI_ERR_OP);
    CHECK(MPI_Reduce_local(left, right, 1, MPI_C_LONG_DOUBLE_COMPLEX, MPI_MAX) == MPI_ERR_OP);
}

struct cells {
    long double sums[3];
    long double complex product;
    struct { long double value; int index; } least;
};

static void accumulate(MPI_Win window, struct cells *own) {
    long double step[2] = {1 + LDBL_EPSILON * 512, 2}, before;
    long double complex factor = 1 + 2 * I;
    struct cells mine = {.least = {0.25, 7 - rank}}, old;
    MPI_Datatype outer;
    MPI_Type_vector(2, 1, 2, MPI_LONG_DOUBLE, &outer);
    MPI_Type_commit(&outer);
    *own = (struct cells) {{0, 5, 0}, 1, {3, 0}};

    MPI_Win_fence(0, window);
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Accumulate(step, 2, MPI_LONG_DOUBLE, 0, 0, 1, outer, MPI_SUM, window);
    }
    MPI_Fetch_and_op(&step[1], &before, MPI_LONG_DOUBLE, 1 - rank, 16, MPI_PROD, window);
    MPI_Accumulate(&factor, 1, MPI_C_LONG_DOUBLE_COMPLEX, 0, 48, 1, MPI_C_LONG_DOUBLE_COMPLEX, MPI_PROD, window);
    MPI_Get_accumulate(
        &mine.least, 1, MPI_LONG_DOUBLE_INT, &old.least, 1, MPI_LONG_DOUBLE_INT, 0, 80, 1, MPI_LONG_DOUBLE_INT, MPI_MINLOC, window);
    MPI_Win_fence(0, window);
    CHECK(before == 5 && own->sums[1] == 10 && (old.least.value == 3 || old.least.index == 6 + rank));
    if (rank == 0) {
        CHECK(own->sums[0] == 2 * ROUNDS * step[0] && own->sums[2] == 4 * ROUNDS);
        CHECK(own->product == -3 + 4 * I && own->least.value == 0.25 && own->least.index == 6);
    }

    /* MPI_PROC_NULL stands for the lowest rank that has memory, whose part only it can load from. */
    MPI_Aint bytes;
    int unit;
    void *base;
    MPI_Win_shared_query(window, MPI_PROC_NULL, &bytes, &unit, &base);
    CHECK(rank == 0 ? bytes == sizeof *own && base == own : bytes == 0);
    MPI_Win_free(&window);
}

int main(void) {
    struct cells created, *allocated;
    MPI_Win window;
    start(MPI_THREAD_SINGLE);
    srand(rank + 1);
    arithmetic();
    MPI_Win_create(&created, sizeof created, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    accumulate(window, &created);
    MPI_Win_allocate(sizeof created, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &allocated, &window);
    accumulate(window, allocated);
    return finish();
}
