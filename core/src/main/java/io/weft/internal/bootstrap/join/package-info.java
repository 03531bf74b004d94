/** Makes a job of JVMs that something else has started, for {@code Mpi.join}. Uses the package {@code peer}. */
@NullMarked
package io.weft.internal.bootstrap.join;

import org.jspecify.annotations.NullMarked;
