/**
 * OpenSHMEM 1.6: start with {@link io.weft.shmem.Shmem}. Accesses use the same remote memory layer as MPI's windows, and teams use
 * the collectives of {@code io.weft.mpi}.
 */
@NullMarked
package io.weft.shmem;

import org.jspecify.annotations.NullMarked;
