/*
 * The buffers of mpi_f08. MPI treats an array section as if its elements followed each other, so a section with gaps is copied to
 * memory in which they do. Only the bytes that MPI has changed are copied back: while a request is pending, the program may change
 * the elements that its count and datatype leave out.
 */
#include <stdlib.h>
#include <string.h>

#include "bindings.h"

enum { MOST_DIMENSIONS = 15 };

/* CFI_cdesc_t of ISO_Fortran_binding.h, as gfortran and flang lay it out. They order and code the type differently, but never as 0. */
struct iso_descriptor {
    char *first;
    size_t element_size;
    int version;
    uint8_t rank;
    uint8_t type_and_attribute[3];
    struct {
        ptrdiff_t lower_bound, extent, byte_stride;
    } dimensions[];
};

/* What gfortran passes to a procedure without BIND(C). The high bytes of its element size, which are 0, lie where the other has its type. */
struct gnu_descriptor {
    char *first;
    size_t offset;
    size_t element_size;
    int version;
    uint8_t rank;
    uint8_t type_and_attribute[3];
    ptrdiff_t span;
    struct {
        ptrdiff_t stride, lower_bound, upper_bound;
    } dimensions[];
};

/* Runs of bytes, repeated in each dimension. A contiguous array is one run, and has no dimension. */
struct layout {
    char *first;
    size_t run;
    int rank;
    struct dimension {
        ptrdiff_t extent, stride;
    } dimensions[MOST_DIMENSIONS];
};

struct weft_section {
    struct weft_section *next;
    struct layout layout;
    size_t size;
    bool is_written;
    /* If MPI may write to the copy, a second one follows, with the bytes that the section is known to have. */
    _Alignas(max_align_t) char copy[];
};

static bool is_iso(const struct iso_descriptor *descriptor) {
    const uint8_t *type = descriptor->type_and_attribute;
    return (type[0] | type[1] | type[2]) != 0;
}

void *weft_first_element(const void *descriptor) {
    return weft_address(*(void *const *) descriptor);
}

size_t weft_element_size(const void *descriptor) {
    const struct iso_descriptor *iso = descriptor;
    const struct gnu_descriptor *gnu = descriptor;
    return is_iso(iso) ? iso->element_size : gnu->element_size;
}

static struct dimension dimension_of(const void *descriptor, int index) {
    const struct iso_descriptor *iso = descriptor;
    const struct gnu_descriptor *gnu = descriptor;
    if (is_iso(iso)) {
        return (struct dimension) {iso->dimensions[index].extent, iso->dimensions[index].byte_stride};
    }
    ptrdiff_t extent = gnu->dimensions[index].upper_bound - gnu->dimensions[index].lower_bound + 1;
    return (struct dimension) {extent, gnu->dimensions[index].stride * (ptrdiff_t) gnu->element_size};
}

static bool has_gaps(const void *descriptor, struct layout *layout) {
    const struct iso_descriptor *iso = descriptor;
    const struct gnu_descriptor *gnu = descriptor;
    int rank = is_iso(iso) ? iso->rank : gnu->rank;
    layout->first = iso->first;
    layout->run = weft_element_size(descriptor);
    layout->rank = 0;
    for (int i = 0; i < rank && layout->first != NULL; i++) {
        struct dimension next = dimension_of(descriptor, i);
        if (next.extent <= 0) {
            /* It is empty, or of assumed size. */
            return false;
        }
        if (layout->rank == 0 && next.stride == (ptrdiff_t) layout->run) {
            layout->run *= next.extent;
        } else if (next.extent > 1) {
            layout->dimensions[layout->rank++] = next;
        }
    }
    return layout->rank > 0;
}

/* The sizes that the compiler knows become a load and a store. */
static void copy_run(char *to, const char *from, size_t bytes) {
    if (bytes == sizeof(double)) {
        memcpy(to, from, sizeof(double));
    } else if (bytes == sizeof(float)) {
        memcpy(to, from, sizeof(float));
    } else {
        memcpy(to, from, bytes);
    }
}

/* A partitioned receive may be writing the copy meanwhile, so each byte of it is read once. */
static void copy_changes(char *run, const volatile char *copy, char *known, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) {
        char byte = copy[i];
        if (byte != known[i]) {
            known[i] = byte;
            run[i] = byte;
        }
    }
}

