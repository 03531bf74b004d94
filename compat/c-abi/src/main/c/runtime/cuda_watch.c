/*
 * Tells Java when the program has loaded libcuda, which CUDA's runtime does at its first call, long after MPI_Init. Until then no
 * buffer can be on a device, and Java checks none. A new library joins the end of the loader's list, so a call only has to look at the
 * link of the last one.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "process.h"

static void *const never = NULL;
static void *const always = (void *) &always;

void *const *_Atomic weft_next_library = &always;

/* How many libraries had ever been loaded at the last search. */
static _Atomic unsigned long long searched;

struct libraries {
    unsigned long long loads;
    bool has_cuda;
    char last[PATH_MAX];
    char jdk[PATH_MAX];
};

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static int count_loads(struct dl_phdr_info *library, size_t size, void *loads) {
    *(unsigned long long *) loads = library->dlpi_adds;
    return 1;
}

static int note(struct dl_phdr_info *library, size_t size, void *state) {
    struct libraries *found = state;
    const char *path = library->dlpi_name != NULL ? library->dlpi_name : "";
    const char *name = basename(path);
    found->loads = library->dlpi_adds;
    found->has_cuda |= starts_with(name, "libcuda.so");
    snprintf(found->last, sizeof found->last, "%s", path);
    if (strcmp(name, "libjava.so") == 0) {
        snprintf(found->jdk, sizeof found->jdk, "%.*s", (int) (name - path), path);
    }
    return 0;
}

/* A library must stay loaded to be watched. A program may want to unload one of its own, and calls then count the loads instead. */
static void *const *link_of_last(const struct libraries *found) {
    bool installed = starts_with(found->last, "/lib") || starts_with(found->last, "/usr/lib")
            || (found->jdk[0] != '\0' && starts_with(found->last, found->jdk));
    void *library = installed ? dlopen(found->last, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    struct link_map *entry;
    return library != NULL && dlinfo(library, RTLD_DI_LINKMAP, &entry) == 0 ? (void *const *) &entry->l_next : &always;
}

/* The kernel reads the set of signals before it finds that the call makes no sense. */
static int64_t is_readable(uintptr_t address) {
    int saved = errno;
    bool readable = syscall(SYS_rt_sigprocmask, -1, address & ~(sizeof(int64_t) - 1), NULL, sizeof(int64_t)) == 0 || errno != EFAULT;
    errno = saved;
    return readable;
}

/* Threads that race search twice, which does no harm. */
static void search(weft_caller *call) {
    struct libraries *found = calloc(1, sizeof *found);
    if (found == NULL) {
        weft_fail("cannot search the program's libraries", "there is no memory");
    }
    dl_iterate_phdr(note, found);
    if (found->has_cuda) {
        static struct weft_function enable = {"io.weft.c.DevicePointers#enable", NULL};
        call(&enable, (int64_t[]) {0, (int64_t) is_readable});
    }
    weft_next_library = found->has_cuda ? &never : link_of_last(found);
    searched = found->loads;
    free(found);
}

void weft_notice_cuda(weft_caller *call) {
    unsigned long long loads = 0;
    dl_iterate_phdr(count_loads, &loads);
    if (loads != searched) {
        search(call);
    }
}
