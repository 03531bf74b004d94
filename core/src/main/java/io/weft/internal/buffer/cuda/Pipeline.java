package io.weft.internal.buffer.cuda;

import io.weft.internal.datatype.Bounds;
import io.weft.internal.datatype.CompositeStorage;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Passes one long message between device memory and a transport, in blocks. The device fills or empties one pinned buffer while the
 * transport's frames are copied out of or into the other. The message is read or written once, in order, and the copy of its last byte
 * returns when the device has done all its work.
 */
public final class Pipeline implements CompositeStorage {
    private static final int BLOCK_BYTES = CudaStream.BUFFER_BYTES;
    private static final int DEPTH = 2;

    private final DeviceStorage storage;
    private final DeviceContext context;
    private final long start;
    private final long bytes;

    /** Is empty before the first copy and after the last, and while the context has too many pipelines. Copies then go one by one. */
    private final List<CudaStream> streams = new ArrayList<>(DEPTH);

    private boolean holdsPermit;
    private long moved;

    /** The message has {@code bytes} bytes from the position {@code start} on. */
    public Pipeline(DeviceStorage storage, long start, long bytes) {
        this.storage = storage;
        this.context = storage.allocation.context;
        this.start = start;
        this.bytes = bytes;
    }

    @Override
    public void copy(long position, MemorySegment other, long at, long length, boolean writing) {
        if (length == 0) {
            return;
        }
        if (position != start + moved && !writing) {
            // A transport may read a frame again that it could not send.
            storage.copy(position, other, at, length, false);
            return;
        }
        context.requireAlive(storage.allocation);
        if (moved == 0 && !holdsPermit) {
            open(writing);
        }
        if (streams.isEmpty()) {
            storage.copy(position, other, at, length, writing);
            moved += length;
            return;
        }
        for (long done = 0; done < length; ) {
            done += copyInBlock(other, at + done, length - done, writing);
        }
        if (moved == bytes) {
            context.run(() -> streams.forEach(CudaStream::synchronize));
            close();
        }
    }

    private void open(boolean writing) {
        holdsPermit = context.pipelines.tryAcquire();
        while (holdsPermit && streams.size() < DEPTH) {
            streams.add(context.borrow());
        }
        if (holdsPermit && !writing) {
            startBlock(0, false);
        }
    }

    /** Copies as much as lies in the current block, and returns how much that was. */
    private long copyInBlock(MemorySegment other, long at, long most, boolean writing) {
        long block = moved / BLOCK_BYTES;
        long within = moved % BLOCK_BYTES;
        long length = Math.min(most, BLOCK_BYTES - within);
        CudaStream stream = streamOf(block);
        if (within == 0) {
            if (!writing) {
                startBlock(block + 1, false);
            }
            context.run(stream::synchronize);
        }
        if (writing) {
            MemorySegment.copy(other, at, stream.buffer, within, length);
        } else {
            MemorySegment.copy(stream.buffer, within, other, at, length);
        }
        moved += length;
        if (writing && (within + length == BLOCK_BYTES || moved == bytes)) {
            startBlock(block, true);
        }
        return length;
    }

    private void startBlock(long block, boolean writing) {
        long first = block * BLOCK_BYTES;
        CudaStream stream = streamOf(block);
        if (first < bytes) {
            context.run(
                    () -> storage.start(
                            stream,
                            start + first,
                            stream.buffer.address(),
                            Math.min(BLOCK_BYTES, bytes - first),
                            writing),
                    storage.allocation);
        }
    }

    private CudaStream streamOf(long block) {
        return streams.get((int) (block % DEPTH));
    }

    /** Ends the work that is under way, so that the device memory is not touched again, and gives the pinned buffers back. */
    public void close() {
        if (!holdsPermit) {
            return;
        }
        holdsPermit = false;
        try {
            context.run(() -> streams.forEach(CudaStream::drain));
        } catch (IllegalStateException gone) {
            // The work has ended with its context.
        }
        streams.forEach(context::giveBack);
        streams.clear();
        context.pipelines.release();
    }

    @Override
    public @Nullable String obstacle(boolean writing, Thread user) {
        return storage.obstacle(writing, user);
    }

    @Override
    public Stream<Bounds> bounds() {
        return storage.bounds();
    }
}
