package io.weft.mpi.window;

import io.weft.internal.buffer.Span;
import io.weft.memory.Buf;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * A part of an access that the target carries out in one step. As a question it is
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

    ByteBuffer toQuestion() {
        ByteBuffer out = ByteBuffer.allocate(
                        Effect.BYTES + Integer.BYTES + runs.length * Long.BYTES + (int) operand.bytes())
                .order(ByteOrder.nativeOrder());
        effect.write(out);
        out.putInt(runs.length / 2);
        Arrays.stream(runs).forEach(out::putLong);
        operand.read(0, MemorySegment.ofBuffer(out), 0, operand.bytes());
        return out.rewind();
    }

    /** Reads a question, has it carried out, and returns the answer. */
    static ByteBuffer answer(ByteBuffer question, Consumer<Slice> target) {
        Effect effect = Effect.read(question);
        long[] runs = new long[2 * Objects.checkIndex(question.getInt(), 2 * MOST_RUNS)];
        int bytes = 0;
        for (int i = 0; i < runs.length; i += 2) {
            runs[i] = question.getLong();
            runs[i + 1] = question.getLong();
            bytes += (int) Objects.checkIndex(runs[i + 1], MOST_BYTES - bytes + 1L);
        }
        Objects.checkFromIndexSize(0, effect.kind().operandBytes(bytes), question.remaining());
        ByteBuffer answer = ByteBuffer.allocate(effect.fetches() ? bytes : 0);
        target.accept(new Slice(effect, runs, bytes, Span.of(Buf.of(question)), Span.of(Buf.of(answer))));
        return answer;
    }
}
