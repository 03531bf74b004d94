package io.weft.mpi.io;

import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.memory.access.Span;
import io.weft.mpi.Mpi;
import io.weft.mpi.Packing;
import io.weft.mpi.Status;
import java.lang.foreign.MemorySegment;

/**
 * One rank's read or write whose arguments have been checked.
 *
 * @param position where it begins in the view
 */
record Movement(Disk disk, Geometry geometry, long position, Buf buffer, boolean writing) {
    private static final int PIECE_BYTES = 1 << 20;

    /** Moves so many bytes between the file and memory that holds them in the file's form. */
    interface Carrier {
        void carry(Movement movement, Span memory, long bytes);
    }

    /** Does the access, and returns its status. A read ends early at the end of the file. */
    Status make(Carrier carrier) {
        long bytes = writing
                ? buffer.byteSize()
                : geometry.firstFrom(disk.size(), position, position + buffer.byteSize()) - position;
        if (geometry.view.portable()) {
            convert(carrier, bytes);
        } else {
            carrier.carry(this, Span.of(buffer), bytes);
        }
        return Status.of(Mpi.ANY_SOURCE, Mpi.ANY_TAG, buffer.elementType(), bytes);
    }

    private void convert(Carrier carrier, long bytes) {
        Buf external = Buf.of(new long[Math.toIntExact(Math.ceilDiv(buffer.byteSize(), Long.BYTES))])
                .as(ElementType.BYTE);
        if (writing || bytes < buffer.byteSize()) {
            Packing.packExternal(buffer, external);
        }
        carrier.carry(this, Span.of(external), bytes);
        if (!writing) {
            Packing.unpackExternal(external, buffer);
        }
    }

    /** Is the carrier that needs no other rank. */
    void carryAlone(Span memory, long bytes) {
        byte[] piece = new byte[(int) Math.min(bytes, PIECE_BYTES)];
        for (long done = 0; done < bytes; done += PIECE_BYTES) {
            long length = Math.min(bytes - done, PIECE_BYTES);
            Runs runs = geometry.runs(position + done, length);
            if (writing) {
                memory.read(done, MemorySegment.ofArray(piece), 0, length);
                disk.write(runs, piece);
            } else {
                disk.read(runs, piece);
                memory.write(done, MemorySegment.ofArray(piece), 0, length);
            }
        }
    }
}
