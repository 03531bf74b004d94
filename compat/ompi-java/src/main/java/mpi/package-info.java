/**
 * The Java API of Open MPI 5.0, as a thin binding on {@code io.weft.mpi}. Start with {@link mpi.MPI}.
 *
 * <p>A buffer is a one-dimensional primitive array or an NIO buffer, direct or not. A buffer's position and limit are
 * ignored; {@link mpi.MPI#slice(int[], int)} gives an offset.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
