/* The C side of the comparison. Measurements.java is the same program in Java. */
#include <mpi.h>

#include "timing.h"

#include "programs.h"

enum { WINDOW = 64, WIDTH = 100, QUEUED = 10000, FIRST_QUEUED_TAG = 100, COLD_ROUNDS = 500 };

static int count, items;
static MPI_Datatype type;
static MPI_Win window;
static double *input, *output, sum;

static void ping_pong(int rounds) {
    for (int i = 0; i < rounds; i++) {
        if (rank == 0) {
            MPI_Send(input, items, type, 1, 0, MPI_COMM_WORLD);
            MPI_Recv(output, items, type, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else {
            MPI_Recv(output, items, type, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Send(input, items, type, 0, 0, MPI_COMM_WORLD);
        }
    }
}

/* It touches every cache line. */
static void touching_ping_pong(int rounds) {
    for (int i = 0; i < 2 * rounds; i++) {
        if (i % 2 == rank) {
            for (int j = 0; j < count; j += 8) {
                input[j] = rank + j;
            }
            MPI_Send(input, count, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD);
        } else {
            MPI_Recv(output, count, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            double total = 0;
            for (int j = 0; j < count; j += 8) {
                total += output[j];
            }
            *(volatile double *) &sum = total;
        }
    }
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

static void queued_ping_pong(const char *name) {
    static MPI_Request requests[QUEUED];
    for (int i = 0; i < QUEUED; i++) {
        MPI_Isend(input, count, MPI_DOUBLE, 1 - rank, FIRST_QUEUED_TAG + i, MPI_COMM_WORLD, &requests[i]);
    }
    report(name, ping_pong, 2);
    for (int i = 0; i < QUEUED; i++) {
        MPI_Recv(output, count, MPI_DOUBLE, 1 - rank, FIRST_QUEUED_TAG + i, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Waitall(QUEUED, requests, MPI_STATUSES_IGNORE);
}

static void all_reduce(int rounds) {
    for (int i = 0; i < rounds; i++) {
        MPI_Allreduce(input, output, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
}

/* The root goes round, as in IMB. */
static void broadcast(int rounds) {
    for (int i = 0; i < rounds; i++) {
        MPI_Bcast(i % size == rank ? input : output, count, MPI_DOUBLE, i % size, MPI_COMM_WORLD);
    }
}

static void reduce(int rounds) {
    for (int i = 0; i < rounds; i++) {
        MPI_Reduce(input, output, count, MPI_DOUBLE, MPI_SUM, i % size, MPI_COMM_WORLD);
    }
}

static void all_gather(int rounds) {
    for (int i = 0; i < rounds; i++) {
        MPI_Allgather(input, count, MPI_DOUBLE, output, count, MPI_DOUBLE, MPI_COMM_WORLD);
    }
}

static void all_to_all(int rounds) {
    for (int i = 0; i < rounds; i++) {
        MPI_Alltoall(input, count, MPI_DOUBLE, output, count, MPI_DOUBLE, MPI_COMM_WORLD);
    }
}

static void put(int rounds) {
    for (int i = 0; i < rounds && rank == 0; i++) {
        MPI_Put(input, 1, MPI_DOUBLE, 1, 0, 1, MPI_DOUBLE, window);
        MPI_Win_flush(1, window);
    }
}

static void get(int rounds) {
    for (int i = 0; i < rounds && rank == 0; i++) {
        MPI_Get(output, 1, MPI_DOUBLE, 1, 0, 1, MPI_DOUBLE, window);
        MPI_Win_flush(1, window);
    }
}

static void fetch_and_add(int rounds) {
    for (int i = 0; i < rounds && rank == 0; i++) {
        MPI_Fetch_and_op(input, output, MPI_DOUBLE, 1, 0, MPI_SUM, window);
        MPI_Win_flush(1, window);
    }
}

static void one_sided(const char *name, void (*loop)(int)) {
    void *memory;
    MPI_Win_allocate(sizeof(double), sizeof(double), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window);
    MPI_Win_lock_all(0, window);
    input[0] = 3;
    put(1);
    report(name, loop, 1);
    put(1);
    fetch_and_add(1);
    get(1);
    require(rank != 0 || output[0] == 6, name);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}

static void barrier(int rounds) {
    for (int i = 0; i < rounds; i++) {
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

static double largest(double value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return value;
}

static int is(const char *kind, const char *word) {
    return strcmp(kind, word) == 0;
}

static double expected(const char *kind, int i) {
    if (is(kind, "allreduce") || is(kind, "reduce")) {
        return (double) size * i + size * (size - 1) / 2;
    } else if (is(kind, "allgather") || is(kind, "alltoall")) {
        return i / count + i % count + (is(kind, "alltoall") ? rank * count : 0);
    }
    return is(kind, "column") && i % WIDTH != 0 ? -1 : 1 - rank + i;
}

static void measure_messages(const char *name, const char *kind, int length) {
    void (*loop)(int) = is(kind, "touch")       ? touching_ping_pong
                        : is(kind, "stream")    ? stream
                        : is(kind, "allreduce") ? all_reduce
                        : is(kind, "broadcast") ? broadcast
                        : is(kind, "reduce")    ? reduce
                        : is(kind, "allgather") ? all_gather
                        : is(kind, "alltoall")  ? all_to_all
                        : is(kind, "barrier")   ? barrier
                                                : ping_pong;
    if (is(kind, "queue")) {
        queued_ping_pong(name);
    } else if (is(kind, "cold")) {
        report_once(name, loop, COLD_ROUNDS);
    } else {
        report(name, loop, loop == stream ? WINDOW : loop == ping_pong || loop == touching_ping_pong ? 2 : 1);
    }
    for (int i = 0; i < length; i++) {
        output[i] = -1;
    }
    loop(size);
    for (int i = 0; i < length; i++) {
        require(output[i] == expected(kind, i), name);
    }
}

static void measure(const char *name, const char *kind, int bytes) {
    count = bytes / (int) sizeof(double) * (is(kind, "column") ? WIDTH : 1);
    int length = count * (is(kind, "allgather") || is(kind, "alltoall") ? size : 1);
    input = aligned_alloc(4096, (length / 512 + 1) * 4096);
    output = aligned_alloc(4096, (length / 512 + 1) * 4096);
    for (int i = 0; i < length; i++) {
        input[i] = rank + i;
    }
    type = MPI_DOUBLE;
    items = count;
    if (is(kind, "column")) {
        MPI_Type_vector(count / WIDTH, 1, WIDTH, MPI_DOUBLE, &type);
        MPI_Type_commit(&type);
        items = 1;
    }
    if (is(kind, "heat") || is(kind, "sort")) {
        measure_program(name, is(kind, "heat"));
    } else if (is(kind, "put") || is(kind, "get") || is(kind, "fetchadd")) {
        one_sided(name, is(kind, "put") ? put : is(kind, "get") ? get : fetch_and_add);
    } else {
        measure_messages(name, kind, length);
    }
    free(input);
    free(output);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (argc > 1) {
        measure_all(argc, argv);
    }
    barrier(1);
    MPI_Finalize();
    return 0;
}
