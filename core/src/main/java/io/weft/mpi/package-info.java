/**
 * MPI for Java. {@link io.weft.mpi.Mpi} starts a rank or a job of threads, and {@link io.weft.mpi.Communicator} has the
 * calls. This floor checks arguments and gives them MPI's meaning; the algorithms are in the floors below.
 */
@NullMarked
package io.weft.mpi;

import org.jspecify.annotations.NullMarked;
