/* Prints the microseconds that one cache line takes from core to core: the floor under every latency. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

enum { ROUNDS = 1000000 };
static _Alignas(128) atomic_int lines[2][32];

static void *answer(void *unused) {
    for (int i = 1; i <= ROUNDS; i++) {
        while (atomic_load_explicit(lines[0], memory_order_acquire) != i) {
        }
        atomic_store_explicit(lines[1], i, memory_order_release);
    }
    return unused;
}

int main(void) {
    pthread_t other;
    struct timespec start, end;
    pthread_create(&other, NULL, answer, NULL);
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int i = 1; i <= ROUNDS; i++) {
        atomic_store_explicit(lines[0], i, memory_order_release);
        while (atomic_load_explicit(lines[1], memory_order_acquire) != i) {
        }
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    pthread_join(other, NULL);
    printf("%.4f\n", ((end.tv_sec - start.tv_sec) * 1e6 + (end.tv_nsec - start.tv_nsec) * 1e-3) / ROUNDS / 2);
    return 0;
}
