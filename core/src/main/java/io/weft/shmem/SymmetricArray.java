package io.weft.shmem;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * An array of which every PE has a copy, and whose copies any PE may read and write. Indexes count elements, and every
 * access is checked before it is made. Any thread may make one.
 *
 * <p>A put has taken effect after a {@link Context#quiet} or a {@link Shmem#barrier}. Accesses are unordered unless a {@link
 * Context#fence} separates them. A buffer must have this array's element type, or hold bytes.
 *
 * @param <A> the kind of array
 */
public abstract sealed class SymmetricArray<A extends SymmetricArray<A>> implements AutoCloseable
        permits SymmetricIntegers, SymmetricFloats, SymmetricDoubles {
    final Place place;

    SymmetricArray(Place place) {
        this.place = place;
    }

    abstract A at(Place other);

    /** Returns the number of elements. */
    public final long length() {
        return place.length();
    }

    /** Returns the type of the elements. */
    public final ElementType elementType() {
        return place.type();
    }

    /** Returns a view of some elements. */
    public final A slice(long index, long count) {
        return at(place.slice(index, count));
    }

    /** Returns a view whose accesses belong to a context, and so name PEs as its team does. */
    public final A in(Context context) {
        if (!context.team.peers.equals(place.peers())) {
            throw place.peers().error(ErrorClass.ARGUMENT, "the context belongs to another Shmem than the array");
        }
        return at(new Place(place.block(), context, elementType(), place.start(), length()));
    }

    /** Returns this PE's copy. After the array is freed, the segment throws or shows other symmetric data. */
    public final MemorySegment segment() {
        return requireNonNull(place.segmentAt(place.peers().ranks.rank()));
    }

    /** Returns a PE's copy if this process can map it, which it can on one host unless {@code tls} forbids it. */
    public final Optional<MemorySegment> segment(int pe) {
        return Optional.ofNullable(place.segmentAt(place.context().worldPe("a view", pe)));
    }

    /** Returns this PE's copy as a buffer, for a put, a collective or a call of MPI. */
    public final Buf buffer() {
        return Buf.of(segment()).as(elementType());
    }

    /** Tells whether an access can be made: the array has not been freed, and the PE exists. */
    public final boolean isAccessible(int pe) {
        return place.block().isLive() && place.context().team.has(pe);
    }

    /** Copies data to a PE's array from an index on. The buffer may be reused at once. */
    public final void put(Buf data, long index, int pe) {
        new BlockAccess("put", place, index, BlockAccess.WHOLE, 0, data, false, pe).put(false);
    }

    /** Like {@link #put(Buf, long, int)}, but the buffer must not be reused until the next quiet. */
    public final void putAsync(Buf data, long index, int pe) {
        new BlockAccess("put", place, index, BlockAccess.WHOLE, 0, data, false, pe).put(true);
    }

    /** Puts data and then changes a signal on the same PE. Whoever sees the change sees the data. */
    public final void put(Buf data, long index, Signal signal, int pe) {
        putAndSignal(data, index, signal, pe, false);
    }

    /** Like {@link #put(Buf, long, Signal, int)}, but the buffer must not be reused until the next quiet. */
    public final void putAsync(Buf data, long index, Signal signal, int pe) {
        putAndSignal(data, index, signal, pe, true);
    }

    private void putAndSignal(Buf data, long index, Signal signal, int pe, boolean mayKeepBuffer) {
        BlockAccess copy = new BlockAccess("put", place, index, BlockAccess.WHOLE, 0, data, false, pe);
        SymmetricLongs flag = signal.array().in(place.context()).slice(signal.index(), 1);
        copy.put(mayKeepBuffer);
        copy.orderBefore(flag.place);
        flag.update(0, signal.op(), signal.value(), pe);
    }

    /**
     * Puts data into blocks whose starts are a stride apart. For a stride in the data too, give its buffer a
     * {@linkplain io.weft.memory.Datatype#vector vector} type.
     */
    public final void putStrided(Buf data, long index, long blockLength, long stride, int pe) {
        new BlockAccess("put", place, index, blockLength, stride, data, false, pe).put(false);
    }

    /** Fills a buffer from a PE's array from an index on. */
    public final void get(Buf buffer, long index, int pe) {
        new BlockAccess("get", place, index, BlockAccess.WHOLE, 0, buffer, true, pe).get(false);
    }

    /** Like {@link #get(Buf, long, int)}, but the buffer may not be filled until the next quiet. */
    public final void getAsync(Buf buffer, long index, int pe) {
        new BlockAccess("get", place, index, BlockAccess.WHOLE, 0, buffer, true, pe).get(true);
    }

    /** Fills a buffer from blocks whose starts are a stride apart. */
    public final void getStrided(Buf buffer, long index, long blockLength, long stride, int pe) {
        new BlockAccess("get", place, index, blockLength, stride, buffer, true, pe).get(false);
    }

    /**
     * Returns an array of another length with the same first elements and alignment, and frees this one. New elements are
     * zero. This is a collective call of all PEs. If it throws, this array is as it was.
     */
    public final A resize(long newLength) {
        long _ = place.offsetOf("resize", 0, 0);
        requireWhole("resize");
        Heap.Block block = place.context()
                .team
                .shmem
                .quietHeap()
                .resize(
                        place.block(),
                        newLength,
                        elementType().byteSize(),
                        elementType().toString());
        return at(Place.of(block, place.context(), elementType()));
    }

    /** Frees the array and all its views, after a barrier. This is a collective call of all PEs. */
    @Override
    public final void close() {
        if (place.block().isLive()) {
            requireWhole("close");
            place.context().team.shmem.quietHeap().free(place.block());
        }
    }

    private void requireWhole(String call) {
        if (length() * elementType().byteSize() != place.block().bytes) {
            throw place.peers().error(ErrorClass.ARGUMENT, call + " of a slice, and not of the whole array");
        }
    }

    @Override
    public final String toString() {
        return "a symmetric array of " + place.amount(length());
    }
}
