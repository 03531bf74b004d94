package io.weft.memory;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.buffer.cuda.DeviceStorage;
import io.weft.internal.datatype.ByteSwappedStorage;
import io.weft.internal.datatype.CompositeStorage;
import io.weft.internal.datatype.JoinedStorage;
import io.weft.internal.datatype.RecordStorage;
import io.weft.internal.datatype.Shape;
import io.weft.internal.datatype.ShapedStorage;
import io.weft.internal.datatype.Storage;
import io.weft.internal.datatype.StorageRange;
import io.weft.internal.datatype.TypeSignature;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A run of elements in a primitive array, an NIO buffer, a {@link MemorySegment} or {@link DeviceMemory}: what every call sends from and
 * receives into. It is an immutable view, copies nothing, and may be kept and used again.
 *
 * <p>Offsets and counts are in elements or, once it has a {@link Datatype}, in items. A method that is given a range beyond the memory throws a
 * {@link WeftException}.
 */
public final class Buf {
    /** No elements. */
    public static final Buf EMPTY = of(new byte[0]);

    private static final int DEEPEST_JOIN = 32;
    private static final ElementType[] TYPES = ElementType.values();

    private final Object storage;
    private final ByteOrder order;
    private final long byteOffset;
    private final ElementType type;

    private final long byteSize;

    /** Null while the items are the elements. */
    private final @Nullable Datatype items;

    /** Null while the element type says it all. */
    private final @Nullable TypeSignature signature;

    private final boolean untyped;
    private final boolean plain;

    private Buf(Object storage, ElementType type, ByteOrder order, long byteOffset, long byteSize, boolean untyped) {
        this(storage, type, order, byteOffset, byteSize, null, null, untyped);
    }

    private Buf(Object storage, ByteOrder order, long byteOffset, long byteSize, Datatype items) {
        this(
                storage,
                items.elementType(),
                order,
                byteOffset,
                byteSize,
                items,
                items.map.signature().isMixed() ? items.map.signature() : null,
                false);
    }

    private Buf(
            Object storage,
            ElementType type,
            ByteOrder order,
            long byteOffset,
            long byteSize,
            @Nullable Datatype items,
            @Nullable TypeSignature signature,
            boolean untyped) {
        this.storage = storage;
        this.order = order;
        this.byteOffset = byteOffset;
        this.signature = signature;
        this.untyped = untyped;
        this.plain = items == null
                && !(storage instanceof CompositeStorage)
                && (order.equals(ByteOrder.nativeOrder()) || type == ElementType.BYTE);
        this.items = items;
        this.type = type;
        this.byteSize = byteSize;
    }

    /** Views elements of an array that has the given length. */
    private Buf(Object array, ElementType type, int length, long offset, long count) {
        if (offset < 0 || count < 0 || count > length - offset) {
            throw outside(count, type, offset, length);
        }
        this.storage = array;
        this.type = type;
        this.order = ByteOrder.nativeOrder();
        this.byteOffset = offset * type.byteSize();
        this.byteSize = count * type.byteSize();
        this.items = null;
        this.signature = null;
        this.untyped = false;
        this.plain = true;
    }

    private static WeftException outside(long count, Object noun, long offset, long held) {
        return new WeftException(
                ErrorClass.COUNT,
                count + " " + noun + "s from offset " + offset + " do not lie in a buffer that holds " + held);
    }

    private static <T> T present(@Nullable T memory) {
        if (memory == null) {
            throw new WeftException(ErrorClass.BUFFER, "the buffer is null; a rank that has none passes Buf.EMPTY");
        }
        return memory;
    }

    /** Views a whole array. */
    public static Buf of(byte[] array) {
        return new Buf(array, ElementType.BYTE, present(array).length, 0, array.length);
    }

    /** Views {@code count} elements of an array, from {@code offset} on. */
    public static Buf of(byte[] array, long offset, long count) {
        return new Buf(array, ElementType.BYTE, present(array).length, offset, count);
    }

    /** Views a whole array. */
    public static Buf of(boolean[] array) {
        return new Buf(array, ElementType.BOOLEAN, present(array).length, 0, array.length);
    }

    /** Views {@code count} elements of an array, from {@code offset} on. */
    public static Buf of(boolean[] array, long offset, long count) {
        return new Buf(array, ElementType.BOOLEAN, present(array).length, offset, count);
    }

