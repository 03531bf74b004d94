package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The calls of a {@link Communicator} that make an intercommunicator with another group, of this job or another. */
final class IntercommCalls {
    private static final long SUCCESS = -1;
    private static final List<ErrorClass> CLASSES = List.of(ErrorClass.values());

    private final Communicator comm;
    private final CommunicatorState state;
    private final RankState caller;
    private final CollectiveCalls collective;

    IntercommCalls(Communicator comm) {
        this.comm = comm;
        this.state = comm.state;
        this.caller = comm.state.caller;
        this.collective = comm.collective;
    }

    Communicator link(int leader, @Nullable Communicator common, int remoteLeader, int tag) {
        return meet("link", leader, () -> {
            if (common == null || remoteLeader < 0 || tag < 0) {
                throw state.error(
                        ErrorClass.ARGUMENT, "link needs a common communicator, the other leader's rank and a tag");
            }
            common.state.requireOpen("link");
            return new LeaderChannel(
                    new Communicator(
                            caller, common.state.teams.withContext(common.state.team.context() + Teams.MEETING)),
                    remoteLeader,
                    tag);
        });
    }

    Communicator accept(@Nullable Port port, int root) {
        return meet("accept", root, () -> given(port, "accept", "port").answer(caller));
    }

    Communicator connect(@Nullable String portName, int root) {
        return meet("connect", root, () -> Port.call(caller, given(portName, "connect", "port")));
    }

    Communicator spawn(@Nullable List<Spawn> programs, int root) {
        return meet("spawn", root, () -> Spawn.start(caller, given(programs, "spawn", "programs")));
    }

    private <T> T given(@Nullable T argument, String call, String what) {
        if (argument == null) {
            throw state.error(ErrorClass.ARGUMENT, call + " with no " + what + " at its root");
        }
        return argument;
    }

    /** The leaders swap who their ranks are and, if those are of several jobs, how they are reached. */
    Communicator meet(String call, int leader, Supplier<LeaderChannel> opener) {
        state.check(() -> {
            state.requireOneGroup(call);
            collective.requireRoot(call, leader);
        });
        List<LeaderChannel> line = new ArrayList<>();
        long[] own = Arrays.stream(state.team.members())
                .mapToLong(caller.rank::identityOf)
                .toArray();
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
            throw state.refusal(ErrorClass.GROUP, call + " between groups that have a rank in common");
        }
        if (!LongStream.concat(Arrays.stream(own), Arrays.stream(others)).allMatch(caller.rank::isOfThisJob)) {
            byte[] contacts = comm.gatherArrays(state.call(caller.rank::contact), leader);
            byte[] theirs = fromLeader(leader, () -> line.getFirst().swap(contacts));
            var _ = state.call(() -> {
                int[] admitted = caller.rank.admit(theirs);
                caller.rank.watch(admitted);
                return admitted;
            });
        }
        int[] remote = Arrays.stream(others).mapToInt(caller.rank::numberOf).toArray();
        return comm.constructors()
                .offspring(Teams.between(state.team.withContext(context), remote, own[0] < others[0]));
    }

    /** Gives every rank the leader's result, or its error. */
    private byte[] fromLeader(int leader, Supplier<byte[]> work) {
        long[] header = {SUCCESS, 0};
        byte[] bytes = {};
        WeftException failure = null;
        if (comm.rank() == leader) {
            try {
                bytes = work.get();
            } catch (WeftException e) {
                failure = e;
                header[0] = CLASSES.indexOf(e.errorClass());
                bytes = String.valueOf(e.getMessage()).getBytes(StandardCharsets.UTF_8);
            }
            header[1] = bytes.length;
        }
        comm.broadcast(header, leader);
        bytes = Arrays.copyOf(bytes, Math.toIntExact(header[1]));
        comm.broadcast(bytes, leader);
        if (header[0] != SUCCESS) {
            throw failure != null
                    ? state.handled(failure)
                    : state.refusal(
                            CLASSES.get((int) header[0]),
                            "the root has failed: " + new String(bytes, StandardCharsets.UTF_8));
        }
        return bytes;
    }
}
