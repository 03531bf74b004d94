/* Finds the program's global and static variables, and moves them into shared memory without a change of their addresses. */
#define _GNU_SOURCE
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "routines.h"

/* The program's segments that nobody can write. They are the same on all PEs. */
static uintptr_t constants_start = UINTPTR_MAX;
static uintptr_t constants_end;

/* Which of the data segments lie in shared memory. */
static bool is_shared[MOST_DATA_SEGMENTS];

/* The data as it was when this thread called fork. */
static _Thread_local char *snapshots[MOST_DATA_SEGMENTS];

bool is_constant(const void *address, size_t bytes) {
    uintptr_t start = (uintptr_t) address;
    return start >= constants_start && start < constants_end && bytes <= constants_end - start;
}

/* The target is zeroed. This is no memcpy, in which the address sanitizer would object to the gaps between variables. */
static void copy_pages(char *target, const char *source, size_t bytes) {
    for (size_t i = 0; i < bytes / sizeof(long); i++) {
        long word = ((const volatile long *) source)[i];
        if (word != 0) {
            ((long *) target)[i] = word;
        }
    }
}

/* Copies pages to shared memory, and maps that in their place. Other threads that write to them meanwhile wait. */
static bool share(char *start, size_t bytes, char *shared) {
    /* An old size of 0 makes a second mapping of the same memory, and fails unless that is shared. */
    void *alias = mremap(shared, 0, bytes, MREMAP_MAYMOVE);
    if (alias == MAP_FAILED) {
        return false;
    }
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    weft_toggle_fault_hold();
    bool moved = mprotect(start, bytes, PROT_READ) == 0;
    if (moved) {
        copy_pages(alias, start, bytes);
        moved = mremap(alias, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, start) != MAP_FAILED;
    }
    if (!moved) {
        mprotect(start, bytes, PROT_READ | PROT_WRITE);
        munmap(alias, bytes);
    }
    for (int i = 0; i < MOST_DATA_SEGMENTS; i++) {
        is_shared[i] |= moved && state.data[i].start == start;
    }
    weft_toggle_fault_hold();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return moved;
}

static uintptr_t page_of(uintptr_t address) {
    return address - address % state.page_bytes;
}

/* The loader makes the start of the data read-only once it has relocated it. */
static uintptr_t first_writable(const struct dl_phdr_info *program, uintptr_t start, uintptr_t end) {
    for (const ElfW(Phdr) *part = program->dlpi_phdr; part < program->dlpi_phdr + program->dlpi_phnum; part++) {
        uintptr_t relocated = program->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_GNU_RELRO && relocated >= start && relocated < end) {
            return relocated + part->p_memsz;
        }
    }
    return start;
}

/* The first object is the program. */
static int read_segments(struct dl_phdr_info *program, size_t size, void *unused) {
    int count = 0;
    for (const ElfW(Phdr) *part = program->dlpi_phdr; part < program->dlpi_phdr + program->dlpi_phnum; part++) {
        uintptr_t start = program->dlpi_addr + part->p_vaddr;
        uintptr_t end = start + part->p_memsz;
        if (part->p_type != PT_LOAD || count == MOST_DATA_SEGMENTS) {
            continue;
        }
        if (part->p_flags & PF_W) {
            start = first_writable(program, start, end);
            if (start < end) {
                state.data[count++] = (struct pages) {(char *) page_of(start), page_of(end - 1) + state.page_bytes - page_of(start)};
            }
        } else if (count == 0) {
            constants_start = start < constants_start ? start : constants_start;
            constants_end = end;
        }
    }
    return 1;
}

void find_variables(void) {
    state.share = share;
    state.page_bytes = getpagesize();
    dl_iterate_phdr(read_segments, NULL);
}

static char *take_snapshot(struct pages data) {
    char *snapshot = mmap(NULL, data.bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (snapshot != MAP_FAILED) {
        copy_pages(snapshot, data.start, data.bytes);
    }
    return snapshot;
}

static void take_snapshots(void) {
    for (int i = 0; i < MOST_DATA_SEGMENTS; i++) {
        snapshots[i] = is_shared[i] ? take_snapshot(state.data[i]) : NULL;
    }
}

static void drop_snapshots(void) {
    for (int i = 0; i < MOST_DATA_SEGMENTS; i++) {
        if (snapshots[i] != NULL && snapshots[i] != MAP_FAILED) {
            munmap(snapshots[i], state.data[i].bytes);
        }
    }
}

static void use_snapshots(void) {
    for (int i = 0; i < MOST_DATA_SEGMENTS; i++) {
        struct pages data = state.data[i];
        if (snapshots[i] != NULL && mremap(snapshots[i], data.bytes, data.bytes, MREMAP_MAYMOVE | MREMAP_FIXED, data.start) == MAP_FAILED) {
            fputs("weft: there is no memory for the variables of a child of fork\n", stderr);
            _exit(1);
        }
        is_shared[i] = false;
    }
}

/* A child must not share its parent's variables. Of all handlers, the first to be registered runs closest to the fork. */
__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(take_snapshots, drop_snapshots, use_snapshots);
}