    /** Views a whole array. */
    public static Buf of(char[] array) {
        return new Buf(array, ElementType.CHAR, present(array).length, 0, array.length);
    }

    /** Views {@code count} elements of an array, from {@code offset} on. */
    public static Buf of(char[] array, long offset, long count) {
        return new Buf(array, ElementType.CHAR, present(array).length, offset, count);
    }

    /** Views a whole array. */
    public static Buf of(short[] array) {
        return new Buf(array, ElementType.SHORT, present(array).length, 0, array.length);
    }

    /** Views {@code count} elements of an array, from {@code offset} on. */
    public static Buf of(short[] array, long offset, long count) {
        return new Buf(array, ElementType.SHORT, present(array).length, offset, count);
    }

    /** Views a whole array. */
    public static Buf of(int[] array) {
        return new Buf(array, ElementType.INT, present(array).length, 0, array.length);
    }

    /** Views {@code count} elements of an array, from {@code offset} on. */
    public static Buf of(int[] array, long offset, long count) {
        return new Buf(array, ElementType.INT, present(array).length, offset, count);
    }

    /** Views a whole array. */
    public static Buf of(long[] array) {
        return new Buf(array, ElementType.LONG, present(array).length, 0, array.length);
    }

    /** Views {@code count} elements of an array, from {@code offset} on. */
    public static Buf of(long[] array, long offset, long count) {
        return new Buf(array, ElementType.LONG, present(array).length, offset, count);
    }

    /** Views a whole array. */
    public static Buf of(float[] array) {
        return new Buf(array, ElementType.FLOAT, present(array).length, 0, array.length);
    }

    /** Views {@code count} elements of an array, from {@code offset} on. */
    public static Buf of(float[] array, long offset, long count) {
        return new Buf(array, ElementType.FLOAT, present(array).length, offset, count);
    }

    /** Views a whole array. */
    public static Buf of(double[] array) {
        return new Buf(array, ElementType.DOUBLE, present(array).length, 0, array.length);
    }

    /** Views {@code count} elements of an array, from {@code offset} on. */
    public static Buf of(double[] array, long offset, long count) {
        return new Buf(array, ElementType.DOUBLE, present(array).length, offset, count);
    }

    /** Views a whole array whose primitive type is not known until now. */
    public static Buf ofArray(@Nullable Object array) {
        Class<?> component = present(array).getClass().getComponentType();
        for (ElementType type : TYPES) {
            if (type.javaType() == component) {
                int length = Array.getLength(array);
                return new Buf(present(array), type, length, 0, length);
            }
        }
        throw new WeftException(
                ErrorClass.BUFFER,
                "a " + present(array).getClass().getTypeName() + " is no one-dimensional primitive array");
    }

    /** Views a segment as bytes with no type, which can be moved but not computed with. {@link #as} gives them one. */
    public static Buf of(MemorySegment segment) {
        return new Buf(present(segment), ElementType.BYTE, ByteOrder.nativeOrder(), 0, segment.byteSize(), true);
    }

    /** Views the memory of a GPU as bytes with no type, as for a segment. */
    public static Buf of(DeviceMemory memory) {
        long offset = present(memory).address() - memory.storage.address();
        return new Buf(memory.storage, ElementType.BYTE, ByteOrder.nativeOrder(), offset, memory.byteSize(), true);
    }

    /**
     * Views the elements between a buffer's position and its limit, in the buffer's byte order. Weft never moves the
     * position. A {@code ByteBuffer} holds bytes with no type, as a segment does.
     */
    public static Buf of(Buffer buffer) {
        // A switch on types would be linked at run time, which costs a job milliseconds.
        if (present(buffer) instanceof ByteBuffer bytes) {
            return view(bytes, ElementType.BYTE, bytes.order());
        } else if (buffer instanceof DoubleBuffer doubles) {
            return view(doubles, ElementType.DOUBLE, doubles.order());
        } else if (buffer instanceof IntBuffer ints) {
            return view(ints, ElementType.INT, ints.order());
        } else if (buffer instanceof LongBuffer longs) {
            return view(longs, ElementType.LONG, longs.order());
        } else if (buffer instanceof FloatBuffer floats) {
            return view(floats, ElementType.FLOAT, floats.order());
        } else if (buffer instanceof ShortBuffer shorts) {
            return view(shorts, ElementType.SHORT, shorts.order());
        }
        return view(buffer, ElementType.CHAR, ((CharBuffer) buffer).order());
    }

