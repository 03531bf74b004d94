/* The C side of the comparison. Measurements.java is the same program in Java. */
#include <mpi.h>

#include "timing.h"

enum { WINDOW = 64, WIDTH = 100 };

static int count;
static double *input, *output;

static void ping_pong(int rounds) {
    for (int i = 0; i < rounds; i++) {
        if (rank == 0) {
            MPI_Send(input, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
            MPI_Recv(output, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else {
            MPI_Recv(output, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Send(input, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
        }
    }
}

static void column_ping_pong(int rounds) {
    MPI_Datatype column;
    MPI_Type_vector(count / WIDTH, 1, WIDTH, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    for (int i = 0; i < rounds; i++) {
        if (rank == 0) {
            MPI_Send(input, 1, column, 1, 0, MPI_COMM_WORLD);
            MPI_Recv(output, 1, column, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else {
            MPI_Recv(output, 1, column, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Send(input, 1, column, 0, 0, MPI_COMM_WORLD);
        }
    }
    MPI_Type_free(&column);
}

static void stream(int rounds) {
    MPI_Request requests[WINDOW];
    for (int i = 0; i < rounds; i++) {
        for (int j = 0; j < WINDOW; j++) {
            if (rank == 0) {
                MPI_Isend(input, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &requests[j]);
            } else {
                MPI_Irecv(output, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &requests[j]);
            }
        }
        MPI_Waitall(WINDOW, requests, MPI_STATUSES_IGNORE);
        if (rank == 0) {
            MPI_Recv(output, count, MPI_DOUBLE, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else {
            MPI_Send(input, count, MPI_DOUBLE, 0, 1, MPI_COMM_WORLD);
        }
    }
}

static void all_reduce(int rounds) {
    for (int i = 0; i < rounds; i++) {
        MPI_Allreduce(input, output, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
}

static void barrier(int rounds) {
    for (int i = 0; i < rounds; i++) {
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

static double largest(double value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return value;
}

static void measure(const char *name, const char *kind, int bytes) {
    count = bytes / (int) sizeof(double);
    input = aligned_alloc(4096, (bytes / 4096 + 1) * 4096);
    output = aligned_alloc(4096, (bytes / 4096 + 1) * 4096);
    for (int i = 0; i < count; i++) {
        input[i] = rank + i;
        output[i] = -1;
    }
    int reduces = strcmp(kind, "allreduce") == 0;
    int stride = strcmp(kind, "column") == 0 ? WIDTH : 1;
    if (strcmp(kind, "pingpong") == 0) {
        report(name, ping_pong, 2);
    } else if (stride > 1) {
        report(name, column_ping_pong, 2);
    } else if (strcmp(kind, "stream") == 0) {
        report(name, stream, WINDOW);
    } else {
        report(name, reduces ? all_reduce : barrier, 1);
    }
    for (int i = 0; i < count; i++) {
        double arrived = reduces ? (double) size * i + size * (size - 1) / 2 : 1 - rank + i;
        if (output[i] != (i % stride == 0 ? arrived : -1)) {
            fprintf(stderr, "%s: wrong data at %d\n", name, i);
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
    }
    free(input);
    free(output);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    measure_all(argc, argv);
    MPI_Finalize();
    return 0;
}
