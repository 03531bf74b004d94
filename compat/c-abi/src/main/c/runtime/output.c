/* Keeps a rank's output from being lost in a buffer when the rank crashes or is killed. */
#define _GNU_SOURCE
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "process.h"

/* std::cout, std::clog and std::ostream::flush, which are null unless the program has libstdc++. */
extern char cout[] __asm__("_ZSt4cout") __attribute__((weak, visibility("default")));
extern char clog_stream[] __asm__("_ZSt4clog") __attribute__((weak, visibility("default")));
extern void *flush_stream(void *stream) __asm__("_ZNSo5flushEv") __attribute__((weak, visibility("default")));

void weft_unbuffer_output(void) {
    static bool done;
    struct stat file;
    if (!done && fstat(STDOUT_FILENO, &file) == 0 && !S_ISREG(file.st_mode)) {
        /* Weft's launcher joins the pieces of a line again. Other launchers would mix those of several ranks. */
        setvbuf(stdout, NULL, weft_is_launched() ? _IONBF : _IOLBF, 0);
    }
    done = true;
}

/* A stream that has not been constructed has no table of virtual functions yet. */
static void flush_if_constructed(char *stream) {
    if (flush_stream != NULL && stream != NULL && *(void **) stream != NULL) {
        flush_stream(stream);
    }
}

void weft_flush_output(void) {
    fflush(stdout);
    fflush(stderr);
    flush_if_constructed(cout);
    flush_if_constructed(clog_stream);
}

static bool needs_mpi(const ElfW(Dyn) *entries, ElfW(Addr) base) {
    const char *names = NULL;
    for (const ElfW(Dyn) *entry = entries; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB) {
            /* The loader relocates this address only in a section that it can write. */
            names = (const char *) (entry->d_un.d_ptr + (entry->d_un.d_ptr < base ? base : 0));
        }
    }
    for (const ElfW(Dyn) *entry = entries; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_NEEDED && strcmp(names + entry->d_un.d_val, "libmpi_abi.so.1") == 0) {
            return true;
        }
    }
    return false;
}

static int is_linked_with_mpi(struct dl_phdr_info *object, size_t size, void *unused) {
    for (int i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type == PT_DYNAMIC) {
            return needs_mpi((const ElfW(Dyn) *) (object->dlpi_addr + object->dlpi_phdr[i].p_vaddr), object->dlpi_addr);
        }
    }
    return false;
}

/* It runs before main, so that a program's own setvbuf wins. Commands that only inherit the preload keep their buffers. */
__attribute__((constructor)) static void unbuffer_an_mpi_program(void) {
    if (dl_iterate_phdr(is_linked_with_mpi, NULL)) {
        weft_unbuffer_output();
    }
}
