package io.weft.internal.buffer;

import io.weft.internal.buffer.cuda.DeviceStorage;
import io.weft.internal.datatype.Bounds;
import io.weft.internal.datatype.CompositeStorage;
import io.weft.internal.datatype.Footprint;
import io.weft.internal.datatype.Storage;
import io.weft.internal.datatype.StorageRange;
import io.weft.internal.util.DaemonThread;
import io.weft.memory.Buf;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A range of bytes in any kind of memory, always seen in native byte order. It is the mutable twin of {@link Buf}: its
 * owner wraps it around one buffer after another, so that a call allocates nothing.
 *
 * <p>Positions are relative to the span, and callers keep within {@link #bytes()}. A copy throws
 * {@link IllegalStateException} or {@link WrongThreadException} if the program has closed or confined the memory.
 */
@SuppressWarnings("ReferenceEquality") // Storage is compared by identity.
public final class Span {
    private static final int BOUNCE_BYTES = 16 * 1024;

    /** Owns no arena, and is never started. */
    public static final Thread NO_THREAD = new DaemonThread("none", () -> {});

    /** A primitive array, a segment, or a composite. */
    private Object storage = MemorySegment.NULL;

    private long offset;
    private long bytes;

    public static Span of(Buf buffer) {
        return new Span().wrap(buffer);
    }

    public static Span of(MemorySegment segment) {
        return new Span().wrap(segment, 0, segment.byteSize());
    }

    /** Returns new memory on the heap. */
    public static Span allocate(long bytes) {
        return new Span().wrap(new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))], 0, bytes);
    }

    public Span wrap(Buf buffer) {
        Buf ordered = buffer.isPlain() || !buffer.isSwapped() ? buffer : Buf.join(buffer);
        return wrap(ordered.base(), ordered.byteOffset(), ordered.byteSize());
    }

    /** Wraps a range of a primitive array or a segment. */
    public Span wrap(Object arrayOrSegment, long byteOffset, long length) {
        storage = arrayOrSegment;
        offset = byteOffset;
        bytes = length;
        return this;
    }

    public Span wrapSlice(Span other, long position, long length) {
        storage = other.storage;
        offset = other.offset + position;
        bytes = length;
        return this;
    }

    /** Is {@link #wrapSlice}, but looks through a join to device memory, which then moves as it would alone. */
    public Span wrapPart(Span other, long position, long length) {
        wrapSlice(other, position, length);
        StorageRange part =
                storage instanceof CompositeStorage composite ? composite.partOnDevice(offset, length) : null;
        return part == null ? this : wrap(part.storage(), part.offset(), length);
    }

    /** Lets go of the memory, so that the span does not keep it alive. */
    public void clear() {
        wrap(MemorySegment.NULL, 0, 0);
    }

    /** Lets go of the memory and keeps the size. It is cheaper than {@link #clear}: null needs no write barrier. */
    @SuppressWarnings("NullAway")
    public void forget() {
        storage = null;
    }

    public long bytes() {
        return bytes;
    }

    /** Returns the segment that holds these bytes as they are, or null. They begin at {@link #offset()}. */
    public @Nullable MemorySegment segment() {
        return storage instanceof MemorySegment segment ? segment : null;
    }

    /** Tells whether the bytes lie in one allocation of a GPU. */
    public boolean isOnDevice() {
        return Storage.isOnDevice(storage);
    }

    /** Needs {@link #isOnDevice}. */
    public DeviceStorage device() {
        return (DeviceStorage) storage;
    }

    /** Returns the array that holds these bytes as they are, if it is of the given class. */
    @Nullable
    Object array(Class<?> type) {
        return storage.getClass() == type ? storage : null;
    }

    /** Returns the primitive array, the segment or the composite. */
    public Object storage() {
        return storage;
    }

    public long offset() {
        return offset;
    }

    /** Returns why the calling thread cannot use this memory, or null if it can. */
    public @Nullable String obstacle(boolean writing) {
        return bytes == 0 ? null : Storage.obstacle(storage, writing, Thread.currentThread());
    }

    /** Tells whether only one thread can use this memory. */
    public boolean isConfined() {
        return bytes > 0 && Storage.CONFINED.equals(Storage.obstacle(storage, false, NO_THREAD));
    }

    public boolean isConfinedToAnotherThread() {
        return Storage.CONFINED.equals(obstacle(false));
    }

    /** Is true if the two share a byte. For composites it may also be if they interleave, but not for the columns of a grid. */
    public boolean overlaps(Span other) {
        if (bytes == 0 || other.bytes == 0) {
            return false;
        }
        if (storage instanceof CompositeStorage || other.storage instanceof CompositeStorage) {
            return range().mayOverlap(other.range());
        }
        return Bounds.rangesMeet(storage, offset, bytes, other.storage, other.offset, other.bytes);
    }

    public Footprint footprint() {
        return new Footprint(range());
    }

    public StorageRange range() {
        return new StorageRange(storage, offset, bytes);
    }

    /** Returns a span of the same bytes that stays as it is when this one wraps other memory. */
    public Span snapshot() {
        return new Span().wrapSlice(this, 0, bytes);
    }

    /** Copies bytes of this span into a segment. */
    public void read(long position, MemorySegment target, long targetOffset, long length) {
        Storage.read(storage, offset + position, target, targetOffset, length);
    }

    /** Copies bytes of a segment into this span. */
    public void write(long position, MemorySegment source, long sourceOffset, long length) {
        Storage.write(storage, offset + position, source, sourceOffset, length);
    }

    /** Copies bytes of this span to another. The two ranges are the same or do not overlap. */
    public void copyTo(long position, Span target, long targetPosition, long length) {
        long from = offset + position;
        long to = target.offset + targetPosition;
        if (length == 0 || (storage == target.storage && from == to)) {
            return;
        }
        if (target.storage instanceof MemorySegment segment) {
            read(position, segment, to, length);
        } else if (storage instanceof MemorySegment segment) {
            target.write(targetPosition, segment, from, length);
        } else if (!Storage.copyAlike(storage, from, target.storage, to, length)) {
            copyUnlike(position, target, targetPosition, length);
        }
    }

    private void copyUnlike(long position, Span target, long targetPosition, long length) {
        if (isOnDevice()) {
            device().exchange(offset + position, target.storage, target.offset + targetPosition, length, false);
        } else if (target.isOnDevice()) {
            target.device().exchange(target.offset + targetPosition, storage, offset + position, length, true);
        } else {
            bounce(position, target, targetPosition, length);
        }
    }

    private void bounce(long position, Span target, long targetPosition, long length) {
        MemorySegment between = MemorySegment.ofArray(new byte[(int) Math.min(length, BOUNCE_BYTES)]);
        for (long done = 0; done < length; done += BOUNCE_BYTES) {
            long piece = Math.min(length - done, BOUNCE_BYTES);
            read(position + done, between, 0, piece);
            target.write(targetPosition + done, between, 0, piece);
        }
    }
}
