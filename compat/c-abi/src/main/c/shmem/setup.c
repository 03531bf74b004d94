/* Starts and ends OpenSHMEM. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "routines.h"

struct state state;

/* How many calls of shmem_init no shmem_finalize has matched yet. */
static int depth;

/* A child of fork is no PE. */
static pid_t process;

/* A program may leave out shmem_finalize. After a failure, though, the other PEs might never come. */
static void finalize_at_exit(int status, void *unused) {
    if (status == 0 && depth > 0 && getpid() == process) {
        depth = 1;
        finalize();
    }
}

int init(int requested) {
    find_variables();
    int provided = weft_shmem_init(&state, requested, false);
    depth++;
    if (process == 0) {
        process = getpid();
        on_exit(finalize_at_exit, NULL);
    }
    return provided;
}

void finalize(void) {
    if (depth > 1) {
        depth--;
        weft_shmem_barrier_all();
    } else if (depth == 1) {
        depth = 0;
        weft_shmem_finalize();
    }
}

const struct state *joined(void) {
    if (state.size == 0) {
        /* It ends the process with a message. */
        weft_shmem_team_my_pe(SHMEM_TEAM_WORLD);
    }
    return &state;
}

/* It runs before main, so that a program's own setvbuf wins. */
__attribute__((constructor)) static void unbuffer_output(void) {
    weft_unbuffer_output();
}

/* The names of OpenSHMEM 1.1 that lack the prefix. */

void pstart_pes(int npes) {
    if (depth == 0) {
        pshmem_init();
    }
}
TWIN(start_pes, pstart_pes);

int p_my_pe(void) {
    return pshmem_my_pe();
}
TWIN(_my_pe, p_my_pe);

int p_num_pes(void) {
    return pshmem_n_pes();
}
TWIN(_num_pes, p_num_pes);

void *pshmalloc(size_t size) {
    return pshmem_malloc(size);
}
TWIN(shmalloc, pshmalloc);

void *pshmemalign(size_t alignment, size_t size) {
    return pshmem_align(alignment, size);
}
TWIN(shmemalign, pshmemalign);

void *pshrealloc(void *ptr, size_t size) {
    return pshmem_realloc(ptr, size);
}
TWIN(shrealloc, pshrealloc);

void pshfree(void *ptr) {
    pshmem_free(ptr);
}
TWIN(shfree, pshfree);
