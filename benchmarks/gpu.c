/* Times device memory on two ranks of one GPU, for any MPI. GpuApi.java is the same in Java. */
#include <mpi.h>

#include "../tests/src/test/c/cuda/driver.h"
#include "timing.h"

#define CUDA(call) require((call) == CUDA_SUCCESS, #call)

static CUdeviceptr data, result;
static CUstream stream;
static int length;

static void barrier(int rounds) {
    for (int i = 0; i < rounds; i++) {
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

static double largest(double value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return value;
}

static void ping_pong(int rounds) {
    for (int turn = 0; turn < 2 * rounds; turn++) {
        if (turn % 2 == rank) {
            MPI_Send((void *) data, length, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD);
        } else {
            MPI_Recv((void *) result, length, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
    }
}

static void all_reduce(int rounds) {
    for (int i = 0; i < rounds; i++) {
        MPI_Allreduce((void *) data, (void *) result, length, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
}

/* What a transfer is measured against. */
static void copy(int rounds) {
    for (int i = 0; i < rounds && rank == 0; i++) {
        CUDA(cuMemcpyAsync(result, data, length * sizeof(double), stream));
        CUDA(cuStreamSynchronize(stream));
    }
}

/* Element i of a rank's data is i + rank. */
static void measure(const char *name, const char *kind, int bytes) {
    if (strcmp(kind, "barrier") == 0) {
        report(name, barrier, 1);
        return;
    }
    length = bytes / sizeof(double);
    double *values = malloc(bytes);
    for (int i = 0; i < length; i++) {
        values[i] = i + rank;
    }
    CUDA(cuMemAlloc(&data, bytes));
    CUDA(cuMemAlloc(&result, bytes));
    CUDA(cuMemcpyHtoD(data, values, bytes));
    CUDA(cuMemcpyHtoD(result, values, bytes));
    CUDA(cuStreamSynchronize(NULL));
    int bouncing = strcmp(kind, "pingpong") == 0, reducing = strcmp(kind, "allreduce") == 0;
    report(name, bouncing ? ping_pong : reducing ? all_reduce : copy, bouncing ? 2 : 1);
    CUDA(cuMemcpyDtoH(values, result, bytes));
    for (int i = 0; i < length; i++) {
        require(values[i] == (bouncing ? i + 1 - rank : reducing ? 2.0 * i + 1 : i + rank), name);
    }
    /* The device memory stays, since the other rank may still have it mapped. */
    free(values);
}

int main(int argc, char **argv) {
    CUcontext context;
    CUDA(cuInit(0));
    CUDA(cuDevicePrimaryCtxRetain(&context, 0));
    CUDA(cuCtxPushCurrent(context));
    CUDA(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    measure_all(argc, argv);
    return MPI_Finalize();
}
