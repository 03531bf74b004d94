/* The temporary memory of a call. */
#include <stdio.h>
#include <stdlib.h>

#include "bindings.h"

struct weft_block {
    struct weft_block *next;
    char bytes[];
};

void *weft_reallocate(void *memory, size_t bytes) {
    void *larger = realloc(memory, bytes);
    if (larger == NULL) {
        fprintf(stderr, "weft: there is no memory for a copy of %zu bytes of a Fortran argument\n", bytes);
        PMPI_Abort(MPI_COMM_WORLD, MPI_ERR_NO_MEM);
    }
    return larger;
}

void weft_enter(struct weft_scope *scope, const char *function) {
    scope->function = function;
    scope->blocks = NULL;
    scope->sections = NULL;
    scope->refusal = MPI_SUCCESS;
    scope->used = 0;
}

void *weft_temporary(struct weft_scope *scope, size_t bytes) {
    size_t aligned = (bytes + sizeof(void *) - 1) & -sizeof(void *);
    if (aligned <= sizeof scope->room - scope->used) {
        scope->used += aligned;
        return scope->room + scope->used - aligned;
    }
    struct weft_block *block = weft_reallocate(NULL, sizeof *block + bytes);
    block->next = scope->blocks;
    scope->blocks = block;
    return block->bytes;
}

/* An error handler gets only the code, so the cause is printed here. */
void weft_refuse(struct weft_scope *scope, int error, const char *cause) {
    fprintf(stderr, "weft: %s: %s\n", scope->function, cause);
    scope->refusal = error;
}

void weft_leave(struct weft_scope *scope) {
    if (scope->sections != NULL) {
        weft_copy_out(scope->sections);
        weft_free_sections(scope->sections);
    }
    while (scope->blocks != NULL) {
        struct weft_block *block = scope->blocks;
        scope->blocks = block->next;
        free(block);
    }
}
