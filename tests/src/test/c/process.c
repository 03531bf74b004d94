/* A JVM in the process leaves the program its stack, its locale, its limits and its signals. */
#include <locale.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/resource.h>

#include "check.h"

static sigjmp_buf recovery;

static void recover(int signal) {
    siglongjmp(recovery, signal);
}

static void send_from_a_deep_stack(void) {
    char deep[4 << 20];
    memset(deep, 1 + rank, sizeof deep);
    MPI_Bcast(deep, sizeof deep, MPI_CHAR, 0, MPI_COMM_WORLD);
    CHECK(deep[0] == 1 && deep[sizeof deep - 1] == 1);
}

static void recover_from_a_fault(void) {
    sigaction(SIGSEGV, &(struct sigaction) {.sa_handler = recover}, NULL);
    if (sigsetjmp(recovery, 1) == 0) {
        *(volatile int *) NULL = 1;
        CHECK(!"the store has failed");
    }
    /* Compiled Java takes faults of its own, and they must not come here. */
    CHECK(sigsetjmp(recovery, 1) == 0);
    for (int i = 0; i < 20000; i++) {
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

int main(void) {
    struct rlimit files;
    struct sigaction termination;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = 512;
    setrlimit(RLIMIT_NOFILE, &files);
    start(MPI_THREAD_SINGLE);
    getrlimit(RLIMIT_NOFILE, &files);
    sigaction(SIGTERM, NULL, &termination);
    CHECK(files.rlim_cur == 512 && termination.sa_handler == SIG_DFL && strcmp(setlocale(LC_ALL, NULL), "C") == 0);
    send_from_a_deep_stack();
    recover_from_a_fault();
    return finish();
}
