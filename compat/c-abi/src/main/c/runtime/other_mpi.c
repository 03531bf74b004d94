/*
 * Refuses a program of another MPI. Its library would find no launcher, and make each process a job of one rank.
 *
 * A command that only has such a library loaded, like a tool of a parallel HDF5, may run. So there are three checks:
 * before main for a library that would get the program's calls, at Weft's first call for one that is hidden behind Weft,
 * and at the exit for one that the program has called through a handle of dlopen.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "process.h"

enum { MOST_CANDIDATES = 32 };

/* The loaded libraries that have the name of an MPI or an OpenSHMEM. */
struct candidates {
    const char *paths[MOST_CANDIDATES];
    int count;
};

static bool is_named(const char *path, const char *start) {
    return strncmp(basename(path), start, strlen(start)) == 0;
}

static bool is_openshmem(const char *path) {
    return is_named(path, "liboshmem.") || is_named(path, "libsma.");
}

static int collect(struct dl_phdr_info *object, size_t size, void *result) {
    struct candidates *found = result;
    const char *path = object->dlpi_name;
    if (is_openshmem(path) || (is_named(path, "libmpi") && !is_named(path, "libmpi_abi."))) {
        found->paths[found->count++] = path;
    }
    return found->count == MOST_CANDIDATES;
}

/* Returns a function that a lookup finds in this very library, or null. */
static void *found_in(const char *path, void *scope, const char *name) {
    void *function = dlsym(scope, name);
    Dl_info owner;
    return function != NULL && dladdr(function, &owner) && strcmp(owner.dli_fname, path) == 0 ? function : NULL;
}

/* Profilers and serial stubs have the MPI_ names only. */
static bool implements_mpi(const char *path, void *library) {
    return found_in(path, library, "PMPI_Init") != NULL;
}

static bool gets_the_calls(const char *path, void *library) {
    return found_in(path, RTLD_DEFAULT, "PMPI_Init") != NULL;
}

static bool was_initialized(const char *path, void *library) {
    int (*initialized)(int *flag) = found_in(path, library, "PMPI_Initialized");
    int flag = 0;
    return initialized != NULL && initialized(&flag) == 0 && flag;
}

static _Noreturn void refuse(const char *path, const char *remedy) {
    fflush(stdout);
    fprintf(stderr, "weft: %s uses %s, which cannot join a job of Weft; %s\n", program_invocation_name, path, remedy);
    _exit(1);
}

static void refuse_a_library_that(bool (*is_in_use)(const char *path, void *library)) {
    struct candidates found = {.count = 0};
    dl_iterate_phdr(collect, &found);
    for (int i = 0; i < found.count; i++) {
        if (is_openshmem(found.paths[i])) {
            refuse(found.paths[i], "compile it again with Weft's oshcc, or start it with that library's own launcher");
        }
    }
    for (int i = 0; i < found.count; i++) {
        void *library = dlopen(found.paths[i], RTLD_LAZY | RTLD_NOLOAD);
        if (library != NULL && is_in_use(found.paths[i], library)) {
            refuse(found.paths[i], "compile it again with Weft's mpicc, or start it with that library's own launcher");
        }
    }
}

void weft_refuse_other_mpi(void) {
    refuse_a_library_that(implements_mpi);
}

static void check_at_exit(void) {
    refuse_a_library_that(was_initialized);
}

__attribute__((constructor)) static void check_before_main(void) {
    if (weft_is_launched()) {
        refuse_a_library_that(gets_the_calls);
        atexit(check_at_exit);
    }
}
