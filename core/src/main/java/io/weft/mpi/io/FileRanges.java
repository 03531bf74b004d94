package io.weft.mpi.io;

import java.util.Arrays;
import java.util.stream.IntStream;

/** A list of ranges of a file. One that continues the last is joined to it. */
final class FileRanges {
    private long[] words;
    private int used;

    FileRanges() {
        this.words = new long[2];
    }

    /** Takes what {@link #toArray} gave. */
    FileRanges(long[] words) {
        this.words = words;
        this.used = words.length;
    }

    void add(long offset, long length) {
        if (used > 0 && words[used - 2] + words[used - 1] == offset) {
            words[used - 1] += length;
        } else if (length > 0) {
            words = used == words.length ? Arrays.copyOf(words, 2 * used) : words;
            words[used++] = offset;
            words[used++] = length;
        }
    }

    int count() {
        return used / 2;
    }

    long offset(int run) {
        return words[2 * run];
    }

    int length(int run) {
        return (int) words[2 * run + 1];
    }

    int bytes() {
        return IntStream.range(0, count()).map(this::length).sum();
    }

    long lowest() {
        return IntStream.range(0, count()).mapToLong(this::offset).min().orElse(0);
    }

    long end() {
        return IntStream.range(0, count())
                .mapToLong(run -> offset(run) + length(run))
                .max()
                .orElse(0);
    }

    long[] toArray() {
        return Arrays.copyOf(words, used);
    }
}
