package mpi;

import io.weft.memory.Buf;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The direct buffers that {@link MPI} has made, by address, since a direct slice does not tell what it is a slice of. */
final class Allocations {
    private static final NavigableMap<Long, Allocation> BY_ADDRESS = new TreeMap<>();
    private static final ReferenceQueue<ByteBuffer> GONE = new ReferenceQueue<>();

    private static final class Allocation extends WeakReference<ByteBuffer> {
        final long address;

        Allocation(ByteBuffer buffer) {
            super(buffer, GONE);
            this.address = MemorySegment.ofBuffer(buffer).address();
        }
    }

    private Allocations() {}

    static ByteBuffer make(int capacity) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(capacity).order(ByteOrder.nativeOrder());
        add(new Allocation(buffer));
        return buffer;
    }

    private static synchronized void add(Allocation allocation) {
        for (Reference<?> gone; (gone = GONE.poll()) != null; ) {
            BY_ADDRESS.remove(((Allocation) gone).address, gone);
        }
        BY_ADDRESS.put(allocation.address, allocation);
    }

    private static synchronized Map.@Nullable Entry<Long, Allocation> atOrBelow(long address) {
        return BY_ADDRESS.floorEntry(address);
    }

    /** Shows a function all the memory that a slice is known to lie in, and where in that it begins. */
    static Buf around(Buffer slice, Buf own, BiFunction<Buf, Long, Buf> function) {
        if (slice.hasArray()) {
            return function.apply(Buffers.whole("slice", slice.array()), own.byteOffset());
        }
        long address = MemorySegment.ofBuffer(slice.duplicate().clear()).address();
        Map.Entry<Long, Allocation> before =
                slice.isDirect() && !slice.isReadOnly() && !own.isSwapped() ? atOrBelow(address) : null;
        ByteBuffer whole = before == null ? null : before.getValue().get();
        long start = before == null ? 0 : address - before.getKey();
        return whole != null && start + own.byteSize() <= whole.capacity()
                ? function.apply(Buffers.whole("slice", whole), start)
                : function.apply(own, 0L);
    }
}
