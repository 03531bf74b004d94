/**
 * Jobs whose ranks are threads of one JVM, as in {@code Mpi.run}, and the singleton job of a process that no launcher
 * has started. Uses the parent package, the monitor, and the package {@code launcher} to spawn.
 */
@NullMarked
package io.weft.internal.bootstrap.threads;

import org.jspecify.annotations.NullMarked;
