package io.weft.internal.rma;

import io.weft.internal.buffer.Span;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/**
 * A part of an access that the target carries out in one step. It travels as
 *
 * <pre>
 *  effect:32 | runs:32 | (offset:64 | length:64) for each run | operand
 * </pre>
 *
 * @param runs the offset and the length of each run of the target's bytes
 * @param bytes the sum of their lengths
 */
@SuppressWarnings("ArrayRecordComponent")
record Slice(Effect effect, long[] runs, int bytes, Span operand, Span result) {
    static final int MOST_BYTES = 32 * 1024;

    /** A slice ends with the item in which it passes this number. */
    static final int MOST_RUNS = 1024;

    /** A compare-and-swap has two operands. */
    static final int MOST_ENCODED_BYTES = Effect.BYTES + Integer.BYTES + 4 * MOST_RUNS * Long.BYTES + 2 * MOST_BYTES;

    Span encode() {
        ByteBuffer out = ByteBuffer.allocate(
                        Effect.BYTES + Integer.BYTES + runs.length * Long.BYTES + (int) operand.bytes())
                .order(ByteOrder.nativeOrder());
        effect.write(out);
        out.putInt(runs.length / 2);
        Arrays.stream(runs).forEach(out::putLong);
        operand.read(0, MemorySegment.ofBuffer(out), 0, operand.bytes());
        return Span.of(Buf.of(out.array()));
    }

    /** Gives the slice new memory for its result. It throws a {@link RuntimeException} if the bytes are no slice. */
    static Slice decode(ByteBuffer encoded) {
        Effect effect = Effect.read(encoded);
        long[] runs = new long[2 * Objects.checkIndex(encoded.getInt(), 2 * MOST_RUNS)];
        int bytes = 0;
        for (int i = 0; i < runs.length; i += 2) {
            runs[i] = encoded.getLong();
            runs[i + 1] = encoded.getLong();
            bytes += (int) Objects.checkIndex(runs[i + 1], MOST_BYTES - bytes + 1L);
        }
        Objects.checkFromIndexSize(0, effect.kind().operandBytes(bytes), encoded.remaining());
        return new Slice(
                effect,
                runs,
                bytes,
                Span.of(Buf.of(encoded).as(ElementType.BYTE)),
                Span.allocate(effect.fetches() ? bytes : 0));
    }
}
