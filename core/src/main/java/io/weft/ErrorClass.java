package io.weft;

/** The kind of a {@link WeftException}, for programs that react to errors. Follows MPI's error classes. */
public enum ErrorClass {
    /** A buffer cannot be used: it is missing, read-only, freed, or belongs to another thread. */
    BUFFER,
    /** A count or an offset is negative or exceeds its buffer. */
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
    /** A setting is unknown or has an invalid value. */
    SETTING,
    /** No transport reaches a peer. */
    UNREACHABLE,
    /** A peer has failed or left. */
    PEER_FAILED,
    /** A receive from any rank may have lost its sender. The request is still active. */
    PEER_FAILED_PENDING,
    /** The communicator has been revoked. */
    REVOKED,
    /** The ranks wait for each other, or for one that has finalized. */
    DEADLOCK,
    /** The job is being ended. */
    ABORTED,
    /** The call is not allowed in the current state, for example because Weft is closed. */
    STATE,
    /** An address is malformed, or cannot be listened on. */
    ADDRESS,
    /** A listener rejected the connection. */
    REJECTED,
    /** A key to remote memory is malformed, wrong or revoked, or does not allow the access. */
    KEY,
    /** The operation was cancelled, or its endpoint or worker was closed by this side. */
    CANCELLED,
    /** A time limit has passed. */
    TIMED_OUT,
    /**
     * The thread was interrupted while it waited, and its flag stays set. A request or an operation can be awaited again. The message
     * says what has become of any other call.
     */
    INTERRUPTED,
    /** A request is active where it must not be, or the other way round. */
    REQUEST,
    /** A group does not fit the call. */
    GROUP,
    /** A communicator has no topology of the kind that the call needs, or a topology is malformed. */
    TOPOLOGY,
    /** The dimensions of a grid are malformed, or do not fit its ranks. */
    DIMENSIONS,
    /** Memory could not be allocated. */
    NO_MEMORY,
    /** Processes could not be started. */
    SPAWN,
    /** A port's name is malformed, or the port is closed. */
    PORT,
    /** No port is published under a name, or the name is already taken. */
    NAME,
    /** A window is closed, or not of the kind that the call needs. */
    WINDOW,
    /** An access is outside a window's bounds. */
    WINDOW_RANGE,
    /** A window was accessed outside an epoch, or its epochs were opened and closed in a wrong order. */
    WINDOW_SYNC,
    /** A file is closed. */
    FILE,
    /** The options for opening a file contradict each other. */
    FILE_MODE,
    /** A file's name is malformed, or does not name a file. */
    BAD_FILE,
    /** A file does not exist. */
    NO_SUCH_FILE,
    /** A file that was to be created already exists. */
    FILE_EXISTS,
    /** Permission is denied, by the system or by the options that a file was opened with. */
    ACCESS,
    /** A file or its file system is read-only. */
    READ_ONLY,
    /** A disk is full, or a quota used up. */
    NO_SPACE,
    /** Reading or writing failed in some other way. */
    IO,
    /** Weft does not support the operation. */
    UNSUPPORTED
}
