import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Times one cache line from rank to rank, through a mapped file: the floor under every latency. As in peer.c. */
final class CacheLine {
    private static final int ROUNDS = 1000;
    private static final int DISTANCE = 128;
    private static final VarHandle WORD = ValueLayout.JAVA_LONG.varHandle();

    private final MemorySegment memory;
    private final int rank;
    private long round;

    CacheLine(Path file, int rank) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            this.memory = channel.map(FileChannel.MapMode.READ_WRITE, 0, 2 * DISTANCE, Arena.global());
        }
        this.rank = rank;
    }

    /** Returns the seconds one way. Ranks 0 and 1 call it together. */
    double measure() {
        bounce();
        long start = System.nanoTime();
        for (int i = 0; i < ROUNDS; i++) {
            bounce();
        }
        return (System.nanoTime() - start) * 1e-9 / ROUNDS / 2;
    }

    @SuppressWarnings("EmptyWhileBody")
    private void bounce() {
        round++;
        if (rank == 0) {
            WORD.setRelease(memory, 0L, round);
        }
        while ((long) WORD.getAcquire(memory, rank == 0 ? DISTANCE : 0L) != round) {
            // A pause here would add to the figure.
        }
        if (rank == 1) {
            WORD.setRelease(memory, (long) DISTANCE, round);
        }
    }
}