    private static Buf view(Buffer buffer, ElementType type, ByteOrder order) {
        long bytes = (long) buffer.remaining() * type.byteSize();
        boolean untyped = type == ElementType.BYTE;
        if (buffer.hasArray()) {
            long first = (long) buffer.arrayOffset() + buffer.position();
            return new Buf(buffer.array(), type, order, first * type.byteSize(), bytes, untyped);
        }
        try {
            return new Buf(MemorySegment.ofBuffer(buffer), type, order, 0, bytes, untyped);
        } catch (IllegalArgumentException | UnsupportedOperationException e) {
            throw new WeftException(
                    ErrorClass.BUFFER, "a CharBuffer that wraps a String has no memory to send; use toCharArray()", e);
        }
    }

    /**
     * Views several buffers as one, for scatter and gather. Its element type is theirs if they all have the same, and
     * otherwise {@code byte}. Unless all hold plain numbers of one type, a reduction needs {@link #as} on the join. Joins of joins may be 32 deep.
     */
    public static Buf join(Buf... parts) {
        JoinedStorage joined = new JoinedStorage(
                Arrays.stream(present(parts)).map(part -> present(part).piece()).toList());
        if (joined.depth() > DEEPEST_JOIN) {
            throw new WeftException(
                    ErrorClass.BUFFER,
                    "joins of joins may be " + DEEPEST_JOIN + " deep; join all the parts in one call");
        }
        ElementType first = parts.length == 0 ? ElementType.BYTE : parts[0].type;
        boolean alike = Arrays.stream(parts).allMatch(part -> part.type == first);
        boolean numbers = alike && Arrays.stream(parts).allMatch(Buf::holdsPlainNumbers);
        return new Buf(joined, alike ? first : ElementType.BYTE, ByteOrder.nativeOrder(), 0, joined.bytes(), !numbers);
    }

    /** Pairs, complex and unsigned numbers are more than their elements. */
    private boolean holdsPlainNumbers() {
        return !untyped && (items == null || items.basic().equals(Optional.of(Datatype.of(type))));
    }

    /**
     * Views an array of records whose components are primitives, enums or such records. Each is one item, and travels as its
     * components with no serialization. A record that is null is sent as zeros, and a receive makes new records. A send and its receive
     * must have components of the same types in the same order. Their names may differ, but the same names in another order are an error.
     *
     * <p>An enum travels as a short that is its ordinal plus one, and a char that is a hash of its name, or as zeros if it is null.
     * The receive fails if its enum has another constant in that place.
     */
    public static <R extends Record> Buf ofRecords(@Nullable R[] array) {
        RecordType type = RecordType.of(present(array).getClass().getComponentType());
        Datatype item = type.item();
        return new Buf(
                new RecordStorage(array, type.codec()),
                item.elementType(),
                ByteOrder.nativeOrder(),
                0,
                array.length * item.byteSize(),
                item,
                type.signature(),
                false);
    }

    private StorageRange piece() {
        StorageRange stored = new StorageRange(storage, byteOffset, byteSize);
        return isSwapped() ? new StorageRange(new ByteSwappedStorage(stored, type.signature()), 0, byteSize) : stored;
    }

    /** Views {@code count} items of a datatype, of which the first has its origin at the start of this buffer. */
    public Buf as(Datatype datatype, long count) {
        return as(datatype, count, 0);
    }

    /**
     * Views {@code count} items of a datatype, of which the first has its origin some bytes into this buffer. All their
     * elements must lie in this buffer. They are read in its byte order.
     */
    public Buf as(Datatype datatype, long count, long origin) {
        if (count < 0) {
            throw new WeftException(ErrorClass.COUNT, "a count of " + count + " items");
        }
        if (count == 0 || datatype.byteSize() == 0) {
            return new Buf(EMPTY.storage, ByteOrder.nativeOrder(), 0, 0, datatype);
        }
        TypeMap.Range used = requireRoom(datatype, count, origin);
        Shape shape = Shape.repeat(count, datatype.extent(), datatype.map.shape());
        boolean swapping = !order.equals(ByteOrder.nativeOrder());
        if (shape instanceof Shape.Run && !(swapping && datatype.map.signature().isMixed())) {
            return new Buf(storage, order, byteOffset + used.lower(), shape.size(), datatype);
        }
        StorageRange reached = new StorageRange(storage, byteOffset + used.lower(), used.length());
        CompositeStorage packed = Storage.isOnDevice(storage)
                ? DeviceStorage.shaped(reached, origin - used.lower(), shape)
                : new ShapedStorage(reached, origin - used.lower(), shape);
        if (swapping) {
            packed = new ByteSwappedStorage(new StorageRange(packed, 0, shape.size()), datatype.map.signature());
        }
        return new Buf(packed, ByteOrder.nativeOrder(), 0, shape.size(), datatype);
    }

