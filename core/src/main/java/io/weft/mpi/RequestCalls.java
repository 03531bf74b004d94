package io.weft.mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.memory.Buf;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The layer of {@link Communicator} with the requests that are more than one send or receive. */
abstract sealed class RequestCalls extends PointToPointCalls permits CollectiveCalls {
    RequestCalls(RankState caller, Teams teams) {
        super(caller, teams);
    }

    /** Sets up a send that can be started again and again. The request keeps the buffer alive. */
    public PersistentRequest prepareSend(Buf data, int destination, int tag, SendMode mode) {
        Argument own = new Argument();
        check(() -> checkSend(own.aim(data, caller.frame().views), destination, tag));
        requireNonNull(mode);
        return new PersistentRequest(this, () -> {
            checkSend(own.aim(data), destination, tag);
            return launchSend(team.context(), own, destination, tag, mode);
        });
    }

    /** Sets up a receive that can be started again and again. The request keeps the buffer alive. */
    public PersistentRequest prepareReceive(Buf buffer, int source, int tag) {
        Argument own = new Argument();
        check(() -> checkReceive(own.aim(buffer, caller.frame().views), source, tag));
        return new PersistentRequest(this, () -> {
            checkReceive(own, source, tag);
            return launchReceive(team.context(), own, source, tag);
        });
    }

    /** Sets up a send in equal partitions. It is paired for good with the next partitioned receive of its tag. */
    public PartitionedRequest preparePartitionedSend(Buf data, int partitions, int destination, int tag) {
        Argument input = caller.input(data);
        return call(() -> {
            checkSend(input, destination, tag);
            return new PartitionedRequest(this, new Partitions.Outgoing(this, input, partitions, destination, tag));
        });
    }

    /** Sets up a receive in equal partitions. Its source and tag are no wildcards. */
    public PartitionedRequest preparePartitionedReceive(Buf buffer, int partitions, int source, int tag) {
        Argument output = caller.output(buffer);
        return call(() -> {
            checkReceive(output, source, tag);
            if (source == Mpi.ANY_SOURCE || tag == Mpi.ANY_TAG) {
                throw error(
                        tag == Mpi.ANY_TAG ? ErrorClass.TAG : ErrorClass.RANK,
                        "a partitioned receive takes no wildcard");
            }
            return new PartitionedRequest(this, new Partitions.Incoming(this, output, partitions, source, tag));
        });
    }

    /** Starts a {@link #sendReceive}. The request has the status of the receive. */
    public Request sendReceiveAsync(Buf data, int destination, int sendTag, Buf buffer, int source, int receiveTag) {
        Argument input = caller.input(data);
        Argument output = caller.output(buffer);
        return call(() -> {
            checkSend(input, destination, sendTag);
            checkReceive(output, source, receiveTag);
            input.separateFrom(output);
            return new Request(
                    this,
                    new CompositeActivity(List.of(
                            launchSend(team.context(), input, destination, sendTag, SendMode.STANDARD),
                            launchReceive(team.context(), output, source, receiveTag))));
        });
    }

    /**
     * Makes a request that ends with a future, which any thread may complete: MPI's generalized request. If the result is
     * a {@link Status}, the request has that. Cancelling the request cancels the future.
     */
    public Request requestOf(CompletableFuture<?> future) {
        var _ = future.whenComplete((_, _) -> caller.wake());
        return new Request(this, new FutureActivity(future));
    }
}
