package io.weft.memory;

import io.weft.ErrorClass;
import io.weft.WeftException;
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
import org.jspecify.annotations.Nullable;

/**
 * A run of elements in a primitive array, an NIO buffer or a {@link MemorySegment}: what every call sends from and
 * receives into. It is an immutable view, copies nothing, and may be kept and used again.
 *
 * <p>Offsets and counts are in elements. A method that is given a range beyond the memory throws a
 * {@link WeftException}.
 */
public final class Buf {
    /** No elements. */
    public static final Buf EMPTY = of(new byte[0]);

    private final Object storage;
    private final ElementType type;
    private final ByteOrder order;
    private final long byteOffset;
    private final long byteSize;

    private Buf(Object storage, ElementType type, ByteOrder order, long byteOffset, long byteSize) {
        this.storage = storage;
        this.type = type;
        this.order = order;
        this.byteOffset = byteOffset;
        this.byteSize = byteSize;
    }

    private static Buf whole(Object array, ElementType type) {
        long bytes = (long) Array.getLength(present(array)) * type.size();
        return new Buf(array, type, ByteOrder.nativeOrder(), 0, bytes);
    }

    private static <T> T present(@Nullable T memory) {
        if (memory == null) {
            throw new WeftException(ErrorClass.BUFFER, "the buffer is null");
        }
        return memory;
    }

    /** Views a whole array. */
    public static Buf of(byte[] array) {
        return whole(array, ElementType.BYTE);
    }

    /** Views {@code count} elements of an array, from {@code offset} on. */
    public static Buf of(byte[] array, long offset, long count) {
        return of(array).slice(offset, count);
    }

    /** Views a whole array. */
    public static Buf of(boolean[] array) {
        return whole(array, ElementType.BOOLEAN);
    }

    /** Views {@code count} elements of an array, from {@code offset} on. */
    public static Buf of(boolean[] array, long offset, long count) {
        return of(array).slice(offset, count);
    }

    /** Views a whole array. */
    public static Buf of(char[] array) {
        return whole(array, ElementType.CHAR);
    }

    /** Views {@code count} elements of an array, from {@code offset} on. */
    public static Buf of(char[] array, long offset, long count) {
        return of(array).slice(offset, count);
    }

    /** Views a whole array. */
    public static Buf of(short[] array) {
        return whole(array, ElementType.SHORT);
    }

    /** Views {@code count} elements of an array, from {@code offset} on. */
    public static Buf of(short[] array, long offset, long count) {
        return of(array).slice(offset, count);
    }

    /** Views a whole array. */
    public static Buf of(int[] array) {
        return whole(array, ElementType.INT);
    }

    /** Views {@code count} elements of an array, from {@code offset} on. */
    public static Buf of(int[] array, long offset, long count) {
        return of(array).slice(offset, count);
    }

    /** Views a whole array. */
    public static Buf of(long[] array) {
        return whole(array, ElementType.LONG);
    }

    /** Views {@code count} elements of an array, from {@code offset} on. */
    public static Buf of(long[] array, long offset, long count) {
        return of(array).slice(offset, count);
    }

    /** Views a whole array. */
    public static Buf of(float[] array) {
        return whole(array, ElementType.FLOAT);
    }

    /** Views {@code count} elements of an array, from {@code offset} on. */
    public static Buf of(float[] array, long offset, long count) {
        return of(array).slice(offset, count);
    }

    /** Views a whole array. */
    public static Buf of(double[] array) {
        return whole(array, ElementType.DOUBLE);
    }

    /** Views {@code count} elements of an array, from {@code offset} on. */
    public static Buf of(double[] array, long offset, long count) {
        return of(array).slice(offset, count);
    }

    /** Views a segment as bytes. {@link #as} gives it another element type. */
    public static Buf of(MemorySegment segment) {
        return new Buf(present(segment), ElementType.BYTE, ByteOrder.nativeOrder(), 0, segment.byteSize());
    }

