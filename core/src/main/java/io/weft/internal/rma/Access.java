package io.weft.internal.rma;

import io.weft.internal.buffer.Span;
import io.weft.memory.Buf;
import io.weft.memory.Datatype;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * One put, get or accumulate whose arguments have been checked.
 *
 * @param layout how the target's bytes lie, from {@code origin} on
 * @param bytes how many of them there are
 * @param data the operand
 * @param result where the old elements go, if the effect fetches
 */
public record Access(Effect effect, long origin, Datatype layout, long bytes, Buf data, Buf result) {
    boolean isContiguous() {
        return layout.byteSize() == layout.extent() && layout.combiner() == Datatype.Combiner.NAMED;
    }

    /** Shows the access as slices of whole items, each of which fits in a request. */
    void forEachSlice(Consumer<Slice> visitor) {
        Cutter cutter = new Cutter(visitor);
        if (isContiguous()) {
            cutter.visit(0, bytes);
        } else {
            layout.forEachRun(0, bytes, cutter);
        }
        cutter.cut();
    }

    private final class Cutter implements Datatype.RunVisitor {
        private final Consumer<Slice> visitor;
        private final int item = (int) effect.item().byteSize();
        private final int most = Slice.MOST_BYTES - Slice.MOST_BYTES % item;
        private long[] runs = new long[2];
        private int used;
        private int gathered;
        private long position;

        Cutter(Consumer<Slice> visitor) {
            this.visitor = visitor;
        }

        @Override
        public void visit(long offset, long length) {
            for (long done = 0; done < length; ) {
                int limit = used >= 2 * Slice.MOST_RUNS ? Math.ceilDiv(gathered + 1, item) * item : most;
                int taken = (int) Math.min(length - done, limit - gathered);
                runs = used == runs.length ? Arrays.copyOf(runs, 2 * used) : runs;
                runs[used++] = origin + offset + done;
                runs[used++] = taken;
                gathered += taken;
                done += taken;
                if (gathered == limit) {
                    cut();
                }
            }
        }

        void cut() {
            if (gathered == 0) {
                return;
            }
            long operandBytes = effect.kind().operandBytes(gathered);
            visitor.accept(new Slice(
                    effect,
                    Arrays.copyOf(runs, used),
                    gathered,
                    part(data, operandBytes),
                    part(result, effect.fetches() ? gathered : 0)));
            position += gathered;
            gathered = 0;
            used = 0;
        }

        private Span part(Buf buffer, long length) {
            Span whole = Span.of(buffer);
            return whole.wrapSlice(whole, length == 0 ? 0 : position, length);
        }
    }
}
