/* Flushes Fortran's units before MPI_Abort, which ends the process without the run time's exit handlers. */
#define _GNU_SOURCE
#include <pthread.h>
#include <time.h>

#include "bindings.h"

enum { STANDARD_OUTPUT = 6, FIRST_NEW_UNIT = -10, MOST_NEW_UNITS = 4096, PATIENCE_SECONDS = 2 };

/* Each is null unless the program has the run time of that compiler. */
#define OPTIONAL(symbol) __asm__(symbol) __attribute__((weak, visibility("default")))
extern void gfortran_flush(const int *unit_or_all) OPTIONAL("_gfortran_flush_i4");
extern void *flang_begin_flush(int unit, const char *source, int line) OPTIONAL("_FortranAioBeginFlush");
extern int flang_end_statement(void *statement) OPTIONAL("_FortranAioEndIoStatement");

static void *flush(void *unused) {
    if (gfortran_flush != NULL) {
        gfortran_flush(NULL);
        /* That has left out the units of OPEN(NEWUNIT=), which count down. */
        for (int unit = FIRST_NEW_UNIT; unit > FIRST_NEW_UNIT - MOST_NEW_UNITS; unit--) {
            gfortran_flush(&unit);
        }
    }
    if (flang_begin_flush != NULL && flang_end_statement != NULL) {
        flang_end_statement(flang_begin_flush(STANDARD_OUTPUT, NULL, 0));
    }
    return NULL;
}

/* A caller that is inside a PRINT holds its unit's lock, and would wait for it forever. */
void weft_flush_units(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, flush, NULL) == 0) {
        pthread_timedjoin_np(thread, NULL, &(struct timespec) {.tv_sec = time(NULL) + PATIENCE_SECONDS});
    }
}
