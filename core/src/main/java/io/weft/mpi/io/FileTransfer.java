package io.weft.mpi.io;

import io.weft.internal.buffer.Span;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.mpi.Mpi;
import io.weft.mpi.Packing;
import io.weft.mpi.Status;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * One rank's read or write whose arguments have been checked.
 *
 * @param position where it begins in the view
 */
record FileTransfer(FileHandle handle, FlatView flatView, long position, Buf buffer, boolean writing) {
    private static final int PIECE_BYTES = 1 << 20;

    /** Moves so many bytes between the file and memory that holds them in the file's form. */
    interface Strategy {
        void move(FileTransfer transfer, Span memory, long bytes);
    }

    /** Does the access, and returns its status. A read ends early at the end of the file. */
    Status make(Strategy strategy) {
        long bytes = writing
                ? buffer.byteSize()
                : flatView.firstFrom(handle.size(), position, position + buffer.byteSize()) - position;
        if (flatView.view.portable()) {
            convert(strategy, bytes);
        } else {
            strategy.move(this, Span.of(buffer), bytes);
        }
        return Status.of(Mpi.ANY_SOURCE, Mpi.ANY_TAG, buffer.elementType(), bytes);
    }

    private void convert(Strategy strategy, long bytes) {
        Buf external = Buf.of(new long[Math.toIntExact(Math.ceilDiv(buffer.byteSize(), Long.BYTES))])
                .as(ElementType.BYTE);
        if (writing || bytes < buffer.byteSize()) {
            Packing.packExternal(buffer, external);
        }
        strategy.move(this, Span.of(external), bytes);
        if (!writing) {
            Packing.unpackExternal(external, buffer);
        }
    }

    /** Is the strategy of an independent access, which needs no other rank. */
    void moveIndependently(Span memory, long bytes) {
        // The system can use contiguous memory off the heap as it is.
        MemorySegment segment = memory.segment();
        MemorySegment direct = segment != null && segment.isNative() ? segment : null;
        MemorySegment staging =
                MemorySegment.ofArray(new byte[direct == null ? (int) Math.min(bytes, PIECE_BYTES) : 0]);
        for (long done = 0; done < bytes; done += PIECE_BYTES) {
            long length = Math.min(bytes - done, PIECE_BYTES);
            long staged = direct == null ? length : 0;
            FileRanges runs = flatView.runs(position + done, length);
            ByteBuffer piece =
                    (direct == null ? staging : direct.asSlice(memory.offset() + done, length)).asByteBuffer();
            if (writing) {
                memory.read(done, staging, 0, staged);
                handle.write(runs, piece);
            } else {
                handle.read(runs, piece);
                memory.write(done, staging, 0, staged);
            }
        }
    }
}
