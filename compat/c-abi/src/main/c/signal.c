/*
 * Passes signal() on to sigaction() for the signals that the JVM needs, so that the JDK's libjsig puts the program's handler
 * behind the JVM's. That library prints a warning in its own signal(), and misses the one that strict ISO C gets.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

typedef sighandler_t setter(int number, sighandler_t handler);

static setter *next_bsd;
static setter *next_system_v;

/* A handler may call signal(), but not dlsym(). */
__attribute__((constructor)) static void find_setters(void) {
    next_bsd = dlsym(RTLD_NEXT, "bsd_signal");
    next_system_v = dlsym(RTLD_NEXT, "sysv_signal");
}

static bool is_shared_with_jvm(int number) {
    return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL || number == SIGPIPE || number == SIGXFSZ
        || number == SIGUSR2;
}

static sighandler_t set_handler(setter *next, int number, sighandler_t handler, int flags) {
    if (next != NULL && (handler == SIG_ERR || !is_shared_with_jvm(number))) {
        return next(number, handler);
    }
    struct sigaction old;
    return sigaction(number, &(struct sigaction) {.sa_handler = handler, .sa_flags = flags}, &old) == 0 ? old.sa_handler : SIG_ERR;
}

__attribute__((visibility("default"))) sighandler_t signal(int number, sighandler_t handler) {
    return set_handler(next_bsd, number, handler, SA_RESTART);
}

__attribute__((visibility("default"))) sighandler_t __sysv_signal(int number, sighandler_t handler) {
    return set_handler(next_system_v, number, handler, SA_RESETHAND | SA_NODEFER);
}
