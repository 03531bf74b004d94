package io.weft.internal.util;

import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.function.Predicate;

/** Repeats work that an interrupt has failed, as the JDK does by closing the channel of a file or a socket. */
public final class Uninterrupted {
    private Uninterrupted() {}

    /** Work that can be started again from the beginning. */
    @FunctionalInterface
    public interface Work<T, E extends Exception> {
        T run() throws E;
    }

    /** A wait that can be taken up again. */
    @FunctionalInterface
    public interface Wait {
        void run() throws InterruptedException;
    }

    /** Waits to the end, and leaves the thread interrupted if it was or became so. */
    public static void await(Wait wait) {
        boolean interrupted = false;
        for (boolean over = false; !over; ) {
            try {
                wait.run();
                over = true;
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Does work that opens its own channel. */
    public static <T> T run(Work<T, IOException> work) throws IOException {
        return run(work, ClosedByInterruptException.class::isInstance);
    }

    /** Does the work again as long as an interrupt fails it, and leaves the thread interrupted if it was or became so. */
    public static <T, E extends Exception> T run(Work<T, E> work, Predicate<Exception> stemsFromInterrupt) throws E {
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try {
                    return work.run();
                } catch (Exception e) {
                    if (!stemsFromInterrupt.test(e)) {
                        throw e;
                    }
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
