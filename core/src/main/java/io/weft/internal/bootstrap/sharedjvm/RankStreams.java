package io.weft.internal.bootstrap.sharedjvm;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Keeps apart the standard streams of the ranks in a {@link SharedJvm}. Each write leaves at once, so a JVM that is killed
 * loses nothing. The launcher joins the pieces into lines again.
 *
 * <pre>
 *  MARK rank ' ' bytes '\n'     the end of a line
 *  MARK rank '+' bytes '\n'     a piece of a line that goes on
 * </pre>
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

    /** Ignores {@code close}, because the other ranks still use the stream. */
    private static PrintStream shared(PrintStream real, int firstRank) {
        return new PrintStream(new Pieces(real, firstRank), true, real.charset()) {
            @Override
            public void close() {
                flush();
            }
        };
    }

    private static int currentRank(int otherwise) {
        return RankLoader.of(Thread.currentThread()).map(loader -> loader.rank).orElse(otherwise);
    }

    private static final class Pieces extends OutputStream {
        private static final int LONGEST_PIECE = 64 * 1024;

        private final PrintStream real;
        private final int firstRank;

        Pieces(PrintStream real, int firstRank) {
            this.real = real;
            this.firstRank = firstRank;
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            int rank = currentRank(firstRank);
            ByteArrayOutputStream pieces = new ByteArrayOutputStream();
            int start = offset;
            for (int end = offset + 1; end <= offset + length; end++) {
                boolean endsLine = bytes[end - 1] == '\n';
                if (endsLine || end == offset + length || end - start == LONGEST_PIECE) {
                    pieces.writeBytes(("" + MARK + rank + (endsLine ? ' ' : '+')).getBytes(StandardCharsets.US_ASCII));
                    pieces.write(bytes, start, end - start - (endsLine ? 1 : 0));
                    pieces.write('\n');
                    start = end;
                }
            }
            real.writeBytes(pieces.toByteArray());
            real.flush();
        }
    }
}
