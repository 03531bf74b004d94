/**
 * MPI for Java. {@link io.weft.mpi.Mpi} starts a rank or a job of threads, and {@link io.weft.mpi.Communicator} has the
 * calls. This layer checks arguments and gives them MPI's meaning; the algorithms are in the layers below.
 */
@NullMarked
package io.weft.mpi;

import org.jspecify.annotations.NullMarked;
