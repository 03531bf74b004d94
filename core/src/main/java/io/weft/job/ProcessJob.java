package io.weft.job;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** A rank of a job of processes, which ends as a whole when one of its ranks aborts or throws. */
abstract class ProcessJob implements Job {
    /**
     * How long a rank holds back an error that a peer's failure may have caused, so that the launcher names the peer. A
     * peer that throws makes a collective call as it closes its resources, which shows here as a mismatch.
     */
    private static final Map<ErrorClass, Duration> SECONDARY_DELAYS =
            Map.of(ErrorClass.PEER_FAILED, Duration.ofSeconds(1), ErrorClass.MISMATCH, Duration.ofMillis(700));

    private static final int MOST_CAUSES = 16;

    /** Tells whatever started the job to end it. The reason follows the rank's name in a sentence. */
    abstract void reportEnd(int status, String reason);

    @Override
    public final WeftException abort(int status) {
        end(status, "aborted the job with status " + status);
        return new WeftException(ErrorClass.ABORTED, "the process is ending");
    }

    final void end(int status, String reason) {
        try {
            System.out.flush();
            System.err.flush();
            reportEnd(status, reason);
        } finally {
            System.exit(status);
        }
    }

    /** A program that has its own default handler has decided what its other threads' exceptions mean. */
    final void endJobIfAThreadThrows() {
        Thread self = Thread.currentThread();
        Thread.UncaughtExceptionHandler own = self.getUncaughtExceptionHandler();
        boolean hasDefault = Thread.getDefaultUncaughtExceptionHandler() != null;
        if (!hasDefault) {
            Thread.setDefaultUncaughtExceptionHandler(endingJobAfter(ProcessJob::printTrace));
        }
        self.setUncaughtExceptionHandler(
                endingJobAfter(hasDefault || !own.equals(self.getThreadGroup()) ? own : ProcessJob::printTrace));
    }

    final Thread.UncaughtExceptionHandler endingJobAfter(Thread.UncaughtExceptionHandler printer) {
        return (thread, thrown) -> {
            try {
                LockSupport.parkNanos(delayOf(thrown).toNanos());
                printer.uncaughtException(thread, thrown);
            } finally {
                end(1, "threw " + thrown);
            }
        };
    }

    static void printTrace(Thread thread, Throwable thrown) {
        System.err.print("Exception in thread \"" + thread.getName() + "\" ");
        thrown.printStackTrace(System.err);
    }

    private static Duration delayOf(Throwable thrown) {
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++, cause = cause.getCause()) {
            if (cause instanceof WeftException weft && SECONDARY_DELAYS.containsKey(weft.errorClass())) {
                return SECONDARY_DELAYS.get(weft.errorClass());
            }
        }
        return Duration.ZERO;
    }
}
