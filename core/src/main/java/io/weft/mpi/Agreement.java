package io.weft.mpi;

/**
 * The outcome of {@link Communicator#agree}, which is the same on all ranks that survive.
 *
 * @param flags the bitwise and of what the survivors gave, or on an intercommunicator those of the other group
 * @param hasNewFailures whether a rank is dead that some survivor had not acknowledged
 */
public record Agreement(int flags, boolean hasNewFailures) {}
