package io.weft.base;

import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;

/** Keeps an interrupt from failing file and socket work, which the JDK would end by closing the channel. */
public final class Uninterrupted {
    private Uninterrupted() {}

    /** Work that can be started again from the beginning. */
    @FunctionalInterface
    public interface Work<T> {
        T run() throws IOException;
    }

    /** Does the work, and leaves the thread interrupted if it was or became so. */
    public static <T> T run(Work<T> work) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try {
                    return work.run();
                } catch (ClosedByInterruptException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
