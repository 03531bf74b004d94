/** The superclass of {@code mpi.MPIException}, which programs for MPJ Express catch and import. */
@NullMarked
package mpjdev;

import org.jspecify.annotations.NullMarked;
