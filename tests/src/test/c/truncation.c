/* The status of a truncated receive names its message, whichever call completes it. */
#include "check.h"

enum { RECV, SENDRECV, REPLACE, MRECV, WAIT, TEST, WAITANY, WAITALL, PERSISTENT, WAYS };
enum { ROOM = 3, SHORT = 5, LONG = 100000 };

static int receive(int way, int *buffer, MPI_Status *status) {
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Request request;
    MPI_Message message;
    int code, index, flag = 0;
    switch (way) {
    case RECV:
        return MPI_Recv(buffer, ROOM, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world, status);
    case SENDRECV:
        return MPI_Sendrecv(&way, 1, MPI_INT, MPI_PROC_NULL, 0, buffer, ROOM, MPI_INT, 1, MPI_ANY_TAG, world, status);
    case REPLACE:
        return MPI_Sendrecv_replace(buffer, ROOM, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_ANY_TAG, world, status);
    case MRECV:
        MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, world, &message, MPI_STATUS_IGNORE);
        return MPI_Mrecv(buffer, ROOM, MPI_INT, &message, status);
    case PERSISTENT:
        MPI_Recv_init(buffer, ROOM, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world, &request);
        MPI_Start(&request);
        code = MPI_Wait(&request, status);
        MPI_Request_free(&request);
        return code;
    }
    MPI_Irecv(buffer, ROOM, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world, &request);
    switch (way) {
    case TEST:
        do {
            code = MPI_Test(&request, &flag, status);
        } while (!flag && code == MPI_SUCCESS);
        return code;
    case WAITANY:
        return MPI_Waitany(1, &request, &index, status);
    case WAITALL:
        CHECK(MPI_Waitall(1, &request, status) != MPI_SUCCESS);
        return status->MPI_ERROR;
    default:
        return MPI_Wait(&request, status);
    }
}

int main(void) {
    static int sent[LONG] = {7, 8, 9, 10};
    start(MPI_THREAD_SINGLE);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    for (int tag = 0; tag < 2 * WAYS; tag++) {
        if (rank == 1) {
            MPI_Send(sent, tag < WAYS ? SHORT : LONG, MPI_INT, 0, tag, MPI_COMM_WORLD);
        } else {
            int buffer[ROOM + 1] = {0}, class, count;
            MPI_Status status;
            memset(&status, 0x55, sizeof status);
            MPI_Error_class(receive(tag % WAYS, buffer, &status), &class);
            CHECK(class == MPI_ERR_TRUNCATE);
            CHECK(status.MPI_SOURCE == 1 && status.MPI_TAG == tag);
            MPI_Get_count(&status, MPI_INT, &count);
            CHECK(count == ROOM && buffer[ROOM - 1] == 9 && buffer[ROOM] == 0);
        }
    }
    return finish();
}
