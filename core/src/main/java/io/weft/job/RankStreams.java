package io.weft.job;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps apart the standard streams of the ranks in a {@link SharedJvm}. Each line leaves whole, after {@link #MARK}, its
 * rank's number and a space, which the launcher takes off again.
 */
public final class RankStreams {
    /** ASCII's record separator. */
    public static final char MARK = 0x1E;

    private RankStreams() {}

    static void install(List<RankLoader> ranks, int inputRank) {
        int first = ranks.getFirst().rank;
        System.setOut(shared(System.out, first));
        System.setErr(shared(System.err, first));
        InputStream input = System.in;
        System.setIn(new InputStream() {
            @Override
            public int read() throws IOException {
                return currentRank(inputRank) == inputRank ? input.read() : -1;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                return currentRank(inputRank) == inputRank ? input.read(bytes, offset, length) : -1;
            }
        });
    }

    /** One rank must not close it for the others. */
    private static PrintStream shared(PrintStream real, int firstRank) {
        return new PrintStream(new Lines(real, firstRank), true, real.charset()) {
            @Override
            public void close() {
                flush();
            }
        };
    }

    private static int currentRank(int otherwise) {
        return RankLoader.of(Thread.currentThread()).map(loader -> loader.rank).orElse(otherwise);
    }

    private static final class Lines extends OutputStream {
        private final PrintStream real;
        private final int firstRank;
        private final Map<Integer, ByteArrayOutputStream> unfinished = new ConcurrentHashMap<>();

        Lines(PrintStream real, int firstRank) {
            this.real = real;
            this.firstRank = firstRank;
            Runtime.getRuntime()
                    .addShutdownHook(new Thread(() -> unfinished.keySet().forEach(rank -> append(rank, '\n'))));
        }

        @Override
        public void write(int value) {
            append(currentRank(firstRank), value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            int rank = currentRank(firstRank);
            for (int i = 0; i < length; i++) {
                append(rank, bytes[offset + i]);
            }
        }

        private synchronized void append(int rank, int value) {
            ByteArrayOutputStream line = unfinished.computeIfAbsent(rank, _ -> new ByteArrayOutputStream());
            if (line.size() == 0) {
                line.writeBytes(("" + MARK + rank + " ").getBytes(StandardCharsets.US_ASCII));
            }
            line.write(value);
            if (value == '\n') {
                unfinished.remove(rank);
                real.writeBytes(line.toByteArray());
                real.flush();
            }
        }
    }
}
