/*
 * What the generated entry points need to turn the arguments of Fortran into those of C, and back.
 *
 * Much needs no conversion. A LOGICAL is an int that is 0 or 1, and a status has C's layout. A handle has the value of C's, so on a
 * little-endian machine Fortran can read one through a pointer to C's, which is how it gets those of an operation or an error handler.
 */
#include <fenv.h>
#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(default)
#include "mpi.h"
#pragma GCC visibility pop

#define EXPORT __attribute__((visibility("default")))
#define ALIAS(name, target) EXPORT extern __typeof__(target) name __attribute__((alias(#target)))
#define TO_C(handle) ((void *) (intptr_t) (handle))
#define TO_FORTRAN(handle) ((int) (intptr_t) (handle))

typedef void weft_procedure(void);

/* The temporary memory of one call. */
struct weft_scope {
    const char *function;
    struct weft_block *blocks;
    struct weft_section *sections;
    /* An error that keeps the call from being made. */
    int refusal;
    size_t used;
    _Alignas(void *) char room[256];
};

/* scope.c */
void weft_enter(struct weft_scope *scope, const char *function);
void weft_leave(struct weft_scope *scope);
void *weft_temporary(struct weft_scope *scope, size_t bytes);
void weft_refuse(struct weft_scope *scope, int error, const char *cause);
/* Ends the job if there is no memory. */
void *weft_reallocate(void *memory, size_t bytes);

/* sentinels.c: each returns C's constant for one of Fortran's, and any other address unchanged. */
void *weft_address(void *buffer);
void *weft_status(void *status);
void *weft_integers(void *array);
void *weft_arguments(void *arguments);
void *weft_detached(void *buffer);

/* strings.c */
char *weft_string(struct weft_scope *scope, const char *string, size_t length, bool keeps_leading_blanks);
char **weft_strings(struct weft_scope *scope, const char *strings, size_t length, int count);
char **weft_argument_list(struct weft_scope *scope, char *strings, size_t length, int stride);
char ***weft_argument_lists(struct weft_scope *scope, char *strings, size_t length, int count);
char *weft_string_room(struct weft_scope *scope, size_t length);
void weft_return_string(char *string, size_t length, const char *room);
int weft_at_most(int count, size_t length);

/* arrays.c */
void *weft_handles(struct weft_scope *scope, const int *handles, MPI_Count count);
void weft_return_handles(int *handles, const void *converted, MPI_Count count);
void weft_count_from_one(int *indices, int count);
bool weft_is_root(int root, int comm);
int weft_peers(int comm);
int weft_neighbors(int comm, bool outgoing);

/* sections.c: a descriptor is what the compiler passes for TYPE(*), DIMENSION(..). */
void *weft_first_element(const void *descriptor);
size_t weft_element_size(const void *descriptor);
void *weft_contiguous(struct weft_scope *scope, const void *descriptor);
void *weft_buffer(struct weft_scope *scope, const void *descriptor, bool is_written);
void weft_check_size(struct weft_scope *scope, const void *buffer, MPI_Count count, int datatype);
int weft_complete_access(int target, int win);
void weft_copy_in(struct weft_section *sections);
void weft_copy_out(struct weft_section *sections);
bool weft_is_written(const struct weft_section *sections);
void weft_free_sections(struct weft_section *sections);

/* requests.c */
int weft_new_request(struct weft_scope *scope, MPI_Request request);
MPI_Request *weft_requests(struct weft_scope *scope, const int *requests, int count);
void weft_start_requests(const int *requests, int count);
void weft_return_requests(int *requests, const MPI_Request *converted, int count);
void weft_return_partitions(int request);
int weft_free_request(struct weft_scope *scope, int (*free_request)(MPI_Request *), int *request);

/* attributes.c */
void *weft_key_state(weft_procedure *copy, weft_procedure *delete, MPI_Aint extra_state);
void *weft_box(MPI_Aint value);
void weft_free_box(void *attribute);
MPI_Aint weft_attribute_value(int key, void *attribute);
int weft_copy_attr_fn(void *object, int key, void *state, void *attribute, void **copy, int *flag);
int weft_copy_fn(void *object, int key, void *state, void *attribute, void **copy, int *flag);
int weft_delete_attr_fn(void *object, int key, void *attribute, void *state);
#define weft_delete_fn weft_delete_attr_fn

/* callbacks.c */
void *weft_request_state(weft_procedure *query, weft_procedure *free, weft_procedure *cancel, MPI_Aint *extra_state);
MPI_Grequest_query_function weft_query_fn;
MPI_Grequest_free_function weft_free_fn;
MPI_Grequest_cancel_function weft_cancel_fn;
void *weft_datarep_state(weft_procedure *read, weft_procedure *write, weft_procedure *extent, MPI_Aint extra_state);
bool weft_is_null_conversion(weft_procedure *conversion);
MPI_Datarep_conversion_function weft_read_conversion_fn, weft_write_conversion_fn;
MPI_Datarep_conversion_function_c weft_read_conversion_fn_c, weft_write_conversion_fn_c;
MPI_Datarep_extent_function weft_dtype_file_extent_fn;

/* units.c */
void weft_flush_units(void);
