/* What the C programs of the tests share. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
    do { \
        if (!(condition)) { \
            fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition); \
            exit(3); \
        } \
    } while (0)

static int rank, size;

static inline void start(int threads) {
    int provided;
    MPI_Init_thread(NULL, NULL, threads, &provided);
    CHECK(provided == threads);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
}

static inline int finish(void) {
    MPI_Finalize();
    if (rank == 0) {
        printf("passed on %d\n", size);
    }
    return 0;
}
