package io.weft;

/** The kind of a {@link WeftException}, for programs that react to errors. Follows MPI's error classes. */
public enum ErrorClass {
    /** A buffer cannot be used: it is missing, read-only, freed, or belongs to another thread. */
    BUFFER,
    /** A count or an offset is negative or lies beyond its buffer. */
    COUNT,
    /** Elements of one type were given where another was expected. */
    TYPE,
    /** A tag is negative. */
    TAG,
    /** A communicator is closed or unusable. */
    COMMUNICATOR,
    /** A rank does not exist. */
    RANK,
    /** The root of a collective does not exist. */
    ROOT,
    /** A reduction is not defined for the type of its elements. */
    OPERATION,
    /** Some other argument is wrong. */
    ARGUMENT,
    /** A message was longer than the buffer that received it. */
    TRUNCATED,
    /** Ranks called different collectives, or gave them different roots or sizes. */
    MISMATCH,
    /** An object could not be serialized, or was refused on arrival. */
    SERIALIZATION,
    /** A setting is unknown or has a value that makes no sense. */
    SETTING,
    /** No transport leads to a peer. */
    UNREACHABLE,
    /** A peer has failed or left. */
    PEER_FAILED,
    /** The job is being ended. */
    ABORTED,
    /** The call is not allowed now: Weft is closed, or another thread is using the rank. */
    STATE,
    /** An address is malformed, or cannot be listened on. */
    ADDRESS,
    /** A listener turned the connection down. */
    REJECTED,
    /** A key to remote memory is malformed, wrong or revoked, or does not allow the access. */
    KEY,
    /** The operation was cancelled, or its endpoint or worker was closed by this side. */
    CANCELLED,
    /** A time limit has passed. */
    TIMED_OUT,
    /** The thread was interrupted while it waited. It still is, and the operation goes on. */
    INTERRUPTED
}
