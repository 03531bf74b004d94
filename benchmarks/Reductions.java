import io.weft.internal.buffer.Reducer;
import io.weft.internal.buffer.Span;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Locale;

/**
 * Prints how many gigabytes of result one core reduces per second. To see what vector instructions gain, run it again
 * with {@code -J=-XX:-UseSuperWord}.
 */
final class Reductions {
    private static final int BYTES = 16 * 1024;
    private static final int ROUNDS = 5000;
    private static final int BATCHES = 40;

    private Reductions() {}

    public static void main(String[] args) {
        for (ElementType type : List.of(
                ElementType.BYTE,
                ElementType.SHORT,
                ElementType.INT,
                ElementType.LONG,
                ElementType.FLOAT,
                ElementType.DOUBLE)) {
            for (Op op : List.of(Op.SUM, Op.MAX)) {
                System.out.printf(Locale.ROOT, "%s %s %.1f%n", type, op, gigabytesPerSecond(type, op));
            }
        }
    }

    private static double gigabytesPerSecond(ElementType type, Op op) {
        Reducer reducer = new Reducer().select(op, type);
        Span left = Span.of(Arena.ofAuto().allocate(BYTES));
        Span right = Span.of(Arena.ofAuto().allocate(BYTES));
        long best = Long.MAX_VALUE;
        for (int batch = 0; batch < BATCHES; batch++) {
            long start = System.nanoTime();
            for (int round = 0; round < ROUNDS; round++) {
                reducer.combine(left, 0, right, 0, right, 0, BYTES);
            }
            best = Math.min(best, System.nanoTime() - start);
        }
        return (double) BYTES * ROUNDS / best;
    }
}
