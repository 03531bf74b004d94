package io.weft.mpi;

import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.memory.access.Span;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A buffer of the current call: its bytes, and the type that its counts are in. */
final class Argument {
    final Span span = new Span();
    ElementType type = ElementType.BYTE;
    int signature;
    boolean missing;

    /** Whether it is known to be an array, which is always usable. */
    boolean plain;

    Argument aim(@Nullable Object memory, BufferViews views) {
        missing = memory == null;
        if (memory instanceof Buf buffer) {
            return aim(buffer);
        }
        return memory == null ? aim(Buf.EMPTY) : aimAtRaw(memory, views);
    }

    private Argument aim(Buf buffer) {
        span.aim(buffer);
        plain = !missing && buffer.storage().getClass().isArray();
        return as(buffer.type());
    }

    private Argument aimAtRaw(Object memory, BufferViews views) {
        if (memory instanceof byte[] array) {
            return aim(array, ElementType.BYTE, array.length);
        } else if (memory instanceof double[] array) {
            return aim(array, ElementType.DOUBLE, array.length);
        } else if (memory instanceof int[] array) {
            return aim(array, ElementType.INT, array.length);
        } else if (memory instanceof long[] array) {
            return aim(array, ElementType.LONG, array.length);
        } else if (memory instanceof float[] array) {
            return aim(array, ElementType.FLOAT, array.length);
        } else if (memory instanceof short[] array) {
            return aim(array, ElementType.SHORT, array.length);
        } else if (memory instanceof char[] array) {
            return aim(array, ElementType.CHAR, array.length);
        } else if (memory instanceof boolean[] array) {
            return aim(array, ElementType.BOOLEAN, array.length);
        } else if (memory instanceof Buffer buffer) {
            return aim(views.of(buffer));
        }
        return aim(memory, ElementType.BYTE, ((MemorySegment) memory).byteSize());
    }

    private Argument aim(Object storage, ElementType elements, long count) {
        span.aim(storage, 0, count * elements.size());
        plain = storage.getClass().isArray();
        return as(elements);
    }

    // A store of a reference is dear, and the type is mostly that of the call before.
    private Argument as(ElementType elements) {
        if (type != elements) {
            type = elements;
        }
        signature = Signatures.of(elements);
        return this;
    }

    /** Aims at a part of another argument, which may be this one. */
    void aimWithin(Argument other, long position, long bytes) {
        span.aimWithin(other.span, position, bytes);
        type = other.type;
        missing = other.missing;
        plain = other.plain;
    }

    /** Moves to a copy of the bytes, for when they are about to be overwritten. */
    void detach() {
        MemorySegment copy = MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(bytes(), Long.BYTES))]);
        span.read(0, copy, 0, bytes());
        span.aim(copy, 0, bytes());
    }

    long bytes() {
        return span.bytes();
    }

    long count() {
        return span.bytes() / type.size();
    }

    @Override
    public String toString() {
        return Signatures.amount(bytes(), type);
    }
}
