/* The functions that MPI 3.0 has removed, which old Fortran programs still call. Their addresses are default integers. */
#include "bindings.h"

#define REMOVED(name, ...) \
    EXPORT void pmpi_##name##_(__VA_ARGS__); \
    ALIAS(mpi_##name##_, pmpi_##name##_); \
    void pmpi_##name##_(__VA_ARGS__)

void pmpi_comm_create_errhandler_(void *function, void *errhandler, void *ierror);
void pmpi_comm_get_errhandler_(void *comm, void *errhandler, void *ierror);
void pmpi_comm_set_errhandler_(void *comm, void *errhandler, void *ierror);
void pmpi_type_get_extent_(void *type, void *lower_bound, void *extent, void *ierror);
void pmpi_type_create_hvector_(void *count, void *length, void *stride, void *type, void *new_type, void *ierror);
void pmpi_type_create_hindexed_(void *count, void *lengths, void *displacements, void *type, void *new_type, void *ierror);
void pmpi_type_create_struct_(void *count, void *lengths, void *displacements, void *types, void *new_type, void *ierror);

REMOVED(errhandler_create, void *function, int *errhandler, int *ierror) {
    pmpi_comm_create_errhandler_(function, errhandler, ierror);
}

REMOVED(errhandler_get, int *comm, int *errhandler, int *ierror) {
    pmpi_comm_get_errhandler_(comm, errhandler, ierror);
}

REMOVED(errhandler_set, int *comm, int *errhandler, int *ierror) {
    pmpi_comm_set_errhandler_(comm, errhandler, ierror);
}

/* The low half is enough for the distance between two parts of one variable. */
REMOVED(address, void *location, int *address, int *ierror) {
    *address = (int) (intptr_t) weft_address(location);
    *ierror = MPI_SUCCESS;
}

static int bound(int *type, int *ierror, bool adds_lower_bound, bool adds_extent) {
    MPI_Aint lower_bound = 0;
    MPI_Aint extent = 0;
    pmpi_type_get_extent_(type, &lower_bound, &extent, ierror);
    MPI_Aint sum = (adds_lower_bound ? lower_bound : 0) + (adds_extent ? extent : 0);
    return sum == (int) sum ? (int) sum : MPI_UNDEFINED;
}

REMOVED(type_lb, int *type, int *lower_bound, int *ierror) {
    *lower_bound = bound(type, ierror, true, false);
}

REMOVED(type_ub, int *type, int *upper_bound, int *ierror) {
    *upper_bound = bound(type, ierror, true, true);
}

REMOVED(type_extent, int *type, int *extent, int *ierror) {
    *extent = bound(type, ierror, false, true);
}

REMOVED(type_hvector, int *count, int *length, int *stride, int *type, int *new_type, int *ierror) {
    pmpi_type_create_hvector_(count, length, &(MPI_Aint) {*stride}, type, new_type, ierror);
}

static void construct(
    __typeof__(pmpi_type_create_struct_) *constructor, int *count, int *lengths, int *displacements, int *types, int *new_type, int *ierror) {
    struct weft_scope scope;
    weft_enter(&scope, "");
    /* Displacements widen as handles do. */
    constructor(count, lengths, weft_handles(&scope, displacements, *count), types, new_type, ierror);
    weft_leave(&scope);
}

REMOVED(type_hindexed, int *count, int *lengths, int *displacements, int *type, int *new_type, int *ierror) {
    construct(pmpi_type_create_hindexed_, count, lengths, displacements, type, new_type, ierror);
}

REMOVED(type_struct, int *count, int *lengths, int *displacements, int *types, int *new_type, int *ierror) {
    construct(pmpi_type_create_struct_, count, lengths, displacements, types, new_type, ierror);
}
