package io.weft.c;

import io.weft.internal.binding.TypeWarning;
import io.weft.internal.tag.TruncationException;
import io.weft.memory.ElementType;
import io.weft.mpi.Status;
import java.lang.foreign.MemorySegment;

/**
 * C's {@code MPI_Status}, and the functions on it.
 *
 * <pre>
 *  source:32 | tag:32 | error:32 | cancelled:32 | bytes:64 | unused:64
 * </pre>
 */
final class Statuses {
    static final int BYTES = 32;
    private static final int SOURCE = 0;
    private static final int TAG = 1;
    private static final int ERROR = 2;
    private static final int CANCELLED = 3;
    private static final int SIZE_AMONG_LONGS = 2;
    private static final TypeWarning WARNING = new TypeWarning();

    private Statuses() {}

    /** Returns one of an array, which may be {@code MPI_STATUSES_IGNORE}. */
    static long at(long statuses, int index) {
        return statuses == Abi.STATUSES_IGNORE ? Abi.STATUS_IGNORE : statuses + (long) index * BYTES;
    }

    /** The error stays as it is, since only a call for several requests may set it. */
    static void store(Status value, long status) {
        if (status != Abi.STATUS_IGNORE) {
            set(status, value.source(), value.tag(), value.byteSize());
            statusSetCancelled(status, value.isCancelled());
        }
    }

    static void store(int source, int tag, long bytes, long status) {
        if (status != Abi.STATUS_IGNORE) {
            set(status, source, tag, bytes);
            statusSetCancelled(status, false);
        }
    }

    /** Describes the message of a receive that has failed only because its buffer was too short. */
    static void storeIfTruncated(RuntimeException failure, long status) {
        if (failure instanceof TruncationException message) {
            store(message.source, message.tag, message.bytes, status);
        }
    }

    static void storeEmpty(long status) {
        if (status != Abi.STATUS_IGNORE) {
            set(status, Abi.ANY_SOURCE, Abi.ANY_TAG, 0);
            statusSetCancelled(status, false);
            statusSetError(status, Abi.SUCCESS);
        }
    }

    /** Stores the status of a receive, and warns if its elements are not of the expected type. */
    static void storeReceived(Status value, ElementType expected, long status) {
        if (TypeWarning.isMismatch(value, expected)) {
            WARNING.warnOnce(World.mpi().world().rank(), value, expected);
        }
        store(value, status);
    }

    /** Fortran's two forms of a status have the same layout. */
    static void copy(long from, long to) {
        MemorySegment.copy(C.MEMORY, C.checked(from), C.MEMORY, C.checked(to), BYTES);
    }

    static long getCount(long status, Type type) {
        return Status.of(0, 0, ElementType.BYTE, bytes(status))
                .count(type.datatype)
                .orElse(Abi.UNDEFINED);
    }

    static long getElements(long status, Type type) {
        return type.elementsIn(bytes(status)).orElse(Abi.UNDEFINED);
    }

    static void statusSetElements(long status, Type type, long elements) {
        Cell.ofLongs(status).set(SIZE_AMONG_LONGS, type.bytesOf(elements));
    }

    static boolean testCancelled(long status) {
        return Cell.ofInts(status).get(CANCELLED) != 0;
    }

    static void statusSetCancelled(long status, boolean cancelled) {
        Cell.ofInts(status).set(CANCELLED, cancelled ? 1 : 0);
    }

    static long statusGetSource(long status) {
        return Cell.ofInts(status).get(SOURCE);
    }

    static long statusGetTag(long status) {
        return Cell.ofInts(status).get(TAG);
    }

    static long statusGetError(long status) {
        return Cell.ofInts(status).get(ERROR);
    }

    static void statusSetSource(long status, int source) {
        Cell.ofInts(status).set(SOURCE, source);
    }

    static void statusSetTag(long status, int tag) {
        Cell.ofInts(status).set(TAG, tag);
    }

    static void statusSetError(long status, int code) {
        Cell.ofInts(status).set(ERROR, code);
    }

    private static long bytes(long status) {
        return Cell.ofLongs(status).get(SIZE_AMONG_LONGS);
    }

    private static void set(long status, int source, int tag, long bytes) {
        statusSetSource(status, source);
        statusSetTag(status, tag);
        Cell.ofLongs(status).set(SIZE_AMONG_LONGS, bytes);
    }
}
