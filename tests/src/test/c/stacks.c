/* Calls from a fiber and from threads with small stacks, the first call among them. Its own handlers get their signals. */
#include <pthread.h>
#include <signal.h>
#include <ucontext.h>

#include "check.h"

enum { SMALL_STACK = 64 << 10, THREADS = 3 };

static volatile sig_atomic_t caught;

static void note(int number) {
    caught = number;
}

static int is_main(void) {
    int flag;
    MPI_Is_thread_main(&flag);
    return flag;
}

static void add_up(void) {
    int sum;
    MPI_Allreduce(&(int) {1}, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    CHECK(sum == size);
}

static void in_fiber(void) {
    start(MPI_THREAD_SERIALIZED);
    add_up();
    CHECK(is_main());
}

static void *in_thread(void *unused) {
    add_up();
    CHECK(!is_main());
    return NULL;
}

int main(void) {
    ucontext_t home, fiber;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t) {.ss_sp = malloc(SMALL_STACK), .ss_size = SMALL_STACK};
    fiber.uc_link = &home;
    makecontext(&fiber, in_fiber, 0);
    swapcontext(&home, &fiber);
    CHECK(is_main());

    /* The last is just large enough to call Java itself. */
    const size_t stacks[THREADS] = {SMALL_STACK, 2 * SMALL_STACK, 4 * SMALL_STACK};
    for (int i = 0; i < THREADS; i++) {
        pthread_attr_t attributes;
        pthread_t thread;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, stacks[i]);
        CHECK(pthread_create(&thread, &attributes, in_thread, NULL) == 0 && pthread_join(thread, NULL) == 0);
    }

    const int signals[] = {SIGPIPE, SIGFPE, SIGUSR1};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        CHECK(signal(signals[i], note) == SIG_DFL && raise(signals[i]) == 0 && caught == signals[i]);
    }
    add_up();
    return finish();
}
