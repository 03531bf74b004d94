package io.weft.internal.buffer.cuda;

import io.weft.internal.datatype.Bounds;
import io.weft.internal.datatype.CompositeStorage;
import io.weft.internal.datatype.JoinedStorage;
import io.weft.internal.datatype.Shape;
import io.weft.internal.datatype.ShapedStorage;
import io.weft.internal.datatype.Storage;
import io.weft.internal.datatype.StorageRange;
import io.weft.internal.util.Log;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A whole allocation of device memory, or the bytes of a datatype in it. Each method returns when the device has done its work, and throws
 * {@link IllegalStateException} if the memory is gone or the driver fails.
 */
@SuppressWarnings("ReferenceEquality") // There is one object for each context.
public final class DeviceStorage implements CompositeStorage {
    /** The size of what {@link #export} writes. */
    public static final int KEY_BYTES = IpcKey.BYTES;

    /** Enough to fill any device. Each thread of a reduction then takes several elements. */
    private static final int MOST_BLOCKS = 4096;

    final Allocation allocation;
    private final DeviceContext context;

    /** The address that the shape's offsets count from. */
    private final long origin;

    private final Shape shape;

    /** Host and devices share one address space, so overlap is a matter of addresses, as it is off the heap. */
    private final Bounds reach;

    DeviceStorage(Allocation allocation) {
        this(allocation, allocation.base, new Shape.Run(0, allocation.bytes), range(allocation.base, allocation.bytes));
    }

    private DeviceStorage(Allocation allocation, long origin, Shape shape, Bounds reach) {
        this.allocation = allocation;
        this.context = allocation.context;
        this.origin = origin;
        this.shape = shape;
        this.reach = reach;
    }

    private static Bounds range(long address, long bytes) {
        return new Bounds(MemorySegment.NULL, address, bytes, 0, bytes);
    }

    /** Makes what {@link ShapedStorage} is for a range of device memory. */
    public static CompositeStorage shaped(StorageRange base, long origin, Shape gapped) {
        DeviceStorage storage = (DeviceStorage) base.storage();
        if (!storage.isWhole()) {
            return new ShapedStorage(base, origin, gapped);
        }
        long lowest = storage.origin + base.offset();
        return new DeviceStorage(
                storage.allocation,
                lowest + origin,
                gapped,
                new Bounds(MemorySegment.NULL, lowest, base.bytes(), gapped.period(), gapped.width()));
    }

    /** Makes what {@link JoinedStorage} is. If all runs lie in one allocation, a kernel copies them at once. */
    public static CompositeStorage joined(List<StorageRange> runs) {
        Object first = runs.getFirst().storage();
        if (first instanceof DeviceStorage whole
                && whole.isWhole()
                && runs.stream().allMatch(run -> run.storage() == first)) {
            Shape shape = Shape.sequence(runs.stream()
                    .<Shape>map(run -> new Shape.Run(run.offset(), run.bytes()))
                    .toList());
            if (!(shape instanceof Shape.Run)) {
                return new DeviceStorage(whole.allocation, whole.origin, shape, whole.reach);
            }
        }
        return new JoinedStorage(runs);
    }

    /** Tells whether it is a whole allocation, and not a datatype with gaps. */
    public boolean isWhole() {
        return shape instanceof Shape.Run;
    }

    /** Returns where the allocation begins. */
    public long address() {
        return allocation.base;
    }

    /** Returns how many bytes of memory the allocation has from an address on, up to a number that is wanted. */
    public long roomAt(long address, long wanted) {
        long room = Math.min(wanted, allocation.base + allocation.bytes - address);
        return room <= 0 || allocation.isMapped(address + room - 1) ? room : 0;
    }

    public int device() {
        return context.device;
    }

    /** Frees an allocation that Weft has made. */
    public void free() {
        context.free(allocation);
    }

    @Override
    public boolean isOnDevice() {
        return true;
    }

    @Override
    public @Nullable String obstacle(boolean writing, Thread user) {
        return allocation.obstacle();
    }

    @Override
    public void copy(long position, MemorySegment other, long at, long length, boolean writing) {
        exchange(position, other, at, length, writing);
    }

    /** Is {@link #copy} for other storage of any kind. */
    public void exchange(long position, Object other, long at, long length, boolean writing) {
        if (length == 0) {
            return;
        }
        if (other instanceof DeviceStorage device && reaches(device)) {
            context.complete(
                    stream -> start(stream, position, device.origin + at, length, writing),
                    allocation,
                    device.allocation);
        } else if (other instanceof DeviceStorage device && device.reaches(this)) {
            device.exchange(at, this, position, length, !writing);
        } else {
            stage(position, other, at, length, writing);
        }
    }

