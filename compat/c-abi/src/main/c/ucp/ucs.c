/* What programs for UCP take from libucs. None of it needs the JVM. */
#include <arpa/inet.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#pragma GCC visibility push(default)
#include "ucp_table.h"

enum { INVALID_PARAM = -5 };

const char *ucs_thread_mode_names[] = {"single", "serialized", "multi"};
const char *ucs_memory_type_names[] = {
    "host", "cuda", "cuda-managed", "rocm", "rocm-managed", "rdma", "ze-host", "ze-device", "ze-managed", "gaudi", "unknown", NULL,
};

const char *ucs_status_string(ucs_status_t status) {
    static const struct {
        int code;
        const char *text;
    } known[] = {STATUS_TEXTS};
    static _Thread_local char other[32];
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (known[i].code == status) {
            return known[i].text;
        }
    }
    snprintf(other, sizeof other, "Unknown error %d", status);
    return other;
}

const char *ucs_sockaddr_str(const struct sockaddr *address, char *text, size_t size) {
    const struct sockaddr_in *four = (const void *) address;
    const struct sockaddr_in6 *six = (const void *) address;
    char host[INET6_ADDRSTRLEN];
    if (address != NULL && address->sa_family == AF_INET) {
        snprintf(text, size, "%s:%d", inet_ntop(AF_INET, &four->sin_addr, host, sizeof host), ntohs(four->sin_port));
    } else if (address != NULL && address->sa_family == AF_INET6) {
        snprintf(text, size, "%s:%d", inet_ntop(AF_INET6, &six->sin6_addr, host, sizeof host), ntohs(six->sin6_port));
    } else {
        snprintf(text, size, "<no IP address>");
    }
    return text;
}

/* Reads a size such as 64k or 2MB. */
ucs_status_t ucs_str_to_memunits(const char *text, void *result) {
    static const char units[] = "bkmgt";
    size_t *bytes = result;
    if (strcasecmp(text, "inf") == 0 || strcasecmp(text, "auto") == 0) {
        *bytes = tolower(*text) == 'i' ? SIZE_MAX : SIZE_MAX - 1;
        return 0;
    }
    char *end;
    size_t number = strtoull(text, &end, 10);
    const char *unit = *end == '\0' ? units : strchr(units, tolower(*end));
    if (end == text || unit == NULL || (*end != '\0' && end[1] != '\0' && strcasecmp(end + 1, "b") != 0)) {
        return INVALID_PARAM;
    }
    *bytes = number << 10 * (unit - units);
    return 0;
}

/* A program reports its own allocations with these, for statistics that Weft does not keep. */
void ucs_memtrack_allocated(void *memory, size_t size, const char *name) {}

void ucs_memtrack_releasing(void *memory) {}
