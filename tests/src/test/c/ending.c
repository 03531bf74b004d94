/* Ends in the way that its argument names. */
#include "check.h"

static int use_sessions(void) {
    for (int round = 0; round < 2; round++) {
        MPI_Session session;
        MPI_Group group;
        MPI_Comm comm;
        MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
        MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
        MPI_Comm_create_from_group(group, "ending", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
        MPI_Allreduce(&(int) {1}, &size, 1, MPI_INT, MPI_SUM, comm);
        printf("%d\n", size);
        MPI_Comm_free(&comm);
        MPI_Group_free(&group);
        MPI_Session_finalize(&session);
    }
    return 0;
}

int main(int argc, char **argv) {
    if (strcmp(argv[1], "sessions") == 0) {
        return use_sessions();
    }
    start(MPI_THREAD_SINGLE);
    if (rank == 1 && strcmp(argv[1], "deadlock") != 0) {
        printf("last words\n");
        if (strcmp(argv[1], "abort") == 0) {
            MPI_Abort(MPI_COMM_WORLD, 7);
        }
        MPI_Send(&rank, 1, MPI_INT, 0, -5, MPI_COMM_WORLD);
    }
    MPI_Recv(&size, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return finish();
}