    /** A kernel sees only the memory of its own context. So does a copy, unless both sides come from {@code cuMemAlloc}. */
    private boolean reaches(DeviceStorage other) {
        return other.isWhole()
                && (other.context == context || (isWhole() && allocation.ordinary && other.allocation.ordinary));
    }

    private void stage(long position, Object other, long at, long length, boolean writing) {
        context.requireAlive(allocation);
        CudaStream stream = context.borrow();
        try {
            for (long done = 0; done < length; done += CudaStream.BUFFER_BYTES) {
                long from = position + done;
                long piece = Math.min(length - done, CudaStream.BUFFER_BYTES);
                if (writing) {
                    Storage.read(other, at + done, stream.buffer, 0, piece);
                }
                context.run(
                        () -> stream.complete(() -> start(stream, from, stream.buffer.address(), piece, writing)),
                        allocation);
                if (!writing) {
                    Storage.write(other, at + done, stream.buffer, 0, piece);
                }
            }
        } finally {
            context.giveBack(stream);
        }
    }

    /** Starts a copy between this storage and consecutive bytes that its context can reach, on a stream that has no work under way. */
    void start(CudaStream stream, long position, long other, long length, boolean writing) {
        if (isWhole()) {
            stream.copy(writing ? origin + position : other, writing ? other : origin + position, length);
            return;
        }
        RunTable table = new RunTable(stream, other, writing);
        shape.walk(origin, position, length, table);
        table.launch();
    }

    /**
     * Stores the predefined reduction of two operands here, with a kernel. Returns false, having done nothing, unless all three are
     * contiguous, aligned and in one context.
     */
    public boolean tryCombining(String op, Class<?> element, StorageRange left, StorageRange right, long position) {
        Ptx.Reduction kernel = new Ptx.Reduction(op, element);
        if (!(left.storage() instanceof DeviceStorage one && right.storage() instanceof DeviceStorage two)
                || !(isWhole() && one.isWhole() && two.isWhole())
                || one.context != context
                || two.context != context) {
            return false;
        }
        long lefts = one.origin + left.offset();
        long rights = two.origin + right.offset();
        long results = origin + position;
        long bytes = left.bytes();
        if ((lefts | rights | results | bytes) % kernel.width() != 0) {
            return false;
        }
        int blocks = Math.clamp(Math.ceilDiv(bytes / kernel.width(), Ptx.THREADS), 1, MOST_BLOCKS);
        context.complete(
                stream -> stream.launch(kernel, blocks, lefts, rights, results, bytes),
                allocation,
                one.allocation,
                two.allocation);
        return true;
    }

    /** Writes a key by which a rank of this host can {@link #tryReading read} a whole allocation from a position on. */
    public void export(long position, MemorySegment key) {
        IpcKey.of(allocation, position).encode(key);
    }

    /** Copies what a key names into this storage. Returns false, having done nothing, if the memory cannot be reached from here. */
    public boolean tryReading(MemorySegment encodedKey, long position, long length, Log log) {
        IpcKey key = IpcKey.decode(encodedKey);
        if (!key.holds(length)) {
            return false;
        }
        if (!key.isOfThisProcess()) {
            return context.imports.tryUsing(
                    key,
                    log,
                    mapped -> context.complete(
                            stream -> start(stream, position, mapped + key.offset(), length, true), allocation));
        }
        // The driver does not open a handle in the process that has made it.
        Allocation source = context.devices.allocationAt(key.base() + key.offset());
        boolean same = source != null && source.base == key.base() && source.bytes == key.bytes();
        if (source != null && same) {
            exchange(position, new DeviceStorage(source), key.offset(), length, true);
        }
        return same;
    }

    /** Returns temporary memory of the same context, or null if the device has no room. */
    public @Nullable DeviceStorage borrowScratch(long bytes) {
        Allocation scratch = context.scratch.borrow(bytes);
        return scratch == null ? null : new DeviceStorage(scratch);
    }

    /** Ends the use of what {@link #borrowScratch} has returned. */
    public void giveBack() {
        context.scratch.giveBack(allocation);
    }

    @Override
    public Stream<Bounds> bounds() {
        return Stream.of(reach);
    }

    @Override
    public Stream<Bounds> bounds(long position, long length) {
        return Stream.of(isWhole() ? range(origin + position, length) : reach);
    }

    @Override
    public void cover(long position, long length, Consumer<StorageRange> runs) {
        shape.walk(origin, position, length, (address, each, count, stride) -> {
            for (long run = 0; run < count; run++) {
                runs.accept(new StorageRange(MemorySegment.NULL, address + run * stride, each));
            }
        });
    }
}
