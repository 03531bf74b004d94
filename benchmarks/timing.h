/* Times loops in batches. Timing.java is the same in Java. */
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum { BATCHES = 11, MOST_WARM_UPS = 40, LINE_ROUNDS = 1000, LINE_DISTANCE = 128 / sizeof(long) };
static const double BATCH_SECONDS = 0.004;
/* It is repeated until other threads, such as a JVM's compiler, have been idle on all ranks. */
static const double WARM_UP_SECONDS = 0.1;
static const double IDLE_SECONDS = 0.008;

static int rank, size;
static atomic_long *lines;

/* The program has these three. A measurement's name is KIND:BYTES. */
static void barrier(int rounds);
static double largest(double value);
static void measure(const char *name, const char *kind, int bytes);

static double seconds_of(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static double now(void) {
    return seconds_of(CLOCK_MONOTONIC);
}

static double other_threads_seconds(void) {
    return seconds_of(CLOCK_PROCESS_CPUTIME_ID) - seconds_of(CLOCK_THREAD_CPUTIME_ID);
}

/* Returns the slowest rank's time. */
static double timed(void (*loop)(int), int rounds) {
    barrier(1);
    double start = now();
    loop(rounds);
    return largest(now() - start);
}

static void bounce(void) {
    static long round;
    round++;
    if (rank == 0) {
        atomic_store_explicit(&lines[0], round, memory_order_release);
    }
    while (atomic_load_explicit(&lines[rank == 0 ? LINE_DISTANCE : 0], memory_order_acquire) != round) {
    }
    if (rank == 1) {
        atomic_store_explicit(&lines[LINE_DISTANCE], round, memory_order_release);
    }
}

/* Returns the seconds that one cache line takes from rank to rank, or 0 unless there are two ranks. */
static double cache_line(void) {
    if (size != 2) {
        return 0;
    }
    bounce();
    double start = now();
    for (int i = 0; i < LINE_ROUNDS; i++) {
        bounce();
    }
    return (now() - start) / LINE_ROUNDS / 2;
}

static void report(const char *name, void (*loop)(int), int operations) {
    int rounds = 1;
    for (int warm_up = 0; warm_up < MOST_WARM_UPS; warm_up++) {
        double before = other_threads_seconds();
        for (double warmed = 0; warmed < WARM_UP_SECONDS;) {
            double seconds = timed(loop, rounds);
            warmed += seconds;
            rounds = seconds < BATCH_SECONDS ? 2 * rounds : rounds;
        }
        if (largest(other_threads_seconds() - before) < IDLE_SECONDS) {
            break;
        }
    }
    double times[BATCHES], line[BATCHES + 1] = {cache_line()};
    for (int i = 0; i < BATCHES; i++) {
        times[i] = timed(loop, rounds) / rounds / operations;
        line[i + 1] = cache_line();
    }
    for (int i = 0; i < BATCHES && rank == 0; i++) {
        printf("%s %.4f %.4f %.4f\n", name, times[i] * 1e6, line[i] * 1e6, line[i + 1] * 1e6);
    }
}

/* Prints the time of a loop's very first run, which counts as measured with the cores at any distance. */
static inline void report_once(const char *name, void (*loop)(int), int rounds) {
    double seconds = timed(loop, rounds);
    if (rank == 0) {
        printf("%s %.4f 0 0\n", name, seconds * 1e6);
    }
}

static inline void require(int holds, const char *name) {
    if (!holds) {
        fprintf(stderr, "%s: wrong data\n", name);
        exit(1);
    }
}

static void measure_all(int argc, char **argv) {
    lines = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, open(argv[1], O_RDWR), 0);
    if (lines == MAP_FAILED) {
        perror(argv[1]);
        exit(2);
    }
    for (int i = 2; i < argc; i++) {
        char kind[32];
        int bytes;
        if (sscanf(argv[i], "%31[a-z]:%d", kind, &bytes) != 2) {
            exit(2);
        }
        measure(argv[i], kind, bytes);
    }
}