    /**
     * Views the elements between a buffer's position and its limit, in the buffer's byte order. Weft never moves the
     * position.
     */
    public static Buf of(Buffer buffer) {
        return switch (present(buffer)) {
            case ByteBuffer bytes -> view(bytes, ElementType.BYTE, bytes.order());
            case CharBuffer chars -> view(chars, ElementType.CHAR, chars.order());
            case ShortBuffer shorts -> view(shorts, ElementType.SHORT, shorts.order());
            case IntBuffer ints -> view(ints, ElementType.INT, ints.order());
            case LongBuffer longs -> view(longs, ElementType.LONG, longs.order());
            case FloatBuffer floats -> view(floats, ElementType.FLOAT, floats.order());
            case DoubleBuffer doubles -> view(doubles, ElementType.DOUBLE, doubles.order());
        };
    }

    private static Buf view(Buffer buffer, ElementType type, ByteOrder order) {
        long bytes = (long) buffer.remaining() * type.size();
        if (buffer.hasArray()) {
            long first = (long) buffer.arrayOffset() + buffer.position();
            return new Buf(buffer.array(), type, order, first * type.size(), bytes);
        }
        try {
            return new Buf(MemorySegment.ofBuffer(buffer), type, order, 0, bytes);
        } catch (IllegalArgumentException | UnsupportedOperationException e) {
            throw new WeftException(
                    ErrorClass.BUFFER, "a CharBuffer that wraps a String has no memory to send; use toCharArray()", e);
        }
    }

    /**
     * Views several buffers as one, for scatter and gather. Its type is theirs if they all have the same, and otherwise
     * {@code byte}. Joins of joins may be 32 deep.
     */
    public static Buf join(Buf... parts) {
        Parts joined = new Parts(Arrays.stream(present(parts)).map(Buf::present).toList());
        ElementType first = parts.length == 0 ? ElementType.BYTE : parts[0].type;
        boolean alike = joined.list().stream().allMatch(part -> part.type == first);
        return new Buf(
                joined, alike ? first : ElementType.BYTE, ByteOrder.nativeOrder(), 0, joined.start(parts.length));
    }

    /** Views {@code count} of these elements, from {@code offset} on. */
    public Buf slice(long offset, long count) {
        if (offset < 0 || count < 0 || count > count() - offset) {
            throw new WeftException(
                    ErrorClass.COUNT,
                    count + " " + type + "s from offset " + offset + " do not lie in a buffer that holds " + count());
        }
        return new Buf(storage, type, order, byteOffset + offset * type.size(), count * type.size());
    }

    /**
     * Views the same memory as elements of another type, such as a segment as doubles. The elements of a
     * {@code ByteBuffer} are read in its byte order. Bytes at the end that make no whole element are left out.
     */
    public Buf as(ElementType newType) {
        return new Buf(storage, newType, order, byteOffset, byteSize - byteSize % newType.size());
    }

    /** Returns the type of the elements. */
    public ElementType type() {
        return type;
    }

    /** Returns the number of elements. */
    public long count() {
        return byteSize >> Integer.numberOfTrailingZeros(type.size());
    }

    /** Returns the size of all the elements in bytes. */
    public long byteSize() {
        return byteSize;
    }

    /** Returns the memory that is viewed: a primitive array, a {@link MemorySegment}, or the {@link Parts} of a join. */
    public Object storage() {
        return storage;
    }

    /** Returns where in {@link #storage()} the first element lies, in bytes. */
    public long byteOffset() {
        return byteOffset;
    }

    /** Returns the order of the bytes of each element in {@link #storage()}. */
    public ByteOrder order() {
        return order;
    }

    /** Returns the count and the type, such as {@code 12 ints}. */
    @Override
    public String toString() {
        return count() + " " + type + (count() == 1 ? "" : "s");
    }
}
