/* What a Fortran binding needs of the C library. */
#include "check.h"

static int has(MPI_Info info, const char *key, const char *expected) {
    char value[16];
    int length = sizeof value, found;
    MPI_Info_get_string(info, key, &length, value, &found);
    return found && strcmp(value, expected) == 0;
}

static int size_of(MPI_Datatype type) {
    int bytes;
    MPI_Type_size(type, &bytes);
    return bytes;
}

static void conversions(void) {
    MPI_Comm copy;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    CHECK(MPI_Comm_f2c(MPI_Comm_c2f(copy)) == copy && MPI_Comm_c2f(copy) == MPI_Comm_toint(copy));
    CHECK(MPI_Type_c2f(MPI_INTEGER) == 0x219 && MPI_Op_f2c(0x21) == MPI_SUM);

    int data[3] = {0}, count;
    MPI_Status status, back;
    MPI_F08_status modern;
    MPI_Fint old[MPI_F_STATUS_SIZE];
    MPI_Sendrecv_replace(data, 3, MPI_INT, 1 - rank, 7, 1 - rank, 7, copy, &status);
    MPI_Status_c2f(&status, old);
    MPI_Status_f2f08(old, &modern);
    CHECK(old[MPI_F_SOURCE] == 1 - rank && old[MPI_F_TAG] == 7 && modern.MPI_TAG == 7);
    MPI_Status_f082c(&modern, &back);
    MPI_Get_count(&back, MPI_INT, &count);
    CHECK(count == 3 && MPI_Status_c2f(MPI_STATUS_IGNORE, old) == MPI_ERR_ARG);
    MPI_Comm_free(&copy);
}

static void sizes(void) {
    MPI_Info info;
    MPI_Abi_get_fortran_info(&info);
    CHECK(has(info, "mpi_integer_size", "4") && has(info, "mpi_double_precision_size", "8"));
    CHECK(has(info, "mpi_real16_supported", "true") && has(info, "mpi_double_complex_supported", "true"));
    MPI_Info_set(info, "mpi_integer_size", "8");
    MPI_Info_set(info, "mpi_real_size", "3");
    CHECK(MPI_Abi_set_fortran_info(info) == MPI_ERR_ABI && size_of(MPI_INTEGER) == 4);
    MPI_Info_set(info, "mpi_real_size", "8");
    CHECK(MPI_Abi_set_fortran_info(info) == MPI_SUCCESS && MPI_Abi_set_fortran_info(info) == MPI_ERR_ABI);
    MPI_Info_free(&info);

    MPI_Abi_get_fortran_info(&info);
    CHECK(has(info, "mpi_integer_size", "8") && has(info, "mpi_logical_size", "4"));
    CHECK(size_of(MPI_2INTEGER) == 16 && size_of(MPI_COMPLEX) == 16 && size_of(MPI_2REAL) == 16);
    long large = (1L << 31) + rank;
    double real = 0.1;
    MPI_Allreduce(MPI_IN_PLACE, &large, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &real, 1, MPI_REAL, MPI_SUM, MPI_COMM_WORLD);
    CHECK(large == (1L << 32) + 1 && real == 0.2);
}

static void booleans(void) {
    int yes = 9, no = 9, is_set;
    MPI_Abi_get_fortran_booleans(4, &yes, &no, &is_set);
    CHECK(is_set && yes == 1 && no == 0 && MPI_Abi_get_fortran_booleans(3, &yes, &no, &is_set) == MPI_ERR_ARG);
    CHECK(MPI_Abi_set_fortran_booleans(4, &no, &yes) == MPI_ERR_ABI);
    yes = -1;
    CHECK(MPI_Abi_set_fortran_booleans(4, &yes, &no) == MPI_SUCCESS);
    CHECK(MPI_Abi_set_fortran_booleans(4, &yes, &no) == MPI_ERR_ABI);

    long wide_yes, wide_no;
    MPI_Abi_get_fortran_booleans(8, &wide_yes, &wide_no, &is_set);
    int any = rank == 0 ? yes : no;
    MPI_Allreduce(MPI_IN_PLACE, &any, 1, MPI_LOGICAL, MPI_LOR, MPI_COMM_WORLD);
    CHECK(wide_yes == -1 && wide_no == 0 && any == yes);
}

static void large_partitions(void) {
    int data[4] = {rank, rank, rank, rank};
    MPI_Request request;
    if (rank == 1) {
        MPI_Psend_init_c(data, 2, 2, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
        MPI_Start(&request);
        MPI_Pready_range(0, 1, request);
    } else {
        MPI_Precv_init_c(data, 2, 2, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
        MPI_Start(&request);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
    CHECK(data[0] == 1 && data[3] == 1);
}

int main(void) {
    start(MPI_THREAD_SINGLE);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    conversions();
    sizes();
    booleans();
    large_partitions();
    return finish();
}
