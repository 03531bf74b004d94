package io.weft.job;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.base.settings.Settings;
import io.weft.messaging.protocol.Directory;
import io.weft.messaging.protocol.Engine;
import io.weft.messaging.protocol.Peer;
import org.jspecify.annotations.Nullable;

/** A member of a job, with the engine through which it reaches the others. */
public final class Rank implements Directory {
    private final Job job;
    private final Engine engine;

    /** Opens the transports and publishes their address. It waits for no other rank. */
    public Rank(Job job, Settings settings) {
        this.job = job;
        Engine.Identity identity =
                new Engine.Identity(identityOf(job.rank()), false, job.size() - 1, job.secret(), job.switchboard());
        this.engine = new Engine(identity, this, settings);
        job.publish(engine.address());
    }

    public Job job() {
        return job;
    }

    public Engine engine() {
        return engine;
    }

    public Peer peer(int rank) {
        return engine.peer(identityOf(rank));
    }

    /** Makes an error whose message begins with this rank's name. */
    public WeftException error(ErrorClass errorClass, String message) {
        return error(errorClass, message, null);
    }

    public WeftException error(ErrorClass errorClass, String message, @Nullable Throwable cause) {
        return new WeftException(errorClass, "rank " + job.rank() + ": " + message, cause);
    }

    private long identityOf(int rank) {
        return (long) job.id() << Integer.SIZE | rank;
    }

    @Override
    public byte[] addressOf(long peer) {
        int rank = (int) peer;
        if (rank < 0 || rank >= job.size() || peer != identityOf(rank)) {
            throw new WeftException(ErrorClass.UNREACHABLE, nameOf(peer) + " is not in this job");
        }
        return job.addressOf(rank);
    }

    @Override
    public String nameOf(long peer) {
        return "rank " + (int) peer;
    }

    public void close() {
        engine.close();
        job.leave();
    }
}
