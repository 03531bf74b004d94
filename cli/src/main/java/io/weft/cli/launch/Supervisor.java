package io.weft.cli.launch;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/** Whom a host's ranks answer to: the launcher, or the way to it. Any thread may use it. */
@SuppressWarnings("ArrayRecordComponent")
interface Supervisor {
    /** Reports from one host arrive in their order. */
    void tell(Report report);

    /** Waits for the answer, or throws with the reason for a refusal. */
    byte[] ask(Question question) throws IOException, InterruptedException;

    sealed interface Report extends Serializable {}

    record Ready(String host, int cores) implements Report {}

    record Published(int rank, byte[] address) implements Report {}

    record Finalizing(int rank) implements Report {}

    record Left(int rank) implements Report {}

    /** The rank has ended well, in a process that lives on. */
    record Returned(int rank) implements Report {}

    record Ended(int rank, int status) implements Report {}

    record Failed(Failure failure) implements Report {}

    record Wrote(int rank, boolean toErrors, byte[] bytes) implements Report {}

    record Noticed(String line) implements Report {}

    /** The flight recording of a process, with its first rank. */
    record Recorded(int rank, byte[] bytes) implements Report {}

    record Stated(int rank, byte[] statement) implements Report {}

    /** The hosts of a branch are out of reach. The first is the one whose agent was lost. */
    record Lost(List<String> hosts, String reason) implements Report {}

    sealed interface Question extends Serializable {}

    record Join(int rank) implements Question {}

    record AddressOf(int rank) implements Question {}

    record Spawn(byte[] request) implements Question {}

    /** The answer comes when the launcher's queue for that stream has room. */
    record RoomForOutput(boolean forErrors) implements Question {}

    /** The answer is one byte if a rank has left without {@code MPI_Finalize}, or does within the time. */
    record SkippedFinalize(int millis) implements Question {}

    record HoldBack(int rank) implements Question {}

    /** The answer is the arbiter's next notice. The statement answers the last, or is empty. */
    record NextNotice(int rank, byte[] statement) implements Question {}

    /** The answer is the next bytes of the launcher's standard input, or none at its end. */
    record MoreInput() implements Question {}
}
