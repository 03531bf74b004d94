/* Datatypes against the compiler's layouts, and what a status says of their elements. */
#include "check.h"
#include <complex.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <wchar.h>

static MPI_Datatype two(MPI_Datatype first, MPI_Aint offset, MPI_Datatype second) {
    MPI_Datatype type;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, offset}, (MPI_Datatype[]){first, second}, &type);
    MPI_Type_commit(&type);
    return type;
}

static void measure(const char *name, const char *form, MPI_Datatype type, long bytes, long end, long stride) {
    int packed;
    MPI_Aint lower, extent, true_lower, true_extent;
    MPI_Type_size(type, &packed);
    MPI_Type_get_extent(type, &lower, &extent);
    MPI_Type_get_true_extent(type, &true_lower, &true_extent);
    if (lower != 0 || true_lower != 0 || packed != bytes || true_extent != end || extent != stride) {
        printf("%s, %s: size %d, true extent %ld and extent %ld from %ld, not %ld, %ld and %ld\n", name, form, packed,
               (long)true_extent, (long)extent, (long)lower, bytes, end, stride);
    }
}

/* An item of type T has `bytes` of data, which end at `end`. */
#define LAYOUT(name, type, T, bytes, end) \
    do { \
        typedef struct { T item; char c; } Tail; \
        typedef struct { char c; T item; } Head; \
        typedef struct { Tail tail; char c; } Nest; \
        typedef struct { T items[3]; char c; } Row; \
        MPI_Datatype tail = two(type, offsetof(Tail, c), MPI_CHAR), row, made; \
        measure(name, "alone", type, bytes, end, sizeof(T)); \
        measure(name, "before a char", tail, bytes + 1, sizeof(T) + 1, sizeof(Tail)); \
        measure(name, "after a char", two(MPI_CHAR, _Alignof(T), type), bytes + 1, _Alignof(T) + end, sizeof(Head)); \
        measure(name, "nested", two(tail, offsetof(Nest, c), MPI_CHAR), bytes + 2, sizeof(Tail) + 1, sizeof(Nest)); \
        MPI_Type_contiguous(3, type, &row); \
        measure(name, "array", row, 3 * (bytes), 2 * sizeof(T) + end, sizeof(T[3])); \
        measure(name, "array in a struct", two(row, offsetof(Row, c), MPI_CHAR), 3 * (bytes) + 1, sizeof(T[3]) + 1, \
                sizeof(Row)); \
        MPI_Type_vector(2, 1, 2, tail, &made); \
        measure(name, "vector of structs", made, 2 * (bytes + 1), sizeof(Tail[2]) + sizeof(T) + 1, sizeof(Tail[3])); \
        MPI_Type_indexed(2, (int[]){1, 2}, (int[]){0, 3}, type, &made); \
        measure(name, "indexed", made, 3 * (bytes), sizeof(T[4]) + end, sizeof(T[5])); \
        MPI_Type_dup(type, &made); \
        measure(name, "duplicate", two(made, offsetof(Tail, c), MPI_CHAR), bytes + 1, sizeof(T) + 1, sizeof(Tail)); \
    } while (0)

#define NUMBER(type, T) LAYOUT(#type, type, T, sizeof(T), sizeof(T))