    /** Returns the bytes that the items reach over. */
    private TypeMap.Range requireRoom(Datatype datatype, long count, long origin) {
        try {
            long _ = Math.multiplyExact(count, datatype.byteSize());
            TypeMap.Range used = datatype.map.block(origin, count).cover(datatype.map.data());
            if (used.lower() < 0 || used.upper() > byteSize) {
                throw new WeftException(
                        ErrorClass.COUNT,
                        count + " items of " + datatype + " lie from byte " + used.lower() + " to " + used.upper()
                                + " of a buffer that holds " + byteSize);
            }
            return used;
        } catch (ArithmeticException e) {
            throw new WeftException(
                    ErrorClass.COUNT, count + " items of " + datatype + " are more than any buffer holds", e);
        }
    }

    /** Views {@code count} of these elements, from {@code offset} on. */
    public Buf slice(long offset, long count) {
        if (offset < 0 || count < 0 || (count > count() - offset && unit() > 0)) {
            throw outside(count, noun(), offset, count());
        }
        return new Buf(storage, type, order, byteOffset + offset * unit(), count * unit(), items, signature, untyped);
    }

    private long unit() {
        return items == null ? type.byteSize() : items.byteSize();
    }

    private Object noun() {
        return items == null ? type : "item";
    }

    /** Returns the type of the items, which are the elements unless the buffer was given a datatype. */
    public Datatype datatype() {
        return items == null ? Datatype.of(type) : items;
    }

    /** Tells whether the buffer was given a datatype. */
    public boolean hasDatatype() {
        return items != null;
    }

    /**
     * Views the same memory as elements of another type, such as a segment as doubles. The elements of a
     * {@code ByteBuffer} are read in its byte order. Bytes at the end that make no whole element are left out.
     * A join, and a buffer whose datatype has gaps or several types, is viewed as its elements travel: packed, and in native order.
     */
    public Buf as(ElementType newType) {
        return new Buf(storage, newType, order, byteOffset, byteSize - byteSize % newType.byteSize(), false);
    }

    /** Returns the type of the elements, or {@code byte} if they have several. */
    public ElementType elementType() {
        return type;
    }

    /** Returns the number of elements or items. Items that have no size count as none. */
    public long count() {
        if (items != null) {
            return byteSize == 0 ? 0 : byteSize / items.byteSize();
        }
        return byteSize >> Integer.numberOfTrailingZeros(type.byteSize());
    }

    /** Returns the size of all the elements in bytes. */
    public long byteSize() {
        return byteSize;
    }

    /**
     * Returns the primitive array or the segment that holds the elements. For a join, for records, for device memory and for a datatype with gaps, it returns
     * an object that only Weft can read.
     */
    public Object base() {
        return storage;
    }

    /** Returns how many bytes into the {@link #base} the first element lies. */
    public long byteOffset() {
        return byteOffset;
    }

    /** Tells whether the elements are stored in the other byte order than the machine's. */
    public boolean isSwapped() {
        return !order.equals(ByteOrder.nativeOrder()) && type.byteSize() > 1;
    }

    /** Tells whether the elements have been given a type. Those of a segment or a {@code ByteBuffer} have none at first. */
    public boolean isTyped() {
        return !untyped;
    }

    /** Tells whether it has no datatype, and its elements lie side by side in an array or a segment, in the machine's byte order. */
    public boolean isPlain() {
        return plain;
    }

    /** Returns the part of its implementation that is of a class, if it has one. A program has no use for this. */
    public <T> Optional<T> unwrap(Class<T> part) {
        return part.isInstance(signature) ? Optional.of(part.cast(signature)) : Optional.empty();
    }

    /** Returns the count and the type, such as {@code 12 ints}. */
    @Override
    public String toString() {
        return count() + " " + noun() + (count() == 1 ? "" : "s");
    }
}
