package io.weft.mpi;

import io.weft.internal.buffer.Span;
import io.weft.internal.datatype.Footprint;
import io.weft.internal.tag.Transfer;
import java.lang.foreign.MemorySegment;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.zip.CRC32C;

/** The checks of {@code --check} on the buffers of sends and receives, from their start until the program learns of their end. */
final class BufferChecks {
    private static final int PIECE_BYTES = 16 * 1024;

    private final IdentityHashMap<Transfer, Sent> sends = new IdentityHashMap<>();
    private final IdentityHashMap<Transfer, Awaited> receives = new IdentityHashMap<>();
    private final byte[] piece = new byte[PIECE_BYTES];

    private record Sent(Span data, long checksum, int destination, int tag) {}

    private record Awaited(Footprint buffer, int source, int tag) {}

    void beginSend(Transfer send, Span data, int destination, int tag) {
        sends.put(send, new Sent(data.snapshot(), checksum(data), destination, tag));
    }

    /** Describes a receive under way that would write some of the same bytes. */
    Optional<String> rivalOf(Span buffer) {
        if (receives.isEmpty()) {
            return Optional.empty();
        }
        Footprint footprint = buffer.footprint();
        return receives.values().stream()
                .filter(other -> other.buffer.meets(footprint))
                .findAny()
                .map(other ->
                        "the receive from " + (other.source == Mpi.ANY_SOURCE ? "any rank" : "rank " + other.source)
                                + (other.tag == Mpi.ANY_TAG ? " with any tag" : " with tag " + other.tag));
    }

    void beginReceive(Transfer receive, Span buffer, int source, int tag) {
        receives.put(receive, new Awaited(buffer.footprint(), source, tag));
    }

    /** Forgets a transfer, and describes it if it is a send whose buffer has changed. */
    Optional<String> end(Transfer transfer) {
        receives.remove(transfer);
        return Optional.ofNullable(sends.remove(transfer))
                .filter(sent -> sent.data.obstacle(false) == null && checksum(sent.data) != sent.checksum)
                .map(sent -> "the send to rank " + sent.destination + " with tag " + sent.tag);
    }

    private long checksum(Span data) {
        CRC32C sum = new CRC32C();
        for (long position = 0; position < data.bytes(); position += PIECE_BYTES) {
            int length = (int) Math.min(PIECE_BYTES, data.bytes() - position);
            data.read(position, MemorySegment.ofArray(piece), 0, length);
            sum.update(piece, 0, length);
        }
        return sum.getValue();
    }
}
