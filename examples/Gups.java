import io.weft.memory.Op;
import io.weft.messaging.AtomicOp;
import io.weft.shmem.Shmem;
import io.weft.shmem.SymmetricLongs;
import java.util.SplittableRandom;

/**
 * Random updates of a table that is spread over all PEs, as in the RandomAccess benchmark: {@code bin/oshrun -n 4
 * examples/Gups.java [WORDS_PER_PE [UPDATES_PER_PE]]}. It exits with status 1 if the table comes out wrong.
 */
public class Gups {
    public static void main(String[] args) {
        int words = args.length > 0 ? positive(args[0]) : 1 << 18;
        int updates = args.length > 1 ? positive(args[1]) : 1 << 18;
        long wrong;
        try (Shmem shmem = Shmem.init()) {
            SymmetricLongs table = shmem.allocateLongs(words);
            long total = (long) words * shmem.size();
            long start = System.nanoTime();
            SplittableRandom random = new SplittableRandom(shmem.pe());
            for (int i = 0; i < updates; i++) {
                long value = random.nextLong();
                long word = Math.floorMod(value, total);
                table.update(word % words, AtomicOp.XOR, value, (int) (word / words));
            }
            shmem.barrier();
            double seconds = (System.nanoTime() - start) * 1e-9;

            wrong = shmem.world().allReduce(countWrongWords(shmem, table, updates), Op.SUM);
            if (shmem.pe() == 0) {
                long all = (long) updates * shmem.size();
                System.out.printf(
                        "%d updates of %d words in %.3f s: %.4f GUPS%n", all, total, seconds, all / seconds * 1e-9);
                System.out.println(wrong == 0 ? "the table is right" : wrong + " words are wrong");
            }
        }
        System.exit(wrong == 0 ? 0 : 1);
    }

    /** Replays every PE's updates of this PE's words in plain Java. */
    private static long countWrongWords(Shmem shmem, SymmetricLongs table, int updates) {
        long[] expected = new long[(int) table.length()];
        for (int pe = 0; pe < shmem.size(); pe++) {
            SplittableRandom random = new SplittableRandom(pe);
            for (int i = 0; i < updates; i++) {
                long value = random.nextLong();
                long word = Math.floorMod(value, table.length() * shmem.size());
                if (word / expected.length == shmem.pe()) {
                    expected[(int) (word % expected.length)] ^= value;
                }
            }
        }
        long wrong = 0;
        for (int i = 0; i < expected.length; i++) {
            wrong += table.get(i) == expected[i] ? 0 : 1;
        }
        return wrong;
    }

    private static int positive(String text) {
        if (!text.matches("[1-9]\\d{0,8}")) {
            System.err.println("usage: Gups [WORDS_PER_PE [UPDATES_PER_PE]], each from 1 to 999999999, not " + text);
            System.exit(2);
        }
        return Integer.parseInt(text);
    }
}
