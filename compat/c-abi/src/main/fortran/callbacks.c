/* The callbacks of generalized requests and of data representations. C's extra state leads to Fortran's procedures. */
#include <stdlib.h>

#include "bindings.h"

/* The callback that frees a request has no second argument. */
typedef void request_function(MPI_Aint *extra_state, void *argument, int *ierror);
typedef void free_function(MPI_Aint *extra_state, int *ierror);
typedef void conversion_function(
    void *memory, int *type, MPI_Count *count, void *file, MPI_Offset *position, MPI_Aint *extra_state, int *ierror);
typedef void extent_function(int *type, MPI_Aint *extent, MPI_Aint *extra_state, int *ierror);

struct request_state {
    request_function *query;
    free_function *free;
    request_function *cancel;
    MPI_Aint extra_state;
    MPI_Aint *variable;
};

struct datarep_state {
    conversion_function *read;
    conversion_function *write;
    extent_function *extent;
    MPI_Aint extra_state;
};

void *weft_request_state(weft_procedure *query, weft_procedure *free, weft_procedure *cancel, MPI_Aint *extra_state) {
    struct request_state *state = weft_reallocate(NULL, sizeof *state);
    *state = (struct request_state) {
        (request_function *) query, (free_function *) free, (request_function *) cancel, *extra_state, extra_state};
    return state;
}

/*
 * The program's variable may be gone by now, so a callback gets a copy. Other libraries pass the variable, and programs that
 * change it in a callback count on that.
 */
static void return_extra_state(struct request_state *request, MPI_Aint extra_state) {
    if (extra_state != request->extra_state) {
        request->extra_state = extra_state;
        *request->variable = extra_state;
    }
}

static int call_back(struct request_state *request, request_function *callback, void *argument) {
    MPI_Aint extra_state = request->extra_state;
    int code = MPI_SUCCESS;
    callback(&extra_state, argument, &code);
    return_extra_state(request, extra_state);
    return code;
}

int weft_query_fn(void *state, MPI_Status *status) {
    struct request_state *request = state;
    return call_back(request, request->query, status);
}

int weft_cancel_fn(void *state, int complete) {
    struct request_state *request = state;
    return call_back(request, request->cancel, &complete);
}

int weft_free_fn(void *state) {
    struct request_state *request = state;
    MPI_Aint extra_state = request->extra_state;
    int code = MPI_SUCCESS;
    request->free(&extra_state, &code);
    return_extra_state(request, extra_state);
    free(request);
    return code;
}

/* A data representation is never freed. */
void *weft_datarep_state(weft_procedure *read, weft_procedure *write, weft_procedure *extent, MPI_Aint extra_state) {
    struct datarep_state *state = weft_reallocate(NULL, sizeof *state);
    *state = (struct datarep_state) {
        (conversion_function *) read, (conversion_function *) write, (extent_function *) extent, extra_state};
    return state;
}

/* Only their addresses count. */
EXPORT void mpi_conversion_fn_null_(void) {}
EXPORT void mpi_conversion_fn_null_c_(void) {}

bool weft_is_null_conversion(weft_procedure *conversion) {
    return conversion == mpi_conversion_fn_null_ || conversion == mpi_conversion_fn_null_c_;
}

/* A callback with a count that is a default integer reads the low half. */
#define CONVERSION(name, count_type, direction) \
    int name(void *memory, MPI_Datatype type, count_type count, void *file, MPI_Offset position, void *state) { \
        struct datarep_state datarep = *(struct datarep_state *) state; \
        int code = MPI_SUCCESS; \
        datarep.direction(memory, &(int) {TO_FORTRAN(type)}, &(MPI_Count) {count}, file, &position, &datarep.extra_state, &code); \
        return code; \
    }

CONVERSION(weft_read_conversion_fn, int, read)
CONVERSION(weft_write_conversion_fn, int, write)
CONVERSION(weft_read_conversion_fn_c, MPI_Count, read)
CONVERSION(weft_write_conversion_fn_c, MPI_Count, write)

int weft_dtype_file_extent_fn(MPI_Datatype type, MPI_Aint *extent, void *state) {
    struct datarep_state datarep = *(struct datarep_state *) state;
    int code = MPI_SUCCESS;
    datarep.extent(&(int) {TO_FORTRAN(type)}, extent, &datarep.extra_state, &code);
    return code;
}
