/**
 * One-sided communication: start with {@link io.weft.mpi.window.Window}. It synchronizes by the calls of {@code io.weft.mpi}, and its accesses are those of the
 * remote-memory layer.
 */
@NullMarked
package io.weft.mpi.window;

import org.jspecify.annotations.NullMarked;
