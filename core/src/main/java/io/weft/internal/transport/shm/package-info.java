/** The transport between processes of one machine: rings in mapped files, a futex, and cross-memory reads. */
@NullMarked
package io.weft.internal.transport.shm;

import org.jspecify.annotations.NullMarked;
