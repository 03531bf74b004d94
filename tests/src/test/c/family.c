/* With no argument it only joins its job. With "spawn" it spawns two such ranks, and with any other, rank 0 runs that command. */
#include "check.h"

int main(int count, char **words) {
    start(MPI_THREAD_SINGLE);
    MPI_Comm others;
    MPI_Comm_get_parent(&others);
    if (count > 1 && strcmp(words[1], "spawn") == 0) {
        MPI_Comm_spawn(words[0], MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &others, MPI_ERRCODES_IGNORE);
    } else if (count > 1 && rank == 0) {
        CHECK(system(words[1]) == 0);
    }
    if (others != MPI_COMM_NULL) {
        MPI_Barrier(others);
        MPI_Comm_disconnect(&others);
    }
    return finish();
}
