/** The superclasses of {@code mpi.MPIException} and {@code mpi.Status}, and the class by which programs recognize MPJ Express. */
@NullMarked
package mpjdev;

import org.jspecify.annotations.NullMarked;
