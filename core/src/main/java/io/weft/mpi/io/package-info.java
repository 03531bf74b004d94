/** Files that ranks read and write together, which is MPI-IO: start with {@link io.weft.mpi.io.ParallelFile}. */
@NullMarked
package io.weft.mpi.io;

import org.jspecify.annotations.NullMarked;
