import java.util.Arrays;

/** Two whole programs for two ranks, as in programs.h. A subclass has their calls for one API. */
abstract class Programs extends Timing {
    private static final int SIDE = 128;
    private static final int ROWS = SIDE / 2;
    private static final int STEPS = 100;
    private static final int KEYS = 100_000;
    private static final int SAMPLES = 32;
    private static final int DIGIT_BITS = 11;
    private static final int DIGITS = 1 << DIGIT_BITS;

    private final double[][][] plates = new double[2][ROWS + 2][SIDE];
    private final double[] shifted = new double[SIDE];
    private final int[] keys = new int[KEYS];
    private final int[] sorted = new int[KEYS];
    private final int[] arrived = new int[2 * KEYS];
    private final int[] spare = new int[2 * KEYS];
    private int held;

    Programs(int rank, int size) {
        super(rank, size);
    }

    abstract void swapRows(double[] own, double[] halo) throws Exception;

    abstract void gatherSamples(int[] own, int[] all) throws Exception;

    abstract void swapCounts(int[] sent, int[] received) throws Exception;

    abstract void swapKeys(int[] own, int[] sent, int[] others, int[] received) throws Exception;

    /** The neighbors are shifted into place first, since the compiler vectorises only a loop with one index. */
    private void relax(double[] above, double[] row, double[] below, double[] next) {
        double[] right = shifted;
        System.arraycopy(row, 0, next, 1, SIDE - 2);
        System.arraycopy(row, 2, right, 1, SIDE - 2);
        for (int x = 1; x < SIDE - 1; x++) {
            next[x] = 0.25 * (above[x] + below[x] + next[x] + right[x]);
        }
    }

    /** The plate's top and bottom are hot, so the ranks' halves mirror each other. */
    private void heat(int rounds) throws Exception {
        for (int round = 0; round < rounds; round++) {
            for (double[][] plate : plates) {
                for (int y = 0; y < ROWS + 2; y++) {
                    Arrays.fill(plate[y], y == 0 ? 100 : 1);
                }
            }
            for (int step = 0; step < STEPS; step++) {
                double[][] now = plates[step % 2];
                swapRows(now[ROWS], now[ROWS + 1]);
                for (int y = 1; y <= ROWS; y++) {
                    relax(now[y - 1], now[y], now[y + 1], plates[1 - step % 2][y]);
                }
                if (step % 10 == 9) {
                    require(largest(now[1][SIDE / 2]) == now[1][SIDE / 2], "heat");
                }
            }
        }
    }

    private static void radixPass(int[] from, int[] to, int length, int shift) {
        int[] starts = new int[DIGITS + 1];
        for (int i = 0; i < length; i++) {
            starts[(from[i] >> shift & (DIGITS - 1)) + 1]++;
        }
        for (int digit = 0; digit < DIGITS; digit++) {
            starts[digit + 1] += starts[digit];
        }
        for (int i = 0; i < length; i++) {
            to[starts[from[i] >> shift & (DIGITS - 1)]++] = from[i];
        }
    }

    /** The input stays as it is, unless it is the scratch. */
    private static void radixSort(int[] input, int[] output, int[] scratch, int length) {
        radixPass(input, output, length, 0);
        radixPass(output, scratch, length, DIGIT_BITS);
        radixPass(scratch, output, length, 2 * DIGIT_BITS);
    }

    private void sampleSort(int rounds) throws Exception {
        for (int round = 0; round < rounds; round++) {
            int[] own = new int[SAMPLES];
            int[] samples = new int[2 * SAMPLES];
            int[] ordered = new int[2 * SAMPLES];
            int[] counts = new int[2];
            radixSort(keys, sorted, spare, KEYS);
            Arrays.setAll(own, i -> sorted[i * (KEYS / SAMPLES)]);
            gatherSamples(own, samples);
            radixSort(samples, ordered, samples, 2 * SAMPLES);
            int below = 0;
            while (below < KEYS && sorted[below] < ordered[SAMPLES]) {
                below++;
            }
            int[] sent = {below, KEYS - below};
            swapCounts(sent, counts);
            swapKeys(sorted, sent, arrived, counts);
            held = counts[0] + counts[1];
            radixSort(arrived, spare, arrived, held);
        }
    }

    final void measureHeat(String name) throws Exception {
        report(name, this::heat, 1);
        require(plates[0][1][SIDE / 2] > 80 && plates[0][1][SIDE / 2] < 100, name);
    }

    final void measureSort(String name) throws Exception {
        int state = rank + 1;
        for (int i = 0; i < KEYS; i++) {
            state = state * 1664525 + 1013904223;
            keys[i] = state >>> 1;
        }
        report(name, this::sampleSort, 1);
        for (int i = 1; i < held; i++) {
            require(spare[i - 1] <= spare[i], name);
        }
        require(largest(rank == 0 ? spare[held - 1] : 0) <= largest(rank == 1 ? spare[0] : 0), name);
        require(largest(rank == 0 ? held : 0) + largest(rank == 1 ? held : 0) == 2 * KEYS, name);
    }
}
