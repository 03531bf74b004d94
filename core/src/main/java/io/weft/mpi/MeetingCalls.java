package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.memory.Buf;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The layer of {@link Communicator} that makes an intercommunicator with another group, of this job or another. */
abstract sealed class MeetingCalls extends TopologyCalls permits RecoveryCalls {
    private static final long SUCCESS = -1;
    private static final List<ErrorClass> CLASSES = List.of(ErrorClass.values());

    MeetingCalls(RankState caller, Teams teams) {
        super(caller, teams);
    }

    /**
     * Makes an intercommunicator with a group that has none of these ranks. This is a collective call of both groups.
     *
     * @param leader the rank here that speaks for this group, and whose other arguments count
     * @param common a communicator that has both leaders
     * @param remoteLeader the other leader's rank in that
     * @param tag tells apart calls between the same leaders
     */
    public Communicator link(int leader, @Nullable Communicator common, int remoteLeader, int tag) {
        return meet("link", leader, () -> {
            if (common == null || remoteLeader < 0 || tag < 0) {
                throw error(ErrorClass.ARGUMENT, "link needs a common communicator, the other leader's rank and a tag");
            }
            common.requireOpen("link");
            return new LeaderChannel(
                    new Communicator(caller, common.teams.withContext(common.team.context() + Teams.MEETING)),
                    remoteLeader,
                    tag);
        });
    }

    /**
     * Waits for a group to {@link #connect}, and makes an intercommunicator with it. This is a collective call.
     *
     * @param port a port that the root has opened; the other ranks may give null
     */
    public Communicator accept(@Nullable Port port, int root) {
        return meet("accept", root, () -> given(port, "accept", "port").answer(caller));
    }

    /**
     * Makes an intercommunicator with the group that accepts on a port. This is a collective call. It fails if the other
     * has not accepted within the {@code handshake_timeout} setting.
     *
     * @param portName the {@linkplain Port#name() name}; only the root's counts
     */
    public Communicator connect(@Nullable String portName, int root) {
        return meet("connect", root, () -> Port.call(caller, given(portName, "connect", "port")));
    }

    /**
     * Starts a new job, and makes an intercommunicator with its ranks, for which it is their {@link Mpi#parent()}. This is
     * a collective call.
     *
     * @param programs what the new ranks run, in their order; only the root's count
     */
    public Communicator spawn(@Nullable List<Spawn> programs, int root) {
        return meet("spawn", root, () -> Spawn.start(caller, given(programs, "spawn", "programs")));
    }

    private <T> T given(@Nullable T argument, String call, String what) {
        if (argument == null) {
            throw error(ErrorClass.ARGUMENT, call + " with no " + what + " at its root");
        }
        return argument;
    }

    /** The leaders swap who their ranks are and, if those are of several jobs, how they are reached. */
    final Communicator meet(String call, int leader, Supplier<LeaderChannel> opener) {
        check(() -> {
            requireOneGroup(call);
            requireRoot(call, leader);
        });
        List<LeaderChannel> line = new ArrayList<>();
        long[] own =
                Arrays.stream(team.members()).mapToLong(caller.rank::identityOf).toArray();
        LongBuffer told = ByteBuffer.wrap(fromLeader(leader, () -> {
                    line.add(opener.get());
                    ByteBuffer greeting = ByteBuffer.allocate(Long.BYTES * (own.length + 1));
                    long context = caller.allocateContext();
                    greeting.asLongBuffer().put(context).put(own);
                    ByteBuffer reply = ByteBuffer.wrap(line.getFirst().swap(greeting.array()));
                    return reply.putLong(0, Math.min(context, reply.getLong(0))).array();
                }))
                .asLongBuffer();
        long context = told.get();
        long[] others = new long[told.remaining()];
        told.get(others);
        if (LongStream.concat(Arrays.stream(own), Arrays.stream(others))
                        .distinct()
                        .count()
                < own.length + others.length) {
            throw refusal(ErrorClass.GROUP, call + " between groups that have a rank in common");
        }
        if (!LongStream.concat(Arrays.stream(own), Arrays.stream(others)).allMatch(caller.rank::isOfThisJob)) {
            byte[] contacts = gatherContacts(leader);
            byte[] theirs = fromLeader(leader, () -> line.getFirst().swap(contacts));
            var _ = call(() -> caller.rank.admit(theirs));
        }
        int[] remote = Arrays.stream(others).mapToInt(caller.rank::numberOf).toArray();
        return offspring(Teams.between(team.withContext(context), remote, own[0] < others[0]));
    }

    private byte[] gatherContacts(int leader) {
        byte[] own = call(caller.rank::contact);
        long[] lengths = new long[size()];
        allGather(Buf.of(new long[] {own.length}), Buf.of(lengths));
        Blocks blocks = Blocks.of(lengths);
        byte[] all = new byte[rank() == leader ? Math.toIntExact(blocks.extent()) : 0];
        gather(Buf.of(own), Buf.of(all), blocks, leader);
        return all;
    }

    /** Gives every rank the leader's result, or its error. */
    private byte[] fromLeader(int leader, Supplier<byte[]> work) {
        long[] header = {SUCCESS, 0};
        byte[] bytes = {};
        WeftException failure = null;
        if (rank() == leader) {
            try {
                bytes = work.get();
            } catch (WeftException e) {
                failure = e;
                header[0] = CLASSES.indexOf(e.errorClass());
                bytes = String.valueOf(e.getMessage()).getBytes(StandardCharsets.UTF_8);
            }
            header[1] = bytes.length;
        }
        broadcast(header, leader);
        bytes = Arrays.copyOf(bytes, Math.toIntExact(header[1]));
        broadcast(bytes, leader);
        if (header[0] != SUCCESS) {
            throw failure != null
                    ? handled(failure)
                    : refusal(
                            CLASSES.get((int) header[0]),
                            "the root has failed: " + new String(bytes, StandardCharsets.UTF_8));
        }
        return bytes;
    }
}
