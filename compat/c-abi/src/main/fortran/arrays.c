/* Arrays of handles, whose elements are wider in C, and of indices. A length that is wrong is left for the call itself to report. */
#include "bindings.h"

void *weft_handles(struct weft_scope *scope, const int *handles, MPI_Count count) {
    void **converted = weft_temporary(scope, (count > 0 ? count : 0) * sizeof *converted);
    for (MPI_Count i = 0; i < count; i++) {
        converted[i] = TO_C(handles[i]);
    }
    return converted;
}

void weft_return_handles(int *handles, const void *converted, MPI_Count count) {
    for (MPI_Count i = 0; i < count; i++) {
        handles[i] = TO_FORTRAN(((void *const *) converted)[i]);
    }
}

void weft_count_from_one(int *indices, int count) {
    for (int i = 0; i < count; i++) {
        indices[i] += indices[i] != MPI_UNDEFINED;
    }
}

bool weft_is_root(int root, int comm) {
    int rank = MPI_UNDEFINED;
    PMPI_Comm_rank(TO_C(comm), &rank);
    return rank == root;
}

int weft_peers(int comm) {
    int is_inter = false;
    int size = 0;
    if (PMPI_Comm_test_inter(TO_C(comm), &is_inter) == MPI_SUCCESS) {
        (is_inter ? PMPI_Comm_remote_size : PMPI_Comm_size)(TO_C(comm), &size);
    }
    return size;
}

int weft_neighbors(int comm, bool outgoing) {
    int topology = MPI_UNDEFINED;
    int in = 0;
    int out = 0;
    int other = 0;
    PMPI_Topo_test(TO_C(comm), &topology);
    switch (topology) {
    case MPI_CART:
        PMPI_Cartdim_get(TO_C(comm), &other);
        return 2 * other;
    case MPI_GRAPH:
        PMPI_Comm_rank(TO_C(comm), &other);
        PMPI_Graph_neighbors_count(TO_C(comm), other, &out);
        return out;
    case MPI_DIST_GRAPH:
        PMPI_Dist_graph_neighbors_count(TO_C(comm), &in, &out, &other);
        return outgoing ? out : in;
    default:
        return 0;
    }
}