/* Returns the place in the copy that follows the part. */
static char *copy_part(struct weft_section *section, int dimension, char *part, char *copy, bool inwards) {
    size_t run = section->layout.run;
    struct dimension repeats = section->layout.dimensions[dimension];
    for (ptrdiff_t i = 0; i < repeats.extent; i++, part += repeats.stride) {
        if (dimension > 0) {
            copy = copy_part(section, dimension - 1, part, copy, inwards);
            continue;
        }
        if (inwards) {
            copy_run(copy, part, run);
        } else {
            copy_changes(part, copy, copy + section->size, run);
        }
        copy += run;
    }
    return copy;
}

static void copy_in(struct weft_section *section) {
    copy_part(section, section->layout.rank - 1, section->layout.first, section->copy, true);
    if (section->is_written) {
        memcpy(section->copy + section->size, section->copy, section->size);
    }
}

void weft_copy_in(struct weft_section *sections) {
    for (struct weft_section *section = sections; section != NULL; section = section->next) {
        copy_in(section);
    }
}

void weft_copy_out(struct weft_section *sections) {
    for (struct weft_section *section = sections; section != NULL; section = section->next) {
        if (section->is_written) {
            copy_part(section, section->layout.rank - 1, section->layout.first, section->copy, false);
        }
    }
}

bool weft_is_written(const struct weft_section *sections) {
    return sections != NULL && (sections->is_written || weft_is_written(sections->next));
}

void weft_free_sections(struct weft_section *sections) {
    if (sections != NULL) {
        weft_free_sections(sections->next);
        free(sections);
    }
}

void *weft_buffer(struct weft_scope *scope, const void *descriptor, bool is_written) {
    struct layout layout;
    if (!has_gaps(descriptor, &layout)) {
        return weft_address(layout.first);
    }
    size_t size = layout.run;
    for (int i = 0; i < layout.rank; i++) {
        size *= layout.dimensions[i].extent;
    }
    struct weft_section *section = weft_reallocate(NULL, sizeof *section + (is_written ? 2 : 1) * size);
    *section = (struct weft_section) {scope->sections, layout, size, is_written};
    scope->sections = section;
    copy_in(section);
    return section->copy;
}

void *weft_contiguous(struct weft_scope *scope, const void *descriptor) {
    struct layout layout;
    if (has_gaps(descriptor, &layout)) {
        weft_refuse(scope, MPI_ERR_BUFFER, "the array section has gaps, and this call needs a contiguous one");
    }
    return weft_address(layout.first);
}

static bool holds(const struct weft_section *section, MPI_Count count, MPI_Datatype datatype) {
    MPI_Count lower_bound = 0;
    MPI_Count extent = 0;
    MPI_Count true_extent = 0;
    if (PMPI_Type_get_extent_c(datatype, &lower_bound, &extent) == MPI_SUCCESS) {
        PMPI_Type_get_true_extent_c(datatype, &lower_bound, &true_extent);
    }
    MPI_Count last = lower_bound + (count - 1) * extent;
    MPI_Count lowest = last < lower_bound ? last : lower_bound;
    MPI_Count highest = last < lower_bound ? lower_bound : last;
    return true_extent == 0 || (lowest >= 0 && highest + true_extent <= (MPI_Count) section->size);
}

void weft_check_size(struct weft_scope *scope, const void *buffer, MPI_Count count, int datatype) {
    for (struct weft_section *section = scope->sections; section != NULL; section = section->next) {
        if (section->copy == buffer && count > 0 && TO_C(datatype) != MPI_DATATYPE_NULL && !holds(section, count, TO_C(datatype))) {
            weft_refuse(scope, MPI_ERR_BUFFER, "the count and the datatype reach outside the array section");
        }
    }
}

/* A one-sided access has no request that could keep its copies. In Weft, a request of any epoch waits for all accesses to its target. */
int weft_complete_access(int target, int win) {
    MPI_Request request;
    int code = PMPI_Rget(MPI_BOTTOM, 0, MPI_BYTE, target, 0, 0, MPI_BYTE, TO_C(win), &request);
    return code == MPI_SUCCESS ? PMPI_Wait(&request, MPI_STATUS_IGNORE) : code;
}
