/* The procedures that C does not have. */
#include "bindings.h"

/* The compiler cannot see that it does nothing, which is its purpose. */
EXPORT void mpi_f_sync_reg_(void *buffer) {}
ALIAS(pmpi_f_sync_reg_, mpi_f_sync_reg_);
ALIAS(MPI_F_sync_reg_f08ts, mpi_f_sync_reg_);
ALIAS(PMPI_F_sync_reg_f08ts, mpi_f_sync_reg_);

EXPORT void mpi_sizeof_f08ts_(const void *descriptor, int *size, int *ierror) {
    *size = (int) weft_element_size(descriptor);
    if (ierror != NULL) {
        *ierror = MPI_SUCCESS;
    }
}
ALIAS(pmpi_sizeof_f08ts_, mpi_sizeof_f08ts_);
