/* external32 and a data representation of the program's own, in packed buffers and in files. */
#include "check.h"
#include <complex.h>
#include <limits.h>
#include <stddef.h>
#include <wchar.h>

#define PACKS(type, T, value, bytes) \
    do { \
        T given = value, back = 0; \
        char packed[40]; \
        MPI_Aint room, end = 0, read = 0; \
        MPI_Pack_external_size("external32", 1, type, &room); \
        MPI_Pack_external("external32", &given, 1, type, packed, sizeof packed, &end); \
        MPI_Unpack_external("external32", packed, end, &read, &back, 1, type); \
        CHECK(room == sizeof bytes - 1 && end == room && read == end && memcmp(packed, bytes, end) == 0 && back == given); \
    } while (0)

static void packing(void) {
    PACKS(MPI_LONG, long, -2, "\xff\xff\xff\xfe");
    PACKS(MPI_UNSIGNED_LONG, unsigned long, 0xfedcba98, "\xfe\xdc\xba\x98");
    PACKS(MPI_WCHAR, wchar_t, 0xfb01, "\xfb\x01");
    PACKS(MPI_LONG_DOUBLE, long double, -(1 + 0x1p-63L), "\xbf\xff\0\0\0\0\0\0\0\x02\0\0\0\0\0\0");
    PACKS(MPI_C_LONG_DOUBLE_COMPLEX, long double complex, 2 + 3 * I,
          "\x40\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x40\0\x80\0\0\0\0\0\0\0\0\0\0\0\0\0");
    PACKS(MPI_INTEGER16, __int128, ((__int128) 1 << 64) + 2, "\0\0\0\0\0\0\0\x01\0\0\0\0\0\0\0\x02");
    PACKS(MPI_C_FLOAT_COMPLEX, float complex, 1 + 2 * I, "\x3f\x80\0\0\x40\0\0\0");

    long large = 1L + INT_MAX;
    char packed[8];
    MPI_Aint position = 0;
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    CHECK(MPI_Pack_external("external32", &large, 1, MPI_LONG, packed, 8, &position) == MPI_ERR_CONVERSION);
}

static MPI_File open_with(const char *name, MPI_Aint start, MPI_Datatype item, MPI_Datatype pattern, const char *form) {
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, name, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    CHECK(MPI_File_set_view(file, start, item, pattern, form, MPI_INFO_NULL) == MPI_SUCCESS);
    return file;
}

static int holds(MPI_File *file, const char *name, const char *expected, size_t bytes) {
    char found[64];
    MPI_File_close(file);
    FILE *stream = fopen(name, "r");
    size_t length = fread(found, 1, sizeof found, stream);
    fclose(stream);
    return length == bytes && memcmp(found, expected, bytes) == 0;
}

static long extent_in(MPI_File file, MPI_Datatype type) {
    MPI_Aint extent;
    MPI_File_get_type_extent(file, type, &extent);
    return extent;
}

/* The ranks' longs alternate. A stride in items shrinks with them, and one in bytes does not. */
static void a_portable_file(void) {
    MPI_Datatype alternate, fixed;
    MPI_Type_vector(2, 1, 2, MPI_LONG, &alternate);
    MPI_Type_create_hvector(2, 1, 16, MPI_LONG, &fixed);
    MPI_Type_commit(&alternate);
    MPI_File file = open_with("portable", 4 * rank, MPI_LONG, alternate, "external32");
    CHECK(extent_in(file, alternate) == 12 && extent_in(file, fixed) == 20 && extent_in(file, MPI_DOUBLE_INT) == 12);

    long values[2] = {rank + 1, -rank - 1}, spoiled[2] = {rank ? LONG_MAX : 1, -1}, back[5] = {0, 0, 0, 0, 9};
    int count;
    MPI_Status status;
    MPI_Request request;
    CHECK(MPI_File_write_at_all(file, 0, spoiled, 2, MPI_LONG, &status) == (rank ? MPI_ERR_CONVERSION : MPI_SUCCESS));
    MPI_File_write_all(file, values, 2, MPI_LONG, &status);
    MPI_Get_count(&status, MPI_LONG, &count);
    CHECK(count == 2);

    MPI_File_set_view(file, 0, MPI_LONG, MPI_LONG, "external32", MPI_INFO_NULL);
    MPI_File_iread(file, back, 5, MPI_LONG, &request);
    MPI_Wait(&request, &status);
    MPI_Get_count(&status, MPI_LONG, &count);
    CHECK(count == 4 && back[0] == 1 && back[1] == 2 && back[3] == -2 && back[4] == 9);
    CHECK(holds(&file, "portable", "\0\0\0\1\0\0\0\2\xff\xff\xff\xff\xff\xff\xff\xfe", 16));
}

