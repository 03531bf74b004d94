/* Each rank prints half a line on each stream, and then rank 1 crashes in the way that the argument names. */
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

static void pass_on(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

static int descend(int depth) {
    volatile char frame[1024] = {0};
    return depth < 0 ? 0 : descend(depth + 1) + frame[0];
}

static void crash(const char *how) {
    if (strcmp(how, "abort") == 0) {
        abort();
    } else if (strcmp(how, "bus") == 0) {
        *(volatile char *) mmap(NULL, 1, PROT_WRITE, MAP_SHARED, fileno(tmpfile()), 0) = 1;
    } else if (strcmp(how, "arithmetic") == 0) {
        raise(SIGFPE);
    } else if (strcmp(how, "instruction") == 0) {
        raise(SIGILL);
    } else if (strcmp(how, "recursion") == 0) {
        descend(0);
    } else if (strcmp(how, "handled") == 0) {
        signal(SIGSEGV, pass_on);
    }
    *(volatile int *) NULL = 1;
}

int main(int argc, char **argv) {
    if (strcmp(argv[1], "early") == 0) {
        printf("before init");
        abort();
    }
    start(MPI_THREAD_SINGLE);
    printf("output of %d", rank);
    fprintf(stderr, "errors of %d", rank);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) {
        crash(argv[1]);
    }
    pause();
}
