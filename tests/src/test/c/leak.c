/* A correct program, which loses 1,234 bytes if it has an argument. */
#include "check.h"

static void lose_memory(void) {
    char *volatile lost = malloc(1234);
    lost[0] = 1;
    lost = NULL;
}

int main(int argc, char **argv) {
    start(MPI_THREAD_SINGLE);
    if (argc > 1) {
        lose_memory();
    }
    int sum;
    MPI_Allreduce(&(int) {1}, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CHECK(sum == size);
    return finish();
}
