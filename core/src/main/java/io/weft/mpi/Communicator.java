package io.weft.mpi;

import io.weft.collective.schedule.Team;
import io.weft.memory.Buf;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A group of ranks that exchange messages, which never mix with those of another communicator.
 *
 * <p>Calls take their data as a {@link Buf}, which says the element type and the count. The commonest also take an
 * array, an NIO buffer or a segment as it is. A call that returns no {@link Request} has finished with its buffers when
 * it returns.
 *
 * <p>All ranks must make the same collective calls in the same order, with the same root and sizes. A form with one
 * buffer works in place. If two buffers overlap, the input is copied first. A bad argument leaves the communicator as
 * it was, but after a collective has failed half way, further collectives on it are refused.
 */
public final class Communicator extends Shortcuts implements AutoCloseable {
    private static final int COLOR = 0;
    private static final int KEY = 1;
    private static final int CONTEXT = 2;
    private static final int FIELDS = 3;

    Communicator(Caller caller, Team team) {
        super(caller, team);
    }

    /** Makes a communicator of the same ranks. This is a collective call. */
    public Communicator duplicate() {
        long[] context = {caller.mintContext()};
        broadcast(context, 0);
        return new Communicator(caller, team.withContext(context[0]));
    }

    /**
     * Makes one communicator for each color, and returns this rank's. Its ranks are ordered by key, and then as they
     * are here. This is a collective call; a rank that wants no part gives a color of its own and closes the result.
     */
    public Communicator split(int color, int key) {
        long[] all = new long[FIELDS * size()];
        allGather(Buf.of(new long[] {color, key, caller.mintContext()}), Buf.of(all));
        List<Integer> chosen = IntStream.range(0, size())
                .filter(member -> all[FIELDS * member + COLOR] == color)
                .boxed()
                .sorted(Comparator.comparingLong(member -> all[FIELDS * member + KEY]))
                .toList();
        int[] members = chosen.stream().mapToInt(team::jobRankOf).toArray();
        long context = all[FIELDS * chosen.getFirst() + CONTEXT];
        return new Communicator(caller, new Team(caller.rank, members, chosen.indexOf(rank()), context));
    }

    /**
     * Ends the whole job, and never returns. The launcher exits with the given status; a job of threads throws instead.
     */
    @SuppressWarnings("DoNotCallSuggester")
    public void abort(int status) {
        throw caller.rank.job().abort(status);
    }

    /** Frees the communicator on this rank, without waiting for the others. Requests under way still end. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            collectives.close();
        }
    }

    @Override
    public String toString() {
        return "rank " + rank() + " of " + size();
    }
}
