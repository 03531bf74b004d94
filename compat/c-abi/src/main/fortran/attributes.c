/*
 * Attributes. One that Fortran sets is an integer, which C must get as a pointer to that integer. So the attribute is a pointer to a
 * box with the value. Fortran gets a box's value, and the address of anything else. A key of Fortran's frees a box with its attribute.
 * A key of C's may copy the pointer unseen, so its boxes stay.
 */
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "bindings.h"

/* The callbacks of MPI_Keyval_create take default integers, which are the low halves of these. */
typedef void copy_function(int *object, int *key, MPI_Aint *extra_state, MPI_Aint *value, MPI_Aint *copy, int *flag, int *ierror);
typedef void delete_function(int *object, int *key, MPI_Aint *value, MPI_Aint *extra_state, int *ierror);

struct key_state {
    copy_function *copy;
    delete_function *delete;
    MPI_Aint extra_state;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *boxes;
static void *key_states;

static int compare_addresses(const void *left, const void *right) {
    return ((uintptr_t) left > (uintptr_t) right) - ((uintptr_t) left < (uintptr_t) right);
}

static int compare_states(const void *left, const void *right) {
    return memcmp(left, right, sizeof(struct key_state));
}

/* C does not tell when a key is gone, so equal keys share a state that stays. */
void *weft_key_state(weft_procedure *copy, weft_procedure *delete, MPI_Aint extra_state) {
    struct key_state *state = weft_reallocate(NULL, sizeof *state);
    *state = (struct key_state) {(copy_function *) copy, (delete_function *) delete, extra_state};
    pthread_mutex_lock(&lock);
    void **node = tsearch(state, &key_states, compare_states);
    void *shared = node != NULL ? *node : state;
    pthread_mutex_unlock(&lock);
    if (shared != state) {
        free(state);
    }
    return shared;
}

void *weft_box(MPI_Aint value) {
    MPI_Aint *box = weft_reallocate(NULL, sizeof *box);
    *box = value;
    pthread_mutex_lock(&lock);
    tsearch(box, &boxes, compare_addresses);
    pthread_mutex_unlock(&lock);
    return box;
}

void weft_free_box(void *attribute) {
    pthread_mutex_lock(&lock);
    if (tdelete(attribute, &boxes, compare_addresses) != NULL) {
        free(attribute);
    }
    pthread_mutex_unlock(&lock);
}

MPI_Aint weft_attribute_value(int key, void *attribute) {
    if (key >= MPI_TAG_UB && key <= MPI_WIN_MODEL && key != MPI_WIN_BASE) {
        return key == MPI_WIN_SIZE ? *(MPI_Aint *) attribute : *(int *) attribute;
    }
    pthread_mutex_lock(&lock);
    MPI_Aint value = tfind(attribute, &boxes, compare_addresses) != NULL ? *(MPI_Aint *) attribute : (MPI_Aint) attribute;
    pthread_mutex_unlock(&lock);
    return value;
}

static void null_copy(int *object, int *key, MPI_Aint *extra_state, MPI_Aint *value, MPI_Aint *copy, int *flag, int *ierror) {
    *flag = false;
    *ierror = MPI_SUCCESS;
}

static void duplicate(int *object, int *key, MPI_Aint *extra_state, MPI_Aint *value, MPI_Aint *copy, int *flag, int *ierror) {
    *copy = *value;
    *flag = true;
    *ierror = MPI_SUCCESS;
}

EXPORT void mpi_dup_fn_(int *object, int *key, int *extra_state, int *value, int *copy, int *flag, int *ierror) {
    *copy = *value;
    *flag = true;
    *ierror = MPI_SUCCESS;
}

static void null_delete(int *object, int *key, MPI_Aint *value, MPI_Aint *extra_state, int *ierror) {
    *ierror = MPI_SUCCESS;
}

ALIAS(mpi_null_copy_fn_, null_copy);
ALIAS(mpi_comm_null_copy_fn_, null_copy);
ALIAS(mpi_type_null_copy_fn_, null_copy);
ALIAS(mpi_win_null_copy_fn_, null_copy);
ALIAS(mpi_comm_dup_fn_, duplicate);
ALIAS(mpi_type_dup_fn_, duplicate);
ALIAS(mpi_win_dup_fn_, duplicate);
ALIAS(mpi_null_delete_fn_, null_delete);
ALIAS(mpi_comm_null_delete_fn_, null_delete);
ALIAS(mpi_type_null_delete_fn_, null_delete);
ALIAS(mpi_win_null_delete_fn_, null_delete);

int weft_copy_attr_fn(void *object, int key, void *state, void *attribute, void **copy, int *flag) {
    struct key_state callbacks = *(struct key_state *) state;
    MPI_Aint value = weft_attribute_value(key, attribute);
    MPI_Aint copied = 0;
    int code = MPI_SUCCESS;
    callbacks.copy(&(int) {TO_FORTRAN(object)}, &key, &callbacks.extra_state, &value, &copied, flag, &code);
    *copy = code == MPI_SUCCESS && *flag ? weft_box(copied) : NULL;
    return code;
}

int weft_copy_fn(void *object, int key, void *state, void *attribute, void **copy, int *flag) {
    int code = weft_copy_attr_fn(object, key, state, attribute, copy, flag);
    MPI_Aint *box = *copy;
    if (box != NULL) {
        /* The callback has written the low half, whose sign counts. */
        *box = (int) *box;
    }
    return code;
}

int weft_delete_attr_fn(void *object, int key, void *attribute, void *state) {
    struct key_state callbacks = *(struct key_state *) state;
    MPI_Aint value = weft_attribute_value(key, attribute);
    int code = MPI_SUCCESS;
    callbacks.delete(&(int) {TO_FORTRAN(object)}, &key, &value, &callbacks.extra_state, &code);
    if (code == MPI_SUCCESS) {
        weft_free_box(attribute);
    }
    return code;
}
