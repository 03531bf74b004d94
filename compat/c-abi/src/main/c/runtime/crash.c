/* Lets a crash end the process by its own signal. The JVM would take it for a bug of its own, and abort. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <gnu/lib-names.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "process.h"

enum { MOST_FRAMES = 64, LONGEST_HEADING = 128 };

/* HotSpot's entry for programs that forward signals. It tries the program's handler too, and returns 0 if nobody took the signal. */
static int (*offer_to_jvm)(int signal, siginfo_t *info, void *context, int abort_if_unrecognized);

/* That of libc itself. The one of libjsig would put a handler behind the JVM's. */
static int (*set_action)(int signal, const struct sigaction *action, struct sigaction *old);

static void print_stack(int signal) {
    char heading[LONGEST_HEADING];
    int length = snprintf(heading, sizeof heading, "weft: process %d got signal %d; its C stack:\n", getpid(), signal);
    if (write(STDERR_FILENO, heading, length) == length) {
        void *frames[MOST_FRAMES];
        backtrace_symbols_fd(frames, backtrace(frames, MOST_FRAMES), STDERR_FILENO);
    }
}

/* The default action comes first, so that a second fault in a damaged process ends it too. */
static void die(int signal) {
    set_action(signal, &(struct sigaction) {.sa_handler = SIG_DFL}, NULL);
    weft_flush_output();
    print_stack(signal);
    raise(signal);
}

/* It counts the changes, and is odd while faults are held. */
static atomic_uint holds;

void weft_toggle_fault_hold(void) {
    holds++;
}

/* A fault may be handled after the hold that caused it has ended. So each thread tries once more after each hold. */
static bool waits_for_hold(int signal, const siginfo_t *info) {
    static _Thread_local unsigned seen __attribute__((tls_model("initial-exec")));
    if (signal != SIGSEGV || info->si_code != SEGV_ACCERR || seen == holds) {
        return false;
    }
    while ((seen = holds) % 2 == 1) {
        sched_yield();
    }
    return true;
}

static void handle_fault(int signal, siginfo_t *info, void *context) {
    int error = errno;
    if (!waits_for_hold(signal, info) && !offer_to_jvm(signal, info, context, false)) {
        die(signal);
    }
    errno = error;
}

void weft_report_crashes(void *jvm_library) {
    offer_to_jvm = dlsym(jvm_library, "JVM_handle_linux_signal");
    set_action = dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), "sigaction");
    /* The first call loads the unwinder, which a signal handler must not do. */
    backtrace(&(void *) {NULL}, 1);

    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    struct sigaction action;
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        set_action(faults[i], NULL, &action);
        action.sa_sigaction = handle_fault;
        set_action(faults[i], &action, NULL);
    }
    set_action(SIGABRT, NULL, &action);
    if (action.sa_handler == SIG_DFL) {
        set_action(SIGABRT, &(struct sigaction) {.sa_handler = die}, NULL);
    }
}
