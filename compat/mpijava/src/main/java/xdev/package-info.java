/** The superclass of all errors of {@code mpi}, which programs for MPJ Express catch and import. */
@NullMarked
package xdev;

import org.jspecify.annotations.NullMarked;
