/*
 * Requests whose buffers are copies of array sections. A section is copied in at each start, and out when the request completes.
 * Fortran knows such a request by a handle of its own, which C refuses, since a completion in C would not copy the section out.
 */
#include <pthread.h>
#include <stdlib.h>

#include "bindings.h"

/* Weft's handles index a table, and so stay far below this. */
enum { FIRST_HANDLE = 1 << 30, NONE = -1 };

struct entry {
    MPI_Request request;
    struct weft_section *sections;
    /* The next in the list of vacant or of freed entries. */
    int next;
};

/* It guards the rest, and the copies. No function of MPI is called under it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct entry *entries;
static int capacity;
static int first_vacant = NONE;

/* The sends that the program has freed while they were active. */
static int first_freed = NONE;

static void push(int *list, int index) {
    entries[index].next = *list;
    *list = index;
}

/* The sections are null unless the handle is one of these. */
static struct entry find(int handle) {
    struct entry found = {TO_C(handle), NULL, NONE};
    if (handle >= FIRST_HANDLE) {
        pthread_mutex_lock(&lock);
        if (handle - FIRST_HANDLE < capacity && entries[handle - FIRST_HANDLE].sections != NULL) {
            found = entries[handle - FIRST_HANDLE];
        }
        pthread_mutex_unlock(&lock);
    }
    return found;
}

static void copy(void (*direction)(struct weft_section *), int handle) {
    struct weft_section *sections = find(handle).sections;
    if (sections != NULL) {
        pthread_mutex_lock(&lock);
        direction(sections);
        pthread_mutex_unlock(&lock);
    }
}

static void retire(int handle) {
    copy(weft_copy_out, handle);
    pthread_mutex_lock(&lock);
    weft_free_sections(entries[handle - FIRST_HANDLE].sections);
    entries[handle - FIRST_HANDLE].sections = NULL;
    push(&first_vacant, handle - FIRST_HANDLE);
    pthread_mutex_unlock(&lock);
}

static bool has_ended(MPI_Request request) {
    int flag = false;
    return PMPI_Request_get_status(request, &flag, MPI_STATUS_IGNORE) != MPI_SUCCESS || flag;
}

static void keep_until_ended(int handle) {
    pthread_mutex_lock(&lock);
    push(&first_freed, handle - FIRST_HANDLE);
    pthread_mutex_unlock(&lock);
}

static void retire_freed_sends(void) {
    pthread_mutex_lock(&lock);
    int index = first_freed;
    first_freed = NONE;
    pthread_mutex_unlock(&lock);
    while (index != NONE) {
        struct entry send = find(FIRST_HANDLE + index);
        if (has_ended(send.request)) {
            PMPI_Request_free(&send.request);
            retire(FIRST_HANDLE + index);
        } else {
            keep_until_ended(FIRST_HANDLE + index);
        }
        index = send.next;
    }
}

static void grow(void) {
    int old_capacity = capacity;
    capacity = 2 * capacity + 1;
    entries = weft_reallocate(entries, capacity * sizeof *entries);
    for (int index = old_capacity; index < capacity; index++) {
        entries[index].sections = NULL;
        push(&first_vacant, index);
    }
}

int weft_new_request(struct weft_scope *scope, MPI_Request request) {
    if (scope->sections == NULL || request == MPI_REQUEST_NULL) {
        return TO_FORTRAN(request);
    }
    retire_freed_sends();
    pthread_mutex_lock(&lock);
    if (first_vacant == NONE) {
        grow();
    }
    int index = first_vacant;
    first_vacant = entries[index].next;
    entries[index] = (struct entry) {request, scope->sections, NONE};
    pthread_mutex_unlock(&lock);
    scope->sections = NULL;
    return FIRST_HANDLE + index;
}

MPI_Request *weft_requests(struct weft_scope *scope, const int *requests, int count) {
    MPI_Request *converted = weft_temporary(scope, (count > 0 ? count : 0) * sizeof *converted);
    for (int i = 0; i < count; i++) {
        converted[i] = find(requests[i]).request;
    }
    return converted;
}

void weft_start_requests(const int *requests, int count) {
    for (int i = 0; i < count; i++) {
        copy(weft_copy_in, requests[i]);
    }
}

/* It stores only what has changed, since a request that is only looked at may be a constant. */
void weft_return_requests(int *requests, const MPI_Request *converted, int count) {
    for (int i = 0; i < count; i++) {
        struct entry known = find(requests[i]);
        if (converted[i] != known.request) {
            if (known.sections != NULL) {
                retire(requests[i]);
            }
            requests[i] = TO_FORTRAN(converted[i]);
        } else if (weft_is_written(known.sections) && has_ended(known.request)) {
            copy(weft_copy_out, requests[i]);
        }
    }
}

void weft_return_partitions(int request) {
    copy(weft_copy_out, request);
}

int weft_free_request(struct weft_scope *scope, int (*free_request)(MPI_Request *), int *request) {
    struct entry known = find(*request);
    if (known.sections == NULL || has_ended(known.request)) {
        int code = free_request(&known.request);
        weft_return_requests(request, &known.request, 1);
        return code;
    }
    if (weft_is_written(known.sections)) {
        weft_refuse(scope, MPI_ERR_REQUEST, "the request is still receiving into an array section with gaps; wait for it instead");
        PMPI_Comm_call_errhandler(MPI_COMM_WORLD, scope->refusal);
        return scope->refusal;
    }
    keep_until_ended(*request);
    *request = TO_FORTRAN(MPI_REQUEST_NULL);
    return MPI_SUCCESS;
}
