/* User-Level Failure Mitigation under the names of Open MPI and MPICH. The last of three ranks dies. */
#include "check.h"
#include <mpi-ext.h>
#include <signal.h>

static int size_of(MPI_Group group) {
    int members;
    MPI_Group_size(group, &members);
    return members;
}

static void learn_of_the_death(MPI_Comm comm) {
    int word, index, flags = rank == 0 ? 6 : 3;
    MPI_Group group;
    MPI_Request requests[2] = {MPI_REQUEST_NULL};
    MPI_Irecv(&word, 1, MPI_INT, MPI_ANY_SOURCE, 1, comm, &requests[1]);
    CHECK(MPI_Recv(&word, 1, MPI_INT, 2, 0, comm, MPI_STATUS_IGNORE) == MPIX_ERR_PROC_FAILED);
    CHECK(MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE) == MPIX_ERR_PROC_FAILED_PENDING && index == 1);
    CHECK(MPI_Wait(&requests[1], MPI_STATUS_IGNORE) == MPIX_ERR_PROC_FAILED_PENDING && requests[1] != MPI_REQUEST_NULL);
    CHECK(MPIX_Comm_agree(comm, &flags) == MPIX_ERR_PROC_FAILED && flags == 2);

    MPIX_Comm_get_failed(comm, &group);
    CHECK(size_of(group) == 1);
    MPIX_Comm_failure_get_acked(comm, &group);
    CHECK(size_of(group) == 0);
    MPIX_Comm_failure_ack(comm);
    MPIX_Comm_failure_get_acked(comm, &group);
    MPIX_Comm_ack_failed(comm, 3, &index);
    CHECK(size_of(group) == 1 && index == 1);

    MPI_Send(&rank, 1, MPI_INT, 1 - rank, 1, comm);
    CHECK(MPI_Wait(&requests[1], MPI_STATUS_IGNORE) == MPI_SUCCESS && word == 1 - rank);
    flags = rank == 0 ? 12 : 5;
    MPIX_Comm_iagree(comm, &flags, &requests[0]);
    CHECK(MPI_Wait(&requests[0], MPI_STATUS_IGNORE) == MPI_SUCCESS && flags == 4);
}

static void go_on_without_it(MPI_Comm comm) {
    int word, revoked, count = 1;
    if (rank == 0) {
        MPIX_Comm_revoke(comm);
    }
    CHECK(MPI_Recv(&word, 1, MPI_INT, 1 - rank, 2, comm, MPI_STATUS_IGNORE) == MPIX_ERR_REVOKED);
    MPIX_Comm_is_revoked(comm, &revoked);
    CHECK(revoked);

    MPI_Comm first, second;
    MPI_Request request;
    MPIX_Comm_shrink(comm, &first);
    MPIX_Comm_ishrink(comm, &second, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_SUM, first);
    MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_SUM, second);
    CHECK(count == 4 && MPI_Comm_free(&comm) == MPI_SUCCESS);
}

int main(void) {
    int *tolerant, found, flags = 1;
    MPI_Comm comm;
    start(MPI_THREAD_SINGLE);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPIX_FT, &tolerant, &found);
    CHECK(found && *tolerant);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    MPIX_Comm_agree(comm, &flags);
    if (rank == 2) {
        raise(SIGKILL);
    }
    learn_of_the_death(comm);
    go_on_without_it(comm);
    return finish();
}
