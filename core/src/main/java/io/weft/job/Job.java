package io.weft.job;

import io.weft.WeftException;
import io.weft.base.Secret;
import io.weft.transport.local.Switchboard;

/** One rank's view of its job, and of whatever started it. */
public interface Job {
    int rank();

    int size();

    /** Returns what tells this job from others. */
    int id();

    Secret secret();

    /** Returns where the job's ranks in this JVM find each other. */
    Switchboard switchboard();

    /** Makes this rank's address known. */
    void publish(byte[] address);

    /** Returns another rank's address, waiting until it is published. */
    byte[] addressOf(int rank);

    /** Says that this rank has finished in good order. It waits for no other rank. */
    void leave();

    /** Ends the whole job. It either ends the process or returns the exception for the caller to throw. */
    WeftException abort(int status);

    /** Returns the job that the environment describes, or else a job of one rank. */
    static Job ofThisProcess() {
        return LaunchTicket.isIn(System.getenv())
                ? new LaunchedJob(LaunchTicket.read(System.getenv()))
                : new ThreadJob(1).member(0);
    }
}
