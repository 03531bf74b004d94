/**
 * The mpiJava 1.2 API as MPJ Express has it, as a thin binding on {@code io.weft.mpi}. Start with {@link mpi.MPI}.
 *
 * <p>A buffer is a one-dimensional array and an offset into it. With {@link mpi.MPI#OBJECT} its elements are serializable
 * objects, or the rows of an array of more dimensions. Every error is an unchecked {@link mpi.MPIException}.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
