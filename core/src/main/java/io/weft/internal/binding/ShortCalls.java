package io.weft.internal.binding;

import io.weft.internal.shortpath.ShortPath;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's {@link ShortPath} for the bindings, whose calls take an array, an offset and a count. A method does nothing unless the
 * array is of the given type and holds those elements. The type is null if the datatype is not a predefined one.
 */
@SuppressWarnings("NullAway") // A positive width means that neither the array nor the type is null.
public final class ShortCalls {
    /** In place of the size of a message: the general path has to receive it. */
    public static final int NOT_RECEIVED = ShortPath.NOT_RECEIVED;

    private final ShortPath path;

    public ShortCalls(Communicator communicator) {
        this.path = communicator.unwrap(ShortPath.class);
    }

    public boolean trySend(
            @Nullable Object array, int offset, int count, @Nullable ElementType type, int destination, int tag) {
        long width = widthOf(array, offset, count, type);
        return width > 0 && path.trySend(array, offset * width, count * width, type, destination, tag, false);
    }

    public boolean trySend(Buf data, int destination, int tag) {
        return data.isPlain()
                && path.trySend(
                        data.base(), data.byteOffset(), data.byteSize(), data.elementType(), destination, tag, false);
    }

    /** Returns the size of the message in bytes, or {@link #NOT_RECEIVED}. */
    public int tryReceive(
            @Nullable Object array, int offset, int count, @Nullable ElementType type, int source, int tag) {
        long width = widthOf(array, offset, count, type);
        return width > 0 ? path.tryReceive(array, offset * width, count * width, type, source, tag) : NOT_RECEIVED;
    }

    /** Receives into any buffer, which must have the sender's element type. */
    public int tryReceive(Buf buffer, int source, int tag) {
        return buffer.isPlain()
                ? path.tryReceive(
                        buffer.base(), buffer.byteOffset(), buffer.byteSize(), buffer.elementType(), source, tag)
                : NOT_RECEIVED;
    }

    /** Tells whether a receive would accept these arguments, so that a send-receive may send first. */
    public boolean acceptsReceive(
            @Nullable Object array, int offset, int count, @Nullable ElementType type, int source, int tag) {
        return widthOf(array, offset, count, type) > 0 && path.acceptsReceive(array, source, tag);
    }

    public boolean acceptsReceive(Buf buffer, int source, int tag) {
        return buffer.isPlain() && path.acceptsReceive(buffer.base(), source, tag);
    }

    public boolean tryAllReduce(
            @Nullable Object input,
            int inputOffset,
            @Nullable Object output,
            int outputOffset,
            int count,
            @Nullable ElementType type,
            @Nullable Op op) {
        long width = widthOf(input, inputOffset, count, type);
        return width > 0
                && op != null
                && widthOf(output, outputOffset, count, type) > 0
                && path.tryAllReduce(input, inputOffset * width, output, outputOffset * width, count * width, type, op);
    }

    /** Returns the bytes of an element, or 0 unless the array is of the type and holds the elements. */
    private static int widthOf(@Nullable Object array, int offset, int count, @Nullable ElementType type) {
        int length = -1;
        int width = Integer.BYTES;
        if (type == ElementType.DOUBLE && array instanceof double[] doubles) {
            length = doubles.length;
            width = Double.BYTES;
        } else if (type == ElementType.INT && array instanceof int[] ints) {
            length = ints.length;
        } else if (type == ElementType.LONG && array instanceof long[] longs) {
            length = longs.length;
            width = Long.BYTES;
        } else if (type == ElementType.FLOAT && array instanceof float[] floats) {
            length = floats.length;
        } else if (type == ElementType.BYTE && array instanceof byte[] bytes) {
            length = bytes.length;
            width = Byte.BYTES;
        }
        return offset >= 0 && count >= 0 && (long) offset + count <= length ? width : 0;
    }
}
