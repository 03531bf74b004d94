/* The functions of libucp that need no JVM, and the end of a process that has used it. */
#include <unistd.h>

#pragma GCC visibility push(default)
#include "ucp_table.h"

/* A child of fork has no JVM. */
static _Atomic pid_t user;

void ucp_get_version(unsigned *major, unsigned *minor, unsigned *release) {
    *major = 1;
    *minor = 22;
    *release = 0;
}

const char *ucp_get_version_string(void) {
    return "1.22.0";
}

ucs_status_t ucp_init_version(unsigned major, unsigned minor, const ucp_params_t *params, const ucp_config_t *config, ucp_context_h *context) {
    user = getpid();
    return weft_ucp_init(params, config, context);
}

/* It runs after the program's own exit handlers, which may still use UCP. */
__attribute__((destructor)) static void deliver_what_was_sent(void) {
    if (user != 0 && user == getpid()) {
        weft_ucp_exit();
    }
}
