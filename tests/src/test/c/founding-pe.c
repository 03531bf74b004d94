/* Allocates and frees 64 bytes, and then does what the argument names, if there is one. */
#include <shmem.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    const char *how = argc > 1 ? argv[1] : "";
    shmem_init();
    long *words = shmem_calloc(8, sizeof *words);
    if (shmem_my_pe() == 1) {
        long local[9] = {0};
        shmem_long_p(words, 0, 0);
        if (strcmp(how, "overrun") == 0) {
            shmem_long_put(words, local, 9, 0);
        } else if (strcmp(how, "deadlock") == 0) {
            shmem_long_wait_until(words, SHMEM_CMP_EQ, 1);
        } else if (strcmp(how, "exit") == 0) {
            shmem_global_exit(7);
        }
    }
    shmem_free(words);
    printf("PE %d of %d\n", shmem_my_pe(), shmem_n_pes());
    if (strcmp(how, "unfinalized") != 0) {
        shmem_finalize();
    }
    return 0;
}
