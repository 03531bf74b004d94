package io.weft.cli.launch;

import io.weft.internal.bootstrap.sharedjvm.RankStreams;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a stream of a JVM with several ranks into each rank's lines. {@link RankStreams} has the format. */
final class SharedJvmOutput {
    /** What stands before the mark was written by the JVM or by native code. */
    private static final Pattern PIECE = Pattern.compile(RankStreams.MARK + "(\\d{1,9})([ +])([^\n]*)\n");

    private final int firstRank;
    private final BiConsumer<Integer, byte[]> sink;
    private final Map<Integer, StringBuilder> unfinished = new TreeMap<>();

    SharedJvmOutput(int firstRank, BiConsumer<Integer, byte[]> sink) {
        this.firstRank = firstRank;
        this.sink = sink;
    }

    synchronized void accept(byte[] lines) {
        String text = new String(lines, StandardCharsets.ISO_8859_1);
        Matcher piece = PIECE.matcher(text);
        int done = 0;
        for (; piece.find(); done = piece.end()) {
            forward(firstRank, text.substring(done, piece.start()));
            append(
                    Integer.parseInt(piece.group(1)),
                    piece.group(3),
                    piece.group(2).equals(" "));
        }
        forward(firstRank, text.substring(done));
    }

    private void append(int rank, String text, boolean endsLine) {
        StringBuilder line =
                unfinished.computeIfAbsent(rank, _ -> new StringBuilder()).append(text);
        if (endsLine || line.length() >= LineRelay.LONGEST_LINE) {
            unfinished.remove(rank);
            forward(rank, line + (endsLine ? "\n" : ""));
        }
    }

    /** Forwards the lines that never got their end. */
    synchronized void finish() {
        unfinished.forEach((rank, line) -> forward(rank, line.toString()));
        unfinished.clear();
    }

    private void forward(int rank, String text) {
        if (!text.isEmpty()) {
            sink.accept(rank, text.getBytes(StandardCharsets.ISO_8859_1));
        }
    }
}
