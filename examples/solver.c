/*
 * C ranks let a hot rod cool, and Java ranks of the same job watch it:
 *
 *   bin/mpicc examples/solver.c -o solver
 *   bin/mpirun -np 2 ./solver : -np 2 examples/Analysis.java
 */
#include <mpi.h>

enum { SOLVERS = 0, CELLS = 100, SNAPSHOTS = 4, STEPS_BETWEEN = 1000 };

static void step(double rod[CELLS + 2], int left, int right, MPI_Comm solvers) {
    MPI_Sendrecv(&rod[1], 1, MPI_DOUBLE, left, 0, &rod[CELLS + 1], 1, MPI_DOUBLE, right, 0, solvers, MPI_STATUS_IGNORE);
    MPI_Sendrecv(&rod[CELLS], 1, MPI_DOUBLE, right, 0, &rod[0], 1, MPI_DOUBLE, left, 0, solvers, MPI_STATUS_IGNORE);
    double before = rod[0];
    for (int i = 1; i <= CELLS; i++) {
        double old = rod[i];
        rod[i] += 0.25 * (before - 2 * old + rod[i + 1]);
        before = old;
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int everyone, rank, size;
    MPI_Comm solvers;
    MPI_Comm_size(MPI_COMM_WORLD, &everyone);
    MPI_Comm_split(MPI_COMM_WORLD, SOLVERS, 0, &solvers);
    MPI_Comm_rank(solvers, &rank);
    MPI_Comm_size(solvers, &size);
    if (size == everyone) {
        MPI_Abort(MPI_COMM_WORLD, 2);
    }

    double rod[CELLS + 2] = {0};
    for (int i = 1; i <= CELLS; i++) {
        rod[i] = 100;
    }
    for (int snapshot = 0; snapshot < SNAPSHOTS; snapshot++) {
        for (int i = 0; i < STEPS_BETWEEN; i++) {
            step(rod, rank > 0 ? rank - 1 : MPI_PROC_NULL, rank < size - 1 ? rank + 1 : MPI_PROC_NULL, solvers);
        }
        /* The analysts come after the solvers, and take the snapshots in turn. */
        MPI_Send(&rod[1], CELLS, MPI_DOUBLE, size + snapshot % (everyone - size), snapshot, MPI_COMM_WORLD);
    }
    MPI_Comm_free(&solvers);
    return MPI_Finalize();
}
