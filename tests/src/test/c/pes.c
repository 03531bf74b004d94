/* OpenSHMEM on the heap and on variables, beside MPI. It needs at least three PEs. */
#include <pthread.h>
#include <shmem.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

enum { ROUNDS = 50, OBJECTS = 20, LARGE_ALIGNMENT = 1 << 21 };

static const int constants[] = {3, 1, 4};
static long initialized = 7;
static int left, right;

static atomic_bool stopping;
static volatile long counted;

/* It writes to a variable while shmem_init moves that. */
static void *count(void *unused) {
    long own = 0;
    while (!stopping) {
        CHECK(counted++ == own++);
        usleep(1);
    }
    return NULL;
}

static void variables_keep_their_values_and_are_symmetric(int neighbours) {
    int is_mapped = rank / neighbours == right / neighbours;
    static double zeroed[3];
    CHECK(shmem_g(&initialized, right) == 7 && shmem_g(&constants[2], right) == 4);
    shmem_put(zeroed, ((double[]) {rank, 0.5}), 2, right);
    shmem_barrier_all();
    CHECK(zeroed[0] == left && zeroed[1] == 0.5 && zeroed[2] == 0);
    double *theirs = shmem_ptr(zeroed, right);
    CHECK(is_mapped ? theirs != NULL && theirs[0] == rank : theirs == NULL);
    CHECK(shmem_ptr(zeroed, rank) == zeroed && shmem_addr_accessible(zeroed, right) && !shmem_addr_accessible(&theirs, right));
    CHECK(shmem_team_n_pes(SHMEM_TEAM_SHARED) == neighbours);
}

static void a_child_has_variables_of_its_own(void) {
    pid_t child = fork();
    if (child == 0) {
        exit(initialized++ == 7 ? 0 : 1);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0 && initialized == 7);
}

static void the_heap_grows_aligns_and_refuses(void) {
    long *objects[OBJECTS];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < OBJECTS; i++) {
            objects[i] = i == 3 ? shmem_align(LARGE_ALIGNMENT, 2 * sizeof(long)) : shmem_calloc(2 + 1000 * i, sizeof(long));
            shmem_p(&objects[i][0], round + i, right);
            shmem_p(&objects[i][1], -i, right);
        }
        CHECK((uintptr_t) objects[3] % LARGE_ALIGNMENT == 0);
        objects[3] = shmem_realloc(objects[3], 1 << 20);
        for (int i = 0; i < OBJECTS; i++) {
            CHECK(objects[i][0] == round + i && objects[i][1] == -i);
            shmem_free(objects[i]);
        }
    }
    CHECK(shmem_malloc(0) == NULL && shmem_calloc(SIZE_MAX / 2, 4) == NULL);
}

/* Each loop runs twice, since Java makes the first access to an object and C the next. */
static void strides_signals_and_atomics_work(void) {
    short *cells = shmem_calloc(7, sizeof *cells);
    uint64_t *flag = shmem_calloc(1, sizeof *flag);
    float *real = shmem_calloc(1, sizeof *real);
    unsigned *bits = shmem_calloc(1, sizeof *bits);
    for (short round = 1; round <= 2; round++) {
        short back[3] = {0};
        shmem_iput(cells, ((short[]) {round, 9, 2 * round, 9}), 3, 2, 2, right);
        shmem_fence();
        shmem_put_signal(&cells[6], &round, 1, flag, UINT64_MAX / 2 + round, SHMEM_SIGNAL_SET, right);
        CHECK(shmem_signal_wait_until(flag, SHMEM_CMP_GE, UINT64_MAX / 2 + round) == UINT64_MAX / 2 + round);
        CHECK(cells[0] == round && cells[1] == 0 && cells[3] == 2 * round && cells[6] == round);
        shmem_iget(back, cells, 2, 3, 2, rank);
        CHECK(back[0] == round && back[1] == 0 && back[2] == 2 * round);

        size_t found[7];
        CHECK(shmem_test_some(cells, 7, found, ((int[]) {1, 0, 0, 0, 0, 0, 0}), SHMEM_CMP_GT, 0) == 2 && found[0] == 3 && found[1] == 6);
        CHECK(shmem_atomic_swap(real, -1.5f * round, right) == -1.5f * (round - 1));
        unsigned old;
        shmem_atomic_fetch_xor_nbi(&old, bits, 1u << 31, right);
        shmem_quiet();
        CHECK(old == (round == 1 ? 0 : 1u << 31) && shmem_atomic_compare_swap(bits, 5u, 6u, right) == (old ^ 1u << 31));
        shmem_barrier_all();
    }
}

static void a_lock_excludes(void) {
    static long lock;
    static int total;
    for (int i = 0; i < ROUNDS; i++) {
        shmem_set_lock(&lock);
        CHECK(shmem_test_lock(&lock) == 1);
        shmem_p(&total, shmem_g(&total, 0) + 1, 0);
        shmem_clear_lock(&lock);
    }
    shmem_barrier_all();
    CHECK(shmem_g(&total, 0) == ROUNDS * size && lock == 0);
}

static void teams_and_active_sets_number_their_pes(void) {
    static long sync[SHMEM_BCAST_SYNC_SIZE], sent, received = -1, mark;
    static long double sum, part;
    shmem_team_t reversed, none;
    shmem_ctx_t context;
    CHECK(shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, size + 1, NULL, 0, &none) != 0 && none == SHMEM_TEAM_INVALID);
    CHECK(shmem_team_split_strided(SHMEM_TEAM_WORLD, size - 1, -1, size, NULL, 0, &reversed) == 0);
    CHECK(shmem_team_create_ctx(reversed, 0, &context) == 0);
    shmem_atomic_inc(context, &mark, 0);
    shmem_atomic_inc(context, &mark, 0);
    shmem_ctx_quiet(context);
    part = 1 + rank * 0x1p-60L;
    CHECK(shmem_sum_reduce(reversed, &sum, &part, 1) == 0 && sum == size + size * (size - 1) / 2 * 0x1p-60L);
    shmem_sync(reversed);
    CHECK(mark == (rank == size - 1 ? 2 * size : 0));
    shmem_team_destroy(reversed);

    sent = 10 + rank;
    if (rank == 0 || rank == 2) {
        shmem_broadcast64(&received, &sent, 1, 1, 0, 1, 2, sync);
    }
    CHECK(received == (rank == 0 ? 12 : -1));
}

/* The argument says how many consecutive PEs can map each other's memory. */
int main(int argc, char **argv) {
    pthread_t counter;
    start(MPI_THREAD_FUNNELED);
    CHECK(pthread_create(&counter, NULL, count, NULL) == 0);
    shmem_init();
    stopping = 1;
    pthread_join(counter, NULL);
    CHECK(shmem_my_pe() == rank && _num_pes() == size);
    left = (rank + size - 1) % size;
    right = (rank + 1) % size;

    variables_keep_their_values_and_are_symmetric(atoi(argv[1]));
    a_child_has_variables_of_its_own();
    the_heap_grows_aligns_and_refuses();
    strides_signals_and_atomics_work();
    a_lock_excludes();
    teams_and_active_sets_number_their_pes();
    shmem_finalize();
    MPI_Barrier(MPI_COMM_WORLD);
    return finish();
}
