/* The C side of the comparison. Measurements.java is the same program in Java. */
#include <fcntl.h>
#include <mpi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { WINDOW = 64, WIDTH = 100, BATCHES = 21, LINE_ROUNDS = 2000, LINE_DISTANCE = 128 / sizeof(long) };
static const double BATCH_SECONDS = 0.01;
static const double WARM_UP_SECONDS = 0.3;

static int rank, size, count;
static double *input, *output;
static atomic_long *lines;

static void ping_pong(int rounds) {
    for (int i = 0; i < rounds; i++) {
        if (rank == 0) {
            MPI_Send(input, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
            MPI_Recv(output, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else {
            MPI_Recv(output, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Send(input, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
        }
    }
}

static void column_ping_pong(int rounds) {
    MPI_Datatype column;
    MPI_Type_vector(count / WIDTH, 1, WIDTH, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    for (int i = 0; i < rounds; i++) {
        if (rank == 0) {
            MPI_Send(input, 1, column, 1, 0, MPI_COMM_WORLD);
            MPI_Recv(output, 1, column, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else {
            MPI_Recv(output, 1, column, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Send(input, 1, column, 0, 0, MPI_COMM_WORLD);
        }
    }
    MPI_Type_free(&column);
}

static void stream(int rounds) {
    MPI_Request requests[WINDOW];
    for (int i = 0; i < rounds; i++) {
        for (int j = 0; j < WINDOW; j++) {
            if (rank == 0) {
                MPI_Isend(input, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &requests[j]);
            } else {
                MPI_Irecv(output, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &requests[j]);
            }
        }
        MPI_Waitall(WINDOW, requests, MPI_STATUSES_IGNORE);
        if (rank == 0) {
            MPI_Recv(output, count, MPI_DOUBLE, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else {
            MPI_Send(input, count, MPI_DOUBLE, 0, 1, MPI_COMM_WORLD);
        }
    }
}

static void all_reduce(int rounds) {
    for (int i = 0; i < rounds; i++) {
        MPI_Allreduce(input, output, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
}

static void barrier(int rounds) {
    for (int i = 0; i < rounds; i++) {
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

/* Returns the slowest rank's time. */
static double timed(void (*loop)(int), int rounds) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    loop(rounds);
    double seconds = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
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
    double start = MPI_Wtime();
    for (int i = 0; i < LINE_ROUNDS; i++) {
        bounce();
    }
    return (MPI_Wtime() - start) / LINE_ROUNDS / 2;
}

static void report(const char *name, void (*loop)(int), int operations) {
    int rounds = 1;
    for (double warmed = 0; warmed < WARM_UP_SECONDS;) {
        double seconds = timed(loop, rounds);
        warmed += seconds;
        rounds = seconds < BATCH_SECONDS ? 2 * rounds : rounds;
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

static void measure(const char *name) {
    char kind[32];
    int bytes;
    if (sscanf(name, "%31[a-z]:%d", kind, &bytes) != 2) {
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    count = bytes / (int) sizeof(double);
    input = aligned_alloc(4096, (bytes / 4096 + 1) * 4096);
    output = aligned_alloc(4096, (bytes / 4096 + 1) * 4096);
    for (int i = 0; i < count; i++) {
        input[i] = rank + i;
        output[i] = -1;
    }
    int reduces = strcmp(kind, "allreduce") == 0;
    int stride = strcmp(kind, "column") == 0 ? WIDTH : 1;
    if (strcmp(kind, "pingpong") == 0) {
        report(name, ping_pong, 2);
    } else if (stride > 1) {
        report(name, column_ping_pong, 2);
    } else if (strcmp(kind, "stream") == 0) {
        report(name, stream, WINDOW);
    } else {
        report(name, reduces ? all_reduce : barrier, 1);
    }
    for (int i = 0; i < count; i++) {
        double arrived = reduces ? (double) size * i + size * (size - 1) / 2 : 1 - rank + i;
        if (output[i] != (i % stride == 0 ? arrived : -1)) {
            fprintf(stderr, "%s: wrong data at %d\n", name, i);
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
    }
    free(input);
    free(output);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    lines = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, open(argv[1], O_RDWR), 0);
    if (lines == MAP_FAILED) {
        perror(argv[1]);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    for (int i = 2; i < argc; i++) {
        measure(argv[i]);
    }
    MPI_Finalize();
    return 0;
}
