/* Short calls, repeated until they take the short path. */
#include "check.h"

static void check_status(const MPI_Status *status, int source, int tag, int ints) {
    int count;
    MPI_Get_count(status, MPI_INT, &count);
    CHECK(status->MPI_SOURCE == source && status->MPI_TAG == tag && count == ints);
}

int main(void) {
    start(MPI_THREAD_SINGLE);
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN);
    int next = (rank + 1) % size, previous = (rank + size - 1) % size;
    for (int round = 0; round < 300; round++) {
        int data[] = {round, rank}, got[] = {-1, -1, -1, -1}, class;
        MPI_Status status;
        MPI_Sendrecv(data, 2, MPI_INT, next, 7, got + 1, 3, MPI_INT, previous, 7, world, &status);
        check_status(&status, previous, 7, 2);
        CHECK(got[0] == -1 && got[1] == round && got[2] == previous && got[3] == -1);

        MPI_Sendrecv(data, 1, MPI_INT, MPI_PROC_NULL, 7, got, 1, MPI_INT, MPI_PROC_NULL, 7, world, &status);
        check_status(&status, MPI_PROC_NULL, MPI_ANY_TAG, 0);

        MPI_Send(data, sizeof(int), MPI_BYTE, next, 8, world);
        MPI_Recv(got, 4, MPI_INT, previous, 8, world, &status);
        check_status(&status, previous, 8, 1);
        CHECK(got[0] == round);

        MPI_Send(data, 2, MPI_INT, next, 9, world);
        MPI_Error_class(MPI_Recv(got, 1, MPI_INT, previous, 9, world, MPI_STATUS_IGNORE), &class);
        CHECK(class == MPI_ERR_TRUNCATE && got[1] == round);

        MPI_Allreduce(data, got, 1, MPI_INT, MPI_SUM, world);
        CHECK(got[0] == round * size);
        MPI_Barrier(world);
    }
    return finish();
}
