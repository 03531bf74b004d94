package io.weft.internal.bootstrap;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.transport.local.LocalRegistry;
import io.weft.internal.util.Log;
import io.weft.internal.util.Secret;

/** A rank of a job of processes, which ends as a whole when one of its ranks aborts or throws. */
public abstract class ProcessJob extends Job {
    /** The status of a process that SIGKILL has ended. */
    private static final int KILLED = 137;

    protected ProcessJob(
            int id, int rank, int size, Secret secret, Placement hosts, Placement processes, LocalRegistry registry) {
        super(id, rank, size, secret, hosts, processes, registry);
    }

    /** Delays this rank's error, so that a rank whose failure may have caused it can report first. */
    protected abstract void awaitCause();

    /** Tells whatever started the job to end it. The reason follows the rank's name in a sentence. */
    protected abstract void reportEnd(int status, String reason);

    @Override
    public final WeftException abort(int status) {
        end(status, "aborted the job with status " + status);
        return new WeftException(ErrorClass.ABORTED, "the process is ending");
    }

    @Override
    public final Error crash(boolean tolerated) {
        Runtime.getRuntime().halt(KILLED);
        return new Error("the process is ending");
    }

    public final void end(int status, String reason) {
        try {
            System.out.flush();
            System.err.flush();
            reportEnd(status, reason);
        } finally {
            System.exit(status);
        }
    }

    /**
     * Makes an uncaught exception end the job. If the program has its own default handler, only the calling thread is
     * covered.
     */
    public final void endJobIfAThreadThrows() {
        Thread self = Thread.currentThread();
        Thread.UncaughtExceptionHandler own = self.getUncaughtExceptionHandler();
        boolean hasDefault = Thread.getDefaultUncaughtExceptionHandler() != null;
        if (!hasDefault) {
            Thread.setDefaultUncaughtExceptionHandler(endingJobAfter(ProcessJob::printTrace));
        }
        self.setUncaughtExceptionHandler(
                endingJobAfter(hasDefault || !own.equals(self.getThreadGroup()) ? own : ProcessJob::printTrace));
    }

    public final Thread.UncaughtExceptionHandler endingJobAfter(Thread.UncaughtExceptionHandler printer) {
        return (thread, thrown) -> {
            try {
                if (SecondaryErrors.is(thrown)) {
                    awaitCause();
                }
                printer.uncaughtException(thread, thrown);
            } finally {
                end(1, "threw " + thrown);
            }
        };
    }

    public static void printTrace(Thread thread, Throwable thrown) {

        // One write keeps the trace apart from those of other ranks.
        System.err.print("Exception in thread \"" + thread.getName() + "\" " + Log.traceOf(thrown));
    }
}
