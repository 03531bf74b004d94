/** The fast path for a team whose members share memory: each writes to its own slots and reads those of the others, and send no messages. */
@NullMarked
package io.weft.internal.collective.shm;

import org.jspecify.annotations.NullMarked;
