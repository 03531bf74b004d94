package io.weft.mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.buffer.TypeMatching;
import io.weft.internal.datatype.TypeSignature;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.ElementType;
import java.lang.reflect.Array;
import java.util.OptionalLong;

/** What a receive got, or what a probe found. */
public final class Status {
    static final Status EMPTY = new Status(Mpi.ANY_SOURCE, Mpi.ANY_TAG, ElementType.BYTE, 0);
    static final Status FROM_NOBODY = new Status(Mpi.PROC_NULL, Mpi.ANY_TAG, ElementType.BYTE, 0);
    static final Status CANCELLED = new Status(Mpi.ANY_SOURCE, Mpi.ANY_TAG, ElementType.BYTE, 0);

    final int source;
    final int tag;
    final ElementType type;
    final long byteSize;
    final int signature;

    Status(int source, int tag, ElementType type, long byteSize) {
        this(source, tag, type, byteSize, Signatures.of(type));
    }

    Status(int source, int tag, ElementType type, long byteSize, int signature) {
        this.signature = signature;
        this.source = source;
        this.tag = tag;
        this.type = type;
        this.byteSize = byteSize;
    }

    /** Makes a status, such as for {@link Communicator#requestOf}. */
    public static Status of(int source, int tag, ElementType type, long byteSize) {
        return new Status(source, tag, requireNonNull(type), byteSize);
    }

    /** Tells whether the request was cancelled, and so moved nothing. */
    public boolean isCancelled() {
        return equals(CANCELLED);
    }

    /** Returns the sender's rank in the communicator. The status of a send has {@link Mpi#ANY_SOURCE}. */
    public int source() {
        return source;
    }

    /** Returns the message's tag. */
    public int tag() {
        return tag;
    }

    /** Returns the type that {@link #count()} is in: the receive buffer's, or after a probe the sender's. */
    public ElementType elementType() {
        return type;
    }

    /** Returns the type that the sender gave, which differs from {@link #elementType()} only if one of the two is {@code byte}. */
    public ElementType sentElementType() {
        return Signatures.typeOf(signature);
    }

    /** Returns the number of whole elements in the message. {@link #count(Class)} counts records. */
    public long count() {
        return byteSize / type.byteSize();
    }

    /** Returns the number of items of a datatype in the message, unless it ends inside one. {@link Datatype#elementsIn} counts elements. */
    public OptionalLong count(Datatype items) {
        if (byteSize == 0) {
            return OptionalLong.of(0);
        }
        return items.byteSize() > 0 && byteSize % items.byteSize() == 0
                ? OptionalLong.of(byteSize / items.byteSize())
                : OptionalLong.empty();
    }

    /**
     * Returns the number of {@linkplain Buf#ofRecords records} in the message.
     *
     * @throws WeftException if the message does not consist of whole records with the components of this class
     */
    public long count(Class<? extends Record> recordType) {
        Buf none = ArrayCalls.view(Array.newInstance(recordType, 0));
        long unit = none.datatype().byteSize();
        if (byteSize % unit != 0
                || (byteSize > 0 && !TypeSignature.match(signature, TypeMatching.word(none, byteSize)))) {
            throw new WeftException(
                    ErrorClass.TYPE,
                    "the message of " + this + " does not consist of " + recordType.getSimpleName() + "s");
        }
        return byteSize / unit;
    }

    /** Returns the size of the message in bytes. */
    public long byteSize() {
        return byteSize;
    }

    @Override
    public String toString() {
        return Signatures.amount(byteSize, type) + " from rank " + source + " with tag " + tag;
    }
}
