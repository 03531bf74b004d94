/*
 * Keeps gfortran from buffering standard output where that is a file, as it does not where it is a pipe. A crash cannot flush that
 * buffer safely. libgfortran reads the variable as it is loaded. The loader starts with the libraries that lie deepest, so this is one
 * of its own, which only libweft_fortran needs.
 */
#include <stdlib.h>

__attribute__((constructor)) static void unbuffer_standard_output(void) {
    setenv("GFORTRAN_UNBUFFERED_PRECONNECTED", "y", 0);
}
