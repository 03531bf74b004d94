package io.weft.mpi;

import io.weft.internal.buffer.Reducer;
import io.weft.internal.buffer.Reductions;
import io.weft.internal.buffer.Span;
import io.weft.internal.buffer.TypeMatching;
import io.weft.internal.datatype.TypeSignature;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A buffer of the current call: its bytes, and the type that its counts are in. */
final class Argument {
    final Span span = new Span();
    ElementType type = ElementType.BYTE;
    int signature;

    /** Null while the items are the elements. */
    @Nullable
    Datatype items;

    /** Null while the element type says it all. */
    @Nullable
    TypeSignature itemTypes;

    /** Does the copy of the last {@link #detach} again, for a collective that is started more than once. */
    @Nullable
    Runnable refresh;

    boolean missing;

    /** Whether it is known to be an array, which is always usable. */
    boolean plain;

    private boolean untyped;

    Argument wrap(@Nullable Object memory, BufferViews views) {
        missing = memory == null;
        if (memory instanceof Buf buffer) {
            return wrap(buffer);
        }
        return memory == null ? wrap(Buf.EMPTY) : wrapRaw(memory, views);
    }

    Argument wrap(Buf buffer) {
        span.wrap(buffer);
        plain = !missing && buffer.base().getClass().isArray();
        untyped = !buffer.isTyped();
        return as(
                buffer.elementType(),
                buffer.hasDatatype() ? buffer.datatype() : null,
                TypeMatching.signatureOf(buffer));
    }

    private Argument wrapRaw(Object memory, BufferViews views) {
        if (memory instanceof byte[] array) {
            return wrap(array, ElementType.BYTE, array.length);
        } else if (memory instanceof double[] array) {
            return wrap(array, ElementType.DOUBLE, array.length);
        } else if (memory instanceof int[] array) {
            return wrap(array, ElementType.INT, array.length);
        } else if (memory instanceof long[] array) {
            return wrap(array, ElementType.LONG, array.length);
        } else if (memory instanceof float[] array) {
            return wrap(array, ElementType.FLOAT, array.length);
        } else if (memory instanceof short[] array) {
            return wrap(array, ElementType.SHORT, array.length);
        } else if (memory instanceof char[] array) {
            return wrap(array, ElementType.CHAR, array.length);
        } else if (memory instanceof boolean[] array) {
            return wrap(array, ElementType.BOOLEAN, array.length);
        } else if (memory instanceof Buffer buffer) {
            return wrap(views.of(buffer));
        }
        return wrap(memory, ElementType.BYTE, ((MemorySegment) memory).byteSize());
    }

    private Argument wrap(Object storage, ElementType elements, long count) {
        span.wrap(storage, 0, count * elements.byteSize());
        plain = storage.getClass().isArray();
        untyped = !plain;
        return as(elements, null, null);
    }

    // A store of a reference is dear, and the type is mostly that of the call before.
    @SuppressWarnings("ReferenceEquality")
    private Argument as(ElementType elements, @Nullable Datatype newItems, @Nullable TypeSignature newItemTypes) {
        if (items != newItems) {
            items = newItems;
        }
        if (itemTypes != newItemTypes) {
            itemTypes = newItemTypes;
        }
        if (type != elements) {
            type = elements;
        }
        signature = signatureOf(bytes());
        return this;
    }

    /** Returns the word that stands for the types of the first bytes. */
    int signatureOf(long bytes) {
        return TypeMatching.word(type, itemTypes, bytes);
    }

    /** Tells whether the first bytes have the types of as many of another argument's. */
    boolean matches(Argument other, long bytes) {
        return bytes == 0 || TypeSignature.match(signatureOf(bytes), other.signatureOf(bytes));
    }

    String difference(Argument other, long bytes) {
        return Signatures.difference(signatureOf(bytes), other.signatureOf(bytes));
    }

    /** Wraps a part of another argument, which may be this one. */
    void wrapSlice(Argument other, long position, long bytes) {
        span.wrapSlice(other.span, position, bytes);
        as(other.type, other.items, other.itemTypes);
        untyped = other.untyped;
        missing = other.missing;
        plain = other.plain;
    }

    /** Moves to a copy of the bytes, for when they are about to be overwritten. */
    void detach() {
        Span original = span.snapshot();
        Span copy = Span.allocate(bytes());
        original.copyTo(0, copy, 0, bytes());
        span.wrapSlice(copy, 0, bytes());
        refresh = () -> original.copyTo(0, copy, 0, copy.bytes());
    }

    /** Makes it safe to read this while the other is written. */
    void separateFrom(Argument output) {
        if (span.overlaps(output.span)) {
            detach();
        }
    }

    /** Returns what a reduction means for these items, or null if it is not defined for them. */
    @Nullable
    Op resolve(@Nullable Op op) {
        if (op == null || bytes() == 0) {
            return op instanceof Op.Located ? Op.SUM : op;
        }
        if ((untyped && !Reductions.suitsUntyped(op)) || (op instanceof Op.OfItems own && !consistsOf(own.type()))) {
            return null;
        }
        if (op instanceof Op.Located located && items != null && itemTypes != null && itemTypes.isRecord()) {
            return Reductions.located(located, items);
        }
        Op resolved = items == null ? op : Reductions.resolve(op, items);
        boolean whole = !(resolved instanceof Op.OfItems) || bytes() % Reducer.unit(resolved, type) == 0;
        return resolved != null && whole && Reducer.supports(resolved, type) ? resolved : null;
    }

    private boolean consistsOf(Datatype others) {
        return others.equals(items) || TypeSignature.match(signature, TypeMatching.word(others, bytes()));
    }

    String whyNot(@Nullable Op op) {
        if (op == null) {
            return "the reduction is null";
        }
        if (untyped && !Reductions.suitsUntyped(op)) {
            return Reductions.whyNotUntyped(op);
        }
        return Reductions.nameOf(op) + " is not defined for " + noun();
    }

    /** Tells whether a reduction of this would compute with single bytes, and leave them where wider elements are expected. */
    boolean isBytesFor(Argument result, Op op) {
        return signature == TypeSignature.BYTES
                && TypeSignature.typesOf(result.signature) != TypeSignature.BYTES
                && bytes() > 0
                && !Reductions.suitsUntyped(op);
    }

    String noun() {
        return items == null ? type + "s" : "items of " + items;
    }

    /** Returns the bytes of what counts and offsets are in, which may be 0. */
    long unit() {
        return items == null ? type.byteSize() : items.byteSize();
    }

    String amount(long bytes) {
        return items == null ? Signatures.amount(bytes, type) : bytes / Math.max(1, unit()) + " items";
    }

    long bytes() {
        return span.bytes();
    }

    long count() {
        return span.bytes() / Math.max(1, unit());
    }

    @Override
    public String toString() {
        return amount(bytes());
    }
}
