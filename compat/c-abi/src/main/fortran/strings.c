/* A string of Fortran has a length and is filled with blanks. One of C ends with a null. */
#include <string.h>

#include "bindings.h"

/* No string of UTF-8 begins with it. */
static const char UNWRITTEN = (char) 0xff;

static size_t trimmed_length(const char *string, size_t length) {
    while (length > 0 && string[length - 1] == ' ') {
        length--;
    }
    return length;
}

char *weft_string(struct weft_scope *scope, const char *string, size_t length, bool keeps_leading_blanks) {
    size_t end = trimmed_length(string, length);
    size_t start = 0;
    while (!keeps_leading_blanks && start < end && string[start] == ' ') {
        start++;
    }
    char *converted = memcpy(weft_temporary(scope, end - start + 1), string + start, end - start);
    converted[end - start] = '\0';
    return converted;
}

static char **list(struct weft_scope *scope, const char *strings, size_t length, int count, int stride) {
    char **converted = weft_temporary(scope, (count + 1) * sizeof *converted);
    for (int i = 0; i < count; i++) {
        converted[i] = weft_string(scope, strings + i * length * stride, length, false);
    }
    converted[count] = NULL;
    return converted;
}

char **weft_strings(struct weft_scope *scope, const char *strings, size_t length, int count) {
    return list(scope, strings, length, count > 0 ? count : 0, 1);
}

/* The list has every stride-th string up to one that is blank. Away from the root the stride is 0, and nothing is read. */
char **weft_argument_list(struct weft_scope *scope, char *strings, size_t length, int stride) {
    if (stride <= 0 || weft_arguments(strings) == MPI_ARGV_NULL) {
        return MPI_ARGV_NULL;
    }
    int count = 0;
    while (trimmed_length(strings + count * length * stride, length) > 0) {
        count++;
    }
    return list(scope, strings, length, count, stride);
}

/* A program's arguments are a row of the array. */
char ***weft_argument_lists(struct weft_scope *scope, char *strings, size_t length, int count) {
    if (count <= 0 || weft_arguments(strings) == MPI_ARGVS_NULL) {
        return MPI_ARGVS_NULL;
    }
    char ***lists = weft_temporary(scope, count * sizeof *lists);
    for (int i = 0; i < count; i++) {
        lists[i] = weft_argument_list(scope, strings + i * length, length, count);
    }
    return lists;
}

/* C may write more than the program's variable holds. The library's version is the longest string of MPI. */
char *weft_string_room(struct weft_scope *scope, size_t length) {
    char *room = weft_temporary(scope, length + MPI_MAX_LIBRARY_VERSION_STRING);
    room[0] = UNWRITTEN;
    return room;
}

void weft_return_string(char *string, size_t length, const char *room) {
    if (room[0] != UNWRITTEN) {
        size_t used = strnlen(room, length);
        memcpy(string, room, used);
        memset(string + used, ' ', length - used);
    }
}

int weft_at_most(int count, size_t length) {
    return count > 0 && (size_t) count > length ? (int) length : count;
}
