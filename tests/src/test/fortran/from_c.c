/* C's view of what Fortran has made, and a profiling library. */
#include <mpi.h>

static int barriers;

int MPI_Barrier(MPI_Comm comm) {
    barriers++;
    return PMPI_Barrier(comm);
}

int barriers_(void) {
    return barriers;
}

/* Returns the integer that Fortran has set, and sets an address. */
MPI_Aint swap_attribute_(MPI_Fint *comm, MPI_Fint *key) {
    MPI_Aint *attribute;
    int flag;
    MPI_Comm_get_attr(MPI_Comm_f2c(*comm), *key, &attribute, &flag);
    MPI_Aint value = *attribute;
    MPI_Comm_set_attr(MPI_Comm_f2c(*comm), *key, (void *) 77);
    return value;
}

int wait_in_c_(MPI_Fint *handle) {
    MPI_Request request = MPI_Request_f2c(*handle);
    return MPI_Wait(&request, MPI_STATUS_IGNORE);
}
