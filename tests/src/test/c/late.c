/* Rank 0 prints once rank 1's process has ended, and its launcher has had the time to act on that. */
#include <unistd.h>

#include "check.h"

int main(void) {
    start(MPI_THREAD_SINGLE);
    int other = getpid();
    MPI_Bcast(&other, 1, MPI_INT, 1, MPI_COMM_WORLD);
    MPI_Finalize();
    if (rank == 0) {
        char program[32];
        sprintf(program, "/proc/%d/exe", other);
        while (access(program, F_OK) == 0) {
            usleep(10000);
        }
        usleep(300000);
        puts("worked on");
    }
    return 0;
}
