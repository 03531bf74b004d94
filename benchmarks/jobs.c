/* Whole jobs: jobs KIND COUNT. JobsNative.java and JobsOmpi.java are the same in Java, and must print the same answer. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS = 64, WINDOW = 32, WORDS = 1 << 18 };

static int rank, size;

/* Each step swaps halos with both neighbors in a ring, relaxes a few cells, and finds the largest change. */
static long long stencil(int steps) {
    static double cells[CELLS + 2];
    int left = (rank + size - 1) % size, right = (rank + 1) % size;
    double total = 0;
    for (int i = 1; i <= CELLS; i++) {
        cells[i] = rank * CELLS + i;
    }
    for (int step = 0; step < steps; step++) {
        MPI_Sendrecv(&cells[1], 1, MPI_DOUBLE, left, 0, &cells[CELLS + 1], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Sendrecv(&cells[CELLS], 1, MPI_DOUBLE, right, 1, &cells[0], 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        double before = cells[0], largest = 0;
        cells[1 + step % CELLS] += 1;
        for (int i = 1; i <= CELLS; i++) {
            double next = (before + cells[i + 1]) / 4 + cells[i] / 2, change = next - cells[i];
            largest = change > largest ? change : largest;
            before = cells[i];
            cells[i] = next;
        }
        MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        total += largest;
    }
    return (long long) (total * 1000);
}

static long long stream(int rounds) {
    static long long out[WINDOW], in[WINDOW];
    MPI_Request requests[2 * WINDOW];
    long long total = 0;
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < WINDOW; i++) {
            MPI_Irecv(&in[i], 1, MPI_LONG_LONG, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &requests[i]);
        }
        for (int i = 0; i < WINDOW; i++) {
            out[i] = round + i + rank;
            MPI_Isend(&out[i], 1, MPI_LONG_LONG, (rank + 1) % size, 0, MPI_COMM_WORLD, &requests[WINDOW + i]);
        }
        MPI_Waitall(2 * WINDOW, requests, MPI_STATUSES_IGNORE);
        for (int i = 0; i < WINDOW; i++) {
            total += in[i] * (i + 1);
        }
    }
    return total;
}

static long long all_to_all(int rounds) {
    int block = WORDS / size;
    long long *out = calloc(WORDS, sizeof *out), *in = calloc(WORDS, sizeof *in), total = 0;
    for (int i = 0; i < WORDS; i++) {
        out[i] = (long long) i * (rank + 1);
    }
    for (int round = 0; round < rounds; round++) {
        out[round % block] = round;
        MPI_Alltoall(out, block, MPI_LONG_LONG, in, block, MPI_LONG_LONG, MPI_COMM_WORLD);
        total += in[round * 7919LL % WORDS];
    }
    return total;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int count = atoi(argv[2]);
    long long answer = strcmp(argv[1], "stencil") == 0 ? stencil(count) : strcmp(argv[1], "stream") == 0 ? stream(count) : all_to_all(count);
    if (rank == 0) {
        printf("answer %lld\n", answer);
    }
    MPI_Finalize();
    return 0;
}