static void a_struct_has_no_padding(void) {
    struct item { char letter; struct { long value; int index; } pair; } items[2] = {{'a', {-1, 2}}, {'b', {3, 4}}}, back[2] = {0};
    MPI_Datatype type;
    MPI_Aint places[] = {0, offsetof(struct item, pair)};
    MPI_Type_create_struct(2, (int[]){1, 1}, places, (MPI_Datatype[]){MPI_CHAR, MPI_LONG_INT}, &type);
    MPI_Type_commit(&type);
    MPI_File file = open_with("structs", 0, MPI_BYTE, MPI_BYTE, "external32");
    MPI_File_write_ordered(file, &items[rank], 1, type, MPI_STATUS_IGNORE);
    MPI_File_read_at_all(file, 0, back, 2, type, MPI_STATUS_IGNORE);
    CHECK(back[0].pair.value == -1 && back[1].letter == 'b' && back[1].pair.index == 4);
    CHECK(holds(&file, "structs", "a\xff\xff\xff\xff\0\0\0\2b\0\0\0\3\0\0\0\4", 18));
}

static int one_byte(MPI_Datatype type, MPI_Aint *extent, void *state) {
    *extent = 1;
    return type == MPI_INT ? MPI_SUCCESS : MPI_ERR_TYPE;
}

static int to_digits(void *memory, MPI_Datatype type, int count, void *file, MPI_Offset position, void *zero) {
    for (int i = 0; i < count; i++) {
        ((char *) file)[i] = *(char *) zero + ((int *) memory)[position + i];
    }
    return MPI_SUCCESS;
}

static int from_digits(void *memory, MPI_Datatype type, int count, void *file, MPI_Offset position, void *zero) {
    for (int i = 0; i < count; i++) {
        ((int *) memory)[position + i] = ((char *) file)[i] - *(char *) zero;
    }
    return MPI_SUCCESS;
}

static void a_form_of_the_programs_own(void) {
    int values[3] = {rank, rank + 2, rank + 4}, back[7] = {[6] = -1}, count;
    MPI_Status status;
    MPI_Offset offset;
    CHECK(MPI_Register_datarep("digits", from_digits, to_digits, one_byte, "0") == MPI_SUCCESS);
    CHECK(MPI_Register_datarep("digits", from_digits, to_digits, one_byte, "0") == MPI_ERR_DUP_DATAREP);
    CHECK(MPI_Register_datarep("native", from_digits, to_digits, one_byte, "0") == MPI_ERR_DUP_DATAREP);
    MPI_File file = open_with("digits", 0, MPI_INT, MPI_INT, "digits");
    MPI_File_write_at_all(file, 3 * rank, values, 3, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read(file, back, 7, MPI_INT, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    MPI_File_get_byte_offset(file, 5, &offset);
    CHECK(count == 6 && back[2] == 4 && back[5] == 5 && back[6] == -1 && offset == 5);
    CHECK(MPI_File_write(file, "x", 1, MPI_CHAR, &status) == MPI_ERR_CONVERSION);
    CHECK(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "unknown", MPI_INFO_NULL) == MPI_ERR_UNSUPPORTED_DATAREP);
    CHECK(holds(&file, "digits", "024135", 6));
}

int main(void) {
    start(MPI_THREAD_SINGLE);
    packing();
    a_portable_file();
    a_struct_has_no_padding();
    a_form_of_the_programs_own();
    return finish();
}
