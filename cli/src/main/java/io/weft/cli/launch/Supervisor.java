package io.weft.cli.launch;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/**
 * Where a {@link NodeDaemon} sends its reports and requests: the launcher, or a daemon that forwards to it. It is
 * thread-safe.
 */
@SuppressWarnings("ArrayRecordComponent")
interface Supervisor {
    /** Reports from one host arrive in their order. */
    void report(Report report);

    /** Waits for the reply, or throws with the reason for a refusal. */
    byte[] request(Request request) throws IOException, InterruptedException;

    sealed interface Report extends Serializable {}

    record Ready(String host, int cores) implements Report {}

    record Published(int rank, byte[] address) implements Report {}

    record Finalizing(int rank) implements Report {}

    record Left(int rank) implements Report {}

    /** The rank has finished successfully while its JVM runs other ranks. */
    record Returned(int rank) implements Report {}

    record Ended(int rank, int status) implements Report {}

    record Failed(Failure failure) implements Report {}

    record Wrote(int rank, boolean toErrors, byte[] bytes) implements Report {}

    record Message(String line) implements Report {}

    /** The flight recording of a process, with its first rank. */
    record Recorded(int rank, byte[] bytes) implements Report {}

    record MonitorStatement(int rank, byte[] statement) implements Report {}

    /** A daemon's subtree is unreachable. The first host is that of the lost daemon. */
    record Lost(List<String> hosts, String reason) implements Report {}

    sealed interface Request extends Serializable {}

    record Join(int rank) implements Request {}

    record AddressOf(int rank) implements Request {}

    record Spawn(byte[] request) implements Request {}

    /** The reply comes when the launcher's queue for that stream has room. */
    record RoomForOutput(boolean forErrors) implements Request {}

    /** The reply is one byte if a rank has left without {@code MPI_Finalize}, or does within the time. */
    record SkippedFinalize(int millis) implements Request {}

    record HoldBack(int rank) implements Request {}

    /** The reply is the arbiter's next notice. The statement answers the last, or is empty. */
    record NextNotice(int rank, byte[] statement) implements Request {}

    /** The reply is the next bytes of the launcher's standard input, or none at its end. */
    record MoreInput() implements Request {}
}
