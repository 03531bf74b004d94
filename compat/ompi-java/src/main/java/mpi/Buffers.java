package mpi;

import io.weft.ErrorClass;
import io.weft.internal.binding.BufferFacts;
import io.weft.memory.Buf;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns this API's buffer, count and datatype into a {@link Buf}. */
final class Buffers {
    private static final int SLOTS = 1024;
    private static final int PROBES = 4;

    /** A hash table of recent views, since making one allocates. It keeps no buffer alive, and is safe to race on. */
    private static final @Nullable WeakReference<?>[] RECENT = new WeakReference<?>[SLOTS];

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
        int home = (System.identityHashCode(buffer) + (int) count) & (SLOTS - 1);
        int free = -1;
        for (int probe = 0; probe < PROBES; probe++) {
            int slot = (home + probe) & (SLOTS - 1);
            WeakReference<?> recent = RECENT[slot];
            View view = recent == null ? null : (View) recent.get();
            if (view == null) {
                free = free < 0 ? slot : free;
            } else if (view.buffer == buffer && view.count == count && view.type == type && !type.isNull()) {
                return view;
            }
        }
        Buf typed = make(call, buffer, count, type);
        View view = new View(buffer, count, type, typed, BufferFacts.asBytes(typed));
        RECENT[free < 0 ? home : free] = new WeakReference<>(view);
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
        // A switch on types would link method handles on a rank's first message.
        if (buffer instanceof ByteBuffer bytes) {
            return Buf.of(bytes.duplicate().clear().order(ByteOrder.nativeOrder()));
        }
        if (buffer instanceof Buffer elements) {
            return Buf.of(elements.duplicate().clear());
        }
        if (buffer.getClass().isArray() && !(buffer instanceof Object[])) {
            return Buf.ofArray(buffer);
        }
        throw Session.error(
                ErrorClass.BUFFER,
                call + " with a " + buffer.getClass().getTypeName()
                        + "; a buffer is a one-dimensional primitive array or an NIO buffer");
    }
}
