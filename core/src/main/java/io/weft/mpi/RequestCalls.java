package io.weft.mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The calls of a {@link Communicator} whose requests are more than one send or receive. */
final class RequestCalls {
    private final Communicator comm;
    private final CommunicatorState state;
    private final RankState caller;

    RequestCalls(Communicator comm) {
        this.comm = comm;
        this.state = comm.state;
        this.caller = comm.state.caller;
    }

    PersistentRequest prepareSend(Buf data, int destination, int tag, SendMode mode) {
        Argument own = new Argument();
        state.check(() -> comm.pointToPoint.checkSend(own.wrap(data, caller.frame().views), destination, tag));
        requireNonNull(mode);
        return new PersistentRequest(state, () -> {
            comm.pointToPoint.checkSend(own.wrap(data), destination, tag);
            return comm.pointToPoint.launchSend(state.team.context(), own, destination, tag, mode);
        });
    }

    PersistentRequest prepareReceive(Buf buffer, int source, int tag) {
        Argument own = new Argument();
        state.check(() -> comm.pointToPoint.checkReceive(own.wrap(buffer, caller.frame().views), source, tag));
        return new PersistentRequest(state, () -> {
            comm.pointToPoint.checkReceive(own, source, tag);
            return comm.pointToPoint.launchReceive(state.team.context(), own, source, tag);
        });
    }

    PartitionedRequest preparePartitionedSend(Buf data, int partitions, int destination, int tag) {
        Argument input = caller.input(data);
        return state.call(() -> {
            comm.pointToPoint.checkSend(input, destination, tag);
            return new PartitionedRequest(
                    state, new Partitions.Outgoing(comm.pointToPoint, input, partitions, destination, tag));
        });
    }

    PartitionedRequest preparePartitionedReceive(Buf buffer, int partitions, int source, int tag) {
        Argument output = caller.output(buffer);
        return state.call(() -> {
            comm.pointToPoint.checkReceive(output, source, tag);
            if (source == Mpi.ANY_SOURCE || tag == Mpi.ANY_TAG) {
                throw state.error(
                        tag == Mpi.ANY_TAG ? ErrorClass.TAG : ErrorClass.RANK,
                        "a partitioned receive takes no wildcard");
            }
            return new PartitionedRequest(
                    state, new Partitions.Incoming(comm.pointToPoint, output, partitions, source, tag));
        });
    }

    Request sendReceiveAsync(Buf data, int destination, int sendTag, Buf buffer, int source, int receiveTag) {
        Argument input = caller.input(data);
        Argument output = caller.output(buffer);
        return state.call(() -> {
            comm.pointToPoint.checkSend(input, destination, sendTag);
            comm.pointToPoint.checkReceive(output, source, receiveTag);
            input.separateFrom(output);
            return new Request(
                    state,
                    new CompositeActivity(List.of(
                            comm.pointToPoint.launchSend(
                                    state.team.context(), input, destination, sendTag, SendMode.STANDARD),
                            comm.pointToPoint.launchReceive(state.team.context(), output, source, receiveTag))));
        });
    }

    Request requestOf(CompletableFuture<?> future) {
        var _ = future.whenComplete((_, _) -> caller.wake());
        return new Request(state, new FutureActivity(future));
    }
}
