package mpi;

import io.weft.ErrorClass;
import io.weft.mpi.ClaimedMessage;
import io.weft.mpi.Mpi;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A message that a probe has reserved, so that no other receive can take it. */
public final class Message {
    private @Nullable ClaimedMessage claimed;
    private Comm owner = MPI.COMM_WORLD;

    /** Makes one that is null. */
    public Message() {}

    /** Tells whether it holds no message. */
    public boolean isNull() {
        return claimed == null;
    }

    /** Tells whether the probe was of {@link MPI#PROC_NULL}. */
    public boolean isNoProc() {
        return claimed != null && claimed.status().source() == Mpi.PROC_NULL;
    }

    /** Waits for a message, reserves it and describes it. */
    public Status mProbe(int source, int tag, Comm comm) throws MPIException {
        return hold(
                comm,
                comm.errors.get(() -> comm.communicator().claim(PointToPoint.rank(source), PointToPoint.tag(tag))));
    }

    /** Does {@link #mProbe} if a message has come, and otherwise returns null. */
    public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
        return comm.errors
                .get(() -> comm.communicator().tryClaim(PointToPoint.rank(source), PointToPoint.tag(tag)))
                .map(found -> hold(comm, found))
                .orElse(null);
    }

    /** Receives the message, after which this is null. */
    public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return start("mRecv", buf, count, type).waitStatus();
    }

    /** Starts a {@link #mRecv}. */
    public Request imRecv(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return start("imRecv", buf, count, type);
    }

    private Status hold(Comm comm, ClaimedMessage found) {
        owner = comm;
        claimed = found;
        return Status.of(found.status());
    }

    private Request start(String call, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return owner.errors.get(() -> {
            if (claimed == null) {
                throw Session.error(ErrorClass.REQUEST, call + " of a message that is null");
            }
            Request request = new Request(
                    owner.errors,
                    claimed.receiveAsync(PointToPoint.receiveBuffer(
                            call, buf, count, type, Status.rank(claimed.status().source()))),
                    type);
            claimed = null;
            return request;
        });
    }
}
