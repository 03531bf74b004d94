/* The C side of the comparison of OpenSHMEM. ShmemApi.java is the same program in Java. */
#include <shmem.h>

#include "timing.h"

static size_t count;
static long *remote, *local, done;
static double *reduced;

static void put_one(int rounds) {
    for (int i = 0; i < rounds && rank == 0; i++) {
        shmem_long_p(remote, ++done, 1);
        shmem_quiet();
    }
}

static void put_block(int rounds) {
    for (int i = 0; i < rounds && rank == 0; i++) {
        local[count - 1] = ++done;
        shmem_long_put(remote, local, count, 1);
        shmem_quiet();
    }
}

static void get_one(int rounds) {
    for (int i = 0; i < rounds && rank == 0; i++) {
        done += shmem_long_g(remote, 1);
    }
}

static void fetch_add(int rounds) {
    for (int i = 0; i < rounds && rank == 0; i++) {
        done = shmem_long_atomic_fetch_add(remote, 1, 1) + 1;
    }
}

static void barrier(int rounds) {
    for (int i = 0; i < rounds; i++) {
        shmem_barrier_all();
    }
}

static double largest(double value) {
    static long sync[SHMEM_REDUCE_SYNC_SIZE];
    static double work[SHMEM_REDUCE_MIN_WRKDATA_SIZE];
    for (int i = 0; i < SHMEM_REDUCE_SYNC_SIZE; i++) {
        sync[i] = SHMEM_SYNC_VALUE;
    }
    reduced[0] = value;
    shmem_barrier_all();
    shmem_double_max_to_all(&reduced[1], &reduced[0], 1, 0, 0, size, work, sync);
    shmem_barrier_all();
    return reduced[1];
}

static void measure(const char *name, const char *kind, int bytes) {
    count = bytes < 8 ? 1 : bytes / sizeof(long);
    remote = shmem_calloc(count, sizeof(long));
    local = calloc(count, sizeof(long));
    done = 0;
    report(name,
           strcmp(kind, "put") == 0        ? (count == 1 ? put_one : put_block)
           : strcmp(kind, "get") == 0      ? get_one
           : strcmp(kind, "fetchadd") == 0 ? fetch_add
                                           : barrier,
           1);
    require(rank != 0 || shmem_long_g(&remote[count - 1], 1) == done, name);
    shmem_free(remote);
    free(local);
}

int main(int argc, char **argv) {
    shmem_init();
    rank = shmem_my_pe();
    size = shmem_n_pes();
    reduced = shmem_calloc(2, sizeof(double));
    measure_all(argc, argv);
    shmem_finalize();
    return 0;
}
