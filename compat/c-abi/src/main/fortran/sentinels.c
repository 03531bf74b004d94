/* MPI_IN_PLACE and its kin. In Fortran each is a variable in a common block of its own, and is known by its address. */
#include "bindings.h"

/*
 * The linker prefers a block with a value to the empty one of a program, so there is only one. It warns if that is aligned less
 * than the program's, or has another size.
 */
#define COMMON(type, name, length) EXPORT _Alignas(64) type weft_##name##_[length] = {1}

COMMON(int, bottom, 1);
COMMON(int, in_place, 1);
COMMON(int, buffer_automatic, 1);
COMMON(int, status_ignore, MPI_F_STATUS_SIZE);
COMMON(int, statuses_ignore, MPI_F_STATUS_SIZE);
COMMON(int, f08_status_ignore, MPI_F_STATUS_SIZE);
COMMON(int, f08_statuses_ignore, MPI_F_STATUS_SIZE);
COMMON(int, errcodes_ignore, 1);
COMMON(int, unweighted, 1);
COMMON(int, weights_empty, 1);
COMMON(char, argv_null, 1);
COMMON(char, argvs_null, 1);

void *weft_address(void *buffer) {
    if (buffer == weft_in_place_) {
        return MPI_IN_PLACE;
    }
    if (buffer == weft_bottom_) {
        return MPI_BOTTOM;
    }
    return buffer == weft_buffer_automatic_ ? MPI_BUFFER_AUTOMATIC : buffer;
}

void *weft_detached(void *buffer) {
    return buffer == MPI_BUFFER_AUTOMATIC ? weft_buffer_automatic_ : buffer;
}

/* Programs mix up the singular and the plural, which are equal in C. */
void *weft_status(void *status) {
    bool ignored = status == weft_status_ignore_ || status == weft_statuses_ignore_
        || status == weft_f08_status_ignore_ || status == weft_f08_statuses_ignore_;
    return ignored ? MPI_STATUS_IGNORE : status;
}

void *weft_integers(void *array) {
    if (array == weft_errcodes_ignore_) {
        return MPI_ERRCODES_IGNORE;
    }
    if (array == weft_unweighted_) {
        return MPI_UNWEIGHTED;
    }
    return array == weft_weights_empty_ ? MPI_WEIGHTS_EMPTY : array;
}

void *weft_arguments(void *arguments) {
    return arguments == weft_argv_null_ || arguments == weft_argvs_null_ ? MPI_ARGV_NULL : arguments;
}
