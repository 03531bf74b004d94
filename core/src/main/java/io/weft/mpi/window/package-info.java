/**
 * One-sided communication: start with {@link io.weft.mpi.window.Window}. It is built on the exported calls of
 * {@code io.weft.mpi}, which synchronize, and on a worker with a progress thread, which serves accesses while the
 * program computes.
 */
@NullMarked
package io.weft.mpi.window;

import org.jspecify.annotations.NullMarked;
