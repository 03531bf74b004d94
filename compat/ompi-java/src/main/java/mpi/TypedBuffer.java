package mpi;

import org.jspecify.annotations.Nullable;

/** A buffer with a count and a datatype. The count is that of one rank's block if the buffer has one for each. */
record TypedBuffer(@Nullable Object buffer, int count, Datatype type) {}
