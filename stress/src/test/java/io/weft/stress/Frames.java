package io.weft.stress;

import io.weft.internal.transport.FrameSink;
import io.weft.internal.transport.ring.RingLayout;
import io.weft.internal.transport.ring.RingReader;
import io.weft.internal.transport.ring.RingWriter;
import io.weft.internal.util.Words;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/** A small ring's reader, which describes what it finds. Every word and byte of a frame holds the frame's number. */
final class Frames implements FrameSink {
    static final RingLayout LAYOUT = new RingLayout(2, 512);
    static final int INLINE = 16;
    static final int LONG = LAYOUT.maxPayload();

    private static final List<MemorySegment> PAYLOADS =
            IntStream.range(0, 10).mapToObj(Frames::payload).toList();

    private final MemorySegment memory = Arena.ofAuto().allocate(LAYOUT.bytes(), Words.PADDING);
    private final RingReader reader = new RingReader(memory, LAYOUT);
    private int digits;

    private static MemorySegment payload(int number) {
        return MemorySegment.ofArray(new byte[LONG]).fill((byte) number);
    }

    RingWriter writer(int ticket) {
        return new RingWriter(memory, LAYOUT, ticket);
    }

    static boolean write(RingWriter writer, int number, int length) {
        return writer.tryWrite(number, number, number, number, PAYLOADS.get(number), 0, length);
    }

    static boolean writeInTurn(RingWriter writer, int number, int length) {
        return writer.tryWriteInTurn(number, number, number, number, PAYLOADS.get(number), 0, length);
    }

    /** Reads what is there. Returns the numbers of all frames so far as decimal digits, with 9 for a torn one. */
    int read() {
        while (reader.hasFrame()) {
            reader.deliver(this);
        }
        return digits;
    }

    @Override
    public void onFrame(int kind, long a, long b, long c, MemorySegment ring, long offset, int length) {
        long bytes = kind * 0x0101010101010101L;
        boolean whole = a == kind
                && b == kind
                && c == kind
                && Words.get(ring, offset) == bytes
                && Words.get(ring, offset + length - Long.BYTES) == bytes;
        digits = 10 * digits + (whole ? kind : 9);
    }

    @Override
    public void onFailure(String reason) {
        throw new AssertionError(reason);
    }
}
