package mpi;

import io.weft.ErrorClass;
import io.weft.internal.binding.BufferFacts;
import io.weft.memory.Buf;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Turns this API's buffer, count and datatype into a {@link Buf}. */
final class Buffers {
    /** The last few views, newest first, since making one allocates. They keep no buffer alive, and are safe to race on. */
    private static final WeakReference<?>[] RECENT =
            Collections.nCopies(8, new WeakReference<>(null)).toArray(new WeakReference<?>[0]);

    private record View(Object buffer, long count, Datatype type, Buf typed, Buf bytes) {}

    private Buffers() {}

    static Buf typed(String call, @Nullable Object buffer, long count, Datatype type) {
        return buffer == null ? make(call, null, count, type) : view(call, buffer, count, type).typed;
    }

    /** Open MPI does not compare the types of a send and its receive, and bytes match anything. */
    static Buf bytes(String call, @Nullable Object buffer, long count, Datatype type) {
        return buffer == null ? make(call, null, count, type) : view(call, buffer, count, type).bytes;
    }

    /** Returns the blocks that a pair of arrays describes. The arrays may be longer than there are ranks. */
    static long[] perRank(int ranks, int @Nullable [] values) {
        if (values == null || values.length < ranks) {
            int given = values == null ? 0 : values.length;
            throw Session.error(ErrorClass.ARGUMENT, given + " counts or displacements for " + ranks + " ranks");
        }
        return Arrays.stream(values, 0, ranks).asLongStream().toArray();
    }

    @SuppressWarnings("ReferenceEquality")
    private static View view(String call, Object buffer, long count, Datatype type) {
        for (WeakReference<?> recent : RECENT) {
            if (recent.get() instanceof View view
                    && view.buffer == buffer
                    && view.count == count
                    && view.type == type
                    && !type.isNull()) {
                return view;
            }
        }
        return remember(call, buffer, count, type);
    }

    private static View remember(String call, Object buffer, long count, Datatype type) {
        Buf typed = make(call, buffer, count, type);
        View view = new View(buffer, count, type, typed, BufferFacts.asBytes(typed));
        System.arraycopy(RECENT, 0, RECENT, 1, RECENT.length - 1);
        RECENT[0] = new WeakReference<>(view);
        return view;
    }

    private static Buf make(String call, @Nullable Object buffer, long count, Datatype type) {
        return placed(call, buffer, count, type, 0);
    }

    /** As in Open MPI, the datatype says how to read the memory, whatever the type of the array. The origin counts bytes. */
    static Buf placed(String call, @Nullable Object buffer, long count, Datatype type, long origin) {
        io.weft.memory.Datatype layout = Datatype.layoutOf(type);
        if (count < 0) {
            throw Session.error(ErrorClass.COUNT, call + " with a count of " + count);
        }
        boolean plain = origin == 0 && layout.equals(io.weft.memory.Datatype.of(type.base));
        if (buffer == null && count > 0 && layout.byteSize() > 0) {
            throw Session.error(
                    ErrorClass.BUFFER,
                    call + " of " + count + " " + (plain ? type.base : "item") + "s with a buffer that is null");
        }
        Buf whole = buffer == null ? Buf.EMPTY : whole(call, buffer);
        if (!plain) {
            // A type may reach back from the start of a slice.
            boolean reachesBack = Math.min(0, (count - 1) * layout.extent()) + layout.trueLowerBound() + origin < 0;
            return reachesBack && buffer instanceof Buffer slice
                    ? Allocations.around(slice, whole, (memory, start) -> memory.as(layout, count, start + origin))
                    : whole.as(layout, count, origin);
        }
        Buf typed = whole.as(type.base);
        if (count > typed.count()) {
            throw Session.error(
                    ErrorClass.COUNT,
                    call + " of " + count + " " + type.base + "s with a buffer that holds " + typed.count());
        }
        return typed.slice(0, count);
    }

    static Buf whole(String call, Object buffer) {
        return switch (buffer) {
            case Object array when array.getClass().isArray() && !(array instanceof Object[]) -> Buf.ofArray(array);
            case ByteBuffer bytes -> Buf.of(bytes.duplicate().clear().order(ByteOrder.nativeOrder()));
            case Buffer elements -> Buf.of(elements.duplicate().clear());
            default ->
                throw Session.error(
                        ErrorClass.BUFFER,
                        call + " with a " + buffer.getClass().getTypeName()
                                + "; a buffer is a one-dimensional primitive array or an NIO buffer");
        };
    }
}
