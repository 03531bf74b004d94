/**
 * Generates the Fortran bindings from MPI's table of C functions when the module is built: {@code mpif.h}, the source of the modules
 * {@code mpi} and {@code mpi_f08}, and the entry points in C that convert the arguments and call {@code libmpi_abi}. None of it runs in
 * a job. The templates and the conversions are in {@code src/main/fortran}.
 */
@NullMarked
package io.weft.c.fortran;

import org.jspecify.annotations.NullMarked;