#define PAIR(type, Value, Index) \
    do { \
        typedef struct { Value value; Index index; } Pair; \
        LAYOUT(#type, type, Pair, sizeof(Value) + sizeof(Index), offsetof(Pair, index) + sizeof(Index)); \
    } while (0)

static void layouts_of_c(void) {
    NUMBER(MPI_CHAR, char);
    NUMBER(MPI_SIGNED_CHAR, signed char);
    NUMBER(MPI_UNSIGNED_CHAR, unsigned char);
    NUMBER(MPI_BYTE, char);
    NUMBER(MPI_PACKED, char);
    NUMBER(MPI_WCHAR, wchar_t);
    NUMBER(MPI_SHORT, short);
    NUMBER(MPI_UNSIGNED_SHORT, unsigned short);
    NUMBER(MPI_INT, int);
    NUMBER(MPI_UNSIGNED, unsigned);
    NUMBER(MPI_LONG, long);
    NUMBER(MPI_UNSIGNED_LONG, unsigned long);
    NUMBER(MPI_LONG_LONG, long long);
    NUMBER(MPI_UNSIGNED_LONG_LONG, unsigned long long);
    NUMBER(MPI_INT8_T, int8_t);
    NUMBER(MPI_UINT8_T, uint8_t);
    NUMBER(MPI_INT16_T, int16_t);
    NUMBER(MPI_UINT16_T, uint16_t);
    NUMBER(MPI_INT32_T, int32_t);
    NUMBER(MPI_UINT32_T, uint32_t);
    NUMBER(MPI_INT64_T, int64_t);
    NUMBER(MPI_UINT64_T, uint64_t);
    NUMBER(MPI_AINT, MPI_Aint);
    NUMBER(MPI_COUNT, MPI_Count);
    NUMBER(MPI_OFFSET, MPI_Offset);
    NUMBER(MPI_C_BOOL, bool);
    NUMBER(MPI_CXX_BOOL, bool);
    NUMBER(MPI_FLOAT, float);
    NUMBER(MPI_DOUBLE, double);
    NUMBER(MPI_LONG_DOUBLE, long double);
    NUMBER(MPI_C_FLOAT_COMPLEX, float complex);
    NUMBER(MPI_C_DOUBLE_COMPLEX, double complex);
    NUMBER(MPI_C_LONG_DOUBLE_COMPLEX, long double complex);
    NUMBER(MPI_CXX_FLOAT_COMPLEX, float complex);
    NUMBER(MPI_CXX_DOUBLE_COMPLEX, double complex);
    NUMBER(MPI_CXX_LONG_DOUBLE_COMPLEX, long double complex);
    PAIR(MPI_SHORT_INT, short, int);
    PAIR(MPI_2INT, int, int);
    PAIR(MPI_LONG_INT, long, int);
    PAIR(MPI_FLOAT_INT, float, int);
    PAIR(MPI_DOUBLE_INT, double, int);
    PAIR(MPI_LONG_DOUBLE_INT, long double, int);
}

/* Fortran's types, by the C types that gfortran lays out alike. */
static void layouts_of_fortran(void) {
    typedef struct { int16_t real, imaginary; } HalfComplex;
    typedef struct { __int128 real, imaginary; } QuadComplex;
    NUMBER(MPI_CHARACTER, char);
    NUMBER(MPI_LOGICAL, int);
    NUMBER(MPI_INTEGER, int);
    NUMBER(MPI_REAL, float);
    NUMBER(MPI_DOUBLE_PRECISION, double);
    NUMBER(MPI_COMPLEX, float complex);
    NUMBER(MPI_DOUBLE_COMPLEX, double complex);
    NUMBER(MPI_LOGICAL1, int8_t);
    NUMBER(MPI_LOGICAL2, int16_t);
    NUMBER(MPI_LOGICAL4, int32_t);
    NUMBER(MPI_LOGICAL8, int64_t);
    NUMBER(MPI_LOGICAL16, __int128);
    NUMBER(MPI_INTEGER1, int8_t);
    NUMBER(MPI_INTEGER2, int16_t);
    NUMBER(MPI_INTEGER4, int32_t);
    NUMBER(MPI_INTEGER8, int64_t);
    NUMBER(MPI_INTEGER16, __int128);
    NUMBER(MPI_REAL2, int16_t);
    NUMBER(MPI_REAL4, float);
    NUMBER(MPI_REAL8, double);
    NUMBER(MPI_REAL16, __int128);
    NUMBER(MPI_COMPLEX4, HalfComplex);
    NUMBER(MPI_COMPLEX8, float complex);
    NUMBER(MPI_COMPLEX16, double complex);
    NUMBER(MPI_COMPLEX32, QuadComplex);
    PAIR(MPI_2INTEGER, int, int);
    PAIR(MPI_2REAL, float, float);
    PAIR(MPI_2DOUBLE_PRECISION, double, double);
}

static void an_array_of_structs_arrives(void) {
    struct Item { struct { long double value; int index; } pair; char c; } sent[2] = {{{1.5, 2}, 'a'}, {{3.5, 4}, 'b'}},
                                                                           got[2] = {0};
    MPI_Datatype type = two(MPI_LONG_DOUBLE_INT, offsetof(struct Item, c), MPI_CHAR);
    MPI_Sendrecv(sent, 2, type, 0, 0, got, 2, type, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    CHECK(got[1].pair.value == 3.5 && got[1].pair.index == 4 && got[1].c == 'b');
}

/* The sizes are those of an item's basic elements, in their order. */
static void count_elements(MPI_Datatype type, int count, const int sizes[]) {
    for (int elements = 0, bytes = 0; elements <= 2 * count; bytes += sizes[elements++ % count]) {
        MPI_Status status;
        int counted;
        MPI_Status_set_elements(&status, MPI_BYTE, bytes);
        MPI_Get_elements(&status, type, &counted);
        CHECK(counted == elements);
        MPI_Status_set_elements(&status, type, elements);
        MPI_Get_count(&status, MPI_BYTE, &counted);
        CHECK(counted == bytes);
        MPI_Status_set_elements(&status, MPI_BYTE, bytes + sizes[elements % count] / 2);
        MPI_Get_elements(&status, type, &counted);
        CHECK(counted == MPI_UNDEFINED);
    }
}

static void a_number_is_one_element(void) {
    MPI_Datatype mixed = two(MPI_C_DOUBLE_COMPLEX, 16, MPI_INT), twice;
    MPI_Type_vector(2, 1, 3, mixed, &twice);
    count_elements(mixed, 2, (int[]){16, 4});
    count_elements(two(MPI_LONG_DOUBLE, 16, twice), 5, (int[]){16, 16, 4, 16, 4});
    count_elements(two(MPI_C_LONG_DOUBLE_COMPLEX, 32, MPI_SHORT_INT), 3, (int[]){32, 2, 4});
    count_elements(MPI_LONG_DOUBLE_INT, 2, (int[]){16, 4});
    count_elements(MPI_C_FLOAT_COMPLEX, 1, (int[]){8});
}

static int has_bounds(MPI_Datatype type, MPI_Aint lower, MPI_Aint upper) {
    MPI_Aint lb, ub, extent;
    MPI_Type_lb(type, &lb);
    MPI_Type_ub(type, &ub);
    MPI_Type_extent(type, &extent);
    return lb == lower && ub == upper && extent == upper - lower;
}

/* The first two are the example of MPI 2.2. A marker outlasts data that lies beyond it, and sets only its own bound. */
static void markers_set_bounds(void) {
    MPI_Datatype marked, twice, ended = two(MPI_INT, 6, MPI_UB);
    MPI_Type_struct(3, ((int[]){1, 1, 1}), ((MPI_Aint[]){-3, 0, 6}), ((MPI_Datatype[]){MPI_LB, MPI_INT, MPI_UB}), &marked);
    MPI_Type_contiguous(2, marked, &twice);
    CHECK(has_bounds(marked, -3, 6) && has_bounds(twice, -3, 15));
    CHECK(has_bounds(two(MPI_CHAR, 8, ended), 0, 14) && has_bounds(two(ended, 16, MPI_INT), 0, 6));
    CHECK(has_bounds(two(two(MPI_LB, 4, MPI_INT), 8, MPI_CHAR), 0, 12));
}

int main(void) {
    start(MPI_THREAD_SINGLE);
    layouts_of_c();
    layouts_of_fortran();
    an_array_of_structs_arrives();
    a_number_is_one_element();
    markers_set_bounds();
    return finish();
}
